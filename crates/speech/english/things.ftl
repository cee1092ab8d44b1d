# Things, places and what is in the way, in English.

thing-at = { $source ->
    [told] there was
   *[own] { $variant ->
        [b] I saw
       *[other] { $place-is ->
            [same] I remember
           *[other] there was
        }
    }
} { $what }{ where-and-when }
thing-with = { who } had { $what }{ when }
kind-at = { $variant ->
    [b] you should try { $place } for { $what }
   *[other] { $place } is the place for { $what }
}
kind-next = { $what } goes to make { $object }

place-opinion = { $place-is ->
    [home] { $place } is where I live
   *[other] { $attitude ->
        [loves] { $variant ->
            [b] there is nowhere like { $place }
           *[other] I love { $place }
        }
        [likes] { $variant ->
            [b] { $place } suits me
           *[other] I like { $place }
        }
        [dislikes] I don't care for { $place }
        [hates] I keep away from { $place }
       *[neutral] { $variant ->
            [b] { $place } is well enough
           *[other] I know { $place }
        }
    }
}

way-closed = { $place } is shut
way-destroyed = { $place } is in ruins
way-cut = there is no getting from { $place } to { $beyond }

