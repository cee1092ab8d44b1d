# Things, places and what is in the way, in Spanish.

thing-at = { $source ->
    [told] había
   *[own] { $variant ->
       *[a] había
        [b] vi
    }
} { $what }{ where-and-when }
thing-at-berries = { $variant ->
   *[a] había bayas
    [b] se podían recoger bayas
}{ where-and-when }
thing-with = { who-or-yo }tenía{ person-ending } { $what }{ when }
kind-at = { $variant ->
   *[a] en { $place } suele haber { $what }
    [b] si buscas { $what }, prueba en { $place }
}
kind-next = con { $what } se { $object-number ->
    [plural] hacen
   *[singular] hace
} { $object }

# A place is of such a kind, and does not hold one.
place-of-kind = si buscas { $what }, ahí tienes { $place }
kind-at-building = { place-of-kind }
kind-at-countryside = { place-of-kind }
kind-at-gate = { place-of-kind }
kind-at-meeting_place = { place-of-kind }

place-o = { $place-gender ->
    [feminine] a
   *[other] o
}
place-opinion = { $place-is ->
    [home] vivo en { $place }
   *[other] { $attitude ->
        [loves] { $variant ->
           *[a] me encanta { $place }
            [b] no hay sitio como { $place }
        }
        [likes] { $variant ->
           *[a] { $place } me parece bonit{ place-o }
            [b] estoy a gusto en { $place }
            [c] me gusta { $place }
        }
        [dislikes] { $variant ->
           *[a] no me gusta { $place }
            [b] no estoy a gusto en { $place }
        }
        [hates] procuro no pisar { $place }
       *[neutral] { $variant ->
           *[a] conozco { $place }
            [b] { $place } no está mal
        }
    }
}

way-closed = no se puede entrar en { $place }
way-destroyed = { $place } está en ruinas
way-cut = el camino entre { $place } y { $beyond } está cortado
