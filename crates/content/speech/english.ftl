# How statements are put in English. Content's own .ftl files replace any of these by name, and can
# add one for a particular kind, such as `happened-theft`. docs/speech.md lists the variables.

language = en

sentence = { $continues ->
        [yes] and { $claim }.
       *[no] { $key ->
            [person-opinion] { $claim }.
            [place-opinion] { $claim }.
           *[other] { attribution }{ $claim }.
        }
    }

attribution = { $source ->
        [told] { hearsay }
       *[own] { $certainty ->
            [unsure] I seem to recall that{" "}
            [fairly] I think{" "}
           *[sure] {""}
        }
    }

hearsay = { $teller-is ->
        [unknown] I heard that{" "}
       *[named] { $certainty ->
            [unsure] if { $teller } is to be believed,{" "}
           *[other] { $origin-is ->
                [named] { $teller } had it from { $origin } that{" "}
               *[unknown] { $teller } told me that{" "}
            }
        }
    }

## Pieces

who = { $who-is ->
        [speaker] I
        [teller] they
        [unknown] someone
       *[named] { $who }
    }

whom = { $whom-is ->
        [speaker] me
        [teller] them
        [unknown] someone
       *[named] { $whom }
    }

who-be = { $who-is ->
    [speaker] I am
    [teller] they are
    [group] { $who } are
   *[other] { who } is
}
whom-be = { $whom-is ->
    [speaker] I am
    [teller] they are
    [group] { $whom } are
   *[other] { whom } is
}
whose-kind = { $who-is ->
    [speaker] my { $kind }
    [teller] their { $kind }
    [group] { $kind } to { $who }
   *[other] { who }'s { $kind }
}
object = { $object-is ->
        [unknown] something
       *[other] { $object }
    }

at-place = { $place-is ->
        [unknown] {""}
        [far] {" "}at { $place } in { $settlement }
       *[near] {" "}at { $place }
    }

when = { $when ->
        [just-now] {" "}just now
        [today] { $part ->
            [night] {" "}tonight
           *[other] {" "}this { $part }
        }
        [yesterday] { $part ->
            [night] {" "}last night
           *[other] {" "}yesterday { $part }
        }
        [days] {" "}a few days ago
        [last-week] {" "}last week
        [weeks] {" "}some weeks ago
        [months] {" "}months ago
        [years] {" "}years ago
       *[unknown] {""}
    }

where-and-when = { at-place }{ $continues ->
        [yes] {""}
       *[no] { when }
    }

## Claims

dont-know = I know nothing about that
cant-remember = I did know, but I can't remember

thing-at = there was { $what }{ where-and-when }
thing-with = { who } had { $what }{ when }
kind-at = { $place } is the place for { $what }
kind-next = { $what } goes to make { $object }

person-at = you will often find { $who }{ at-place }
person-opinion = { $attitude ->
        [loves] { $who } is dear to me
        [likes] I get on with { $who }
        [dislikes] I don't care for { $who }
        [hates] I can't abide { $who }
       *[neutral] I know { $who } by sight
    }
place-opinion = { $attitude ->
        [loves] I love { $place }
        [likes] I like { $place }
        [dislikes] I don't care for { $place }
        [hates] I keep away from { $place }
       *[neutral] I know { $place }
    }

happened = { $who-is ->
        [unknown] there was { $what }{ where-and-when }
       *[other] { who } caused { $what }{ where-and-when }
    }
tie = { whom-be } { $holds ->
    [no] not{" "}
   *[yes] {""}
}{ whose-kind }
tie-past = { $whom-is ->
    [speaker] I
    [teller] they
   *[other] { whom }
} used to be { whose-kind }
tie-likes = { who-be } { $attitude ->
    [loves] devoted to
    [likes] fond of
    [dislikes] no friend to
    [hates] set against
   *[neutral] indifferent to
} { whom }
tie-past-likes = { who } used to { $holds ->
    [no] bear { whom } a grudge
   *[yes] be fond of { whom }
}
tie-bond = { $holds ->
    [no] { who-be } { $attitude ->
        [hates] at feud
       *[other] at odds
    } with { whom }
   *[yes] { who } would stand by { whom }
}
tie-trusts = { who } would { $holds ->
    [no] not{" "}
   *[yes] {""}
}trust { whom }
tie-mourns = { who-be } { $holds ->
    [no] not{" "}
   *[yes] {""}
}in mourning for { whom }
tie-past-bond = { who } used to { $holds ->
    [no] be at feud with
   *[yes] stand by
} { whom }
tie-member = { who-be } { $holds ->
    [no] not{" "}
   *[yes] {""}
}with { whom }
tie-past-member = { who } used to be with { whom }

retracted = { $who-is ->
        [speaker] I take back what I said about { $what }
       *[other] { who } took back that story of { $what }
    }
