# How a claim becomes a sentence in English, and the pieces that claims are made of. Content's own .ftl files replace any
# message by name. docs/speech.md lists the variables. Variant `a` is the wording of a narrator too.

language = en

sentence = { $continues ->
    [yes] and { $claim }.
   *[no] { $key ->
        [person-opinion] { $claim }.
        [place-opinion] { $claim }.
        [suspects] { $claim }.
       *[other] { attribution }{ $claim }.
    }
}

attribution = { $source ->
    [told] { hearsay }
   *[own] { $certainty ->
        [unsure] { $variant ->
           *[a] I seem to recall that{" "}
            [b] I have an idea that{" "}
            [c] unless I am mistaken,{" "}
        }
        [fairly] { $variant ->
           *[a] I think{" "}
            [b] I believe{" "}
            [c] as I remember it,{" "}
        }
       *[sure] {""}
    }
}

hearsay = { $teller-is ->
    [unknown] I heard that{" "}
    [listener] you told me yourself that{" "}
   *[named] { $certainty ->
        [unsure] { $variant ->
           *[a] if { teller } is to be believed,{" "}
            [b] { teller } will have it that{" "}
            [c] to hear { $teller } tell it,{" "}
        }
       *[other] { $variant ->
           *[a] { $origin-is ->
                [named] { teller } had it from { $origin } that{" "}
               *[other] { teller } told me that{" "}
            }
            [b] { teller } says{" "}
            [c] { teller } was telling me that{" "}
        }
    }
}

dont-know = { $variant ->
   *[a] I know nothing about that
    [b] I know nothing of that, I'm afraid
    [c] you had better ask someone else, for I know nothing
}
cant-remember = { $variant ->
   *[a] I did know, but I can't remember
    [b] I can't remember, for the life of me
    [c] I can't remember now
}

## People, as the subject of a verb, as its object, and as an owner

who = { $who-as ->
    [speaker] I
    [listener] you
    [unknown] someone
    [feminine] she
    [masculine] he
    [neuter] it
    [unspecified] they
   *[name] { $who }
}
who-object = { $who-as ->
    [speaker] me
    [feminine] her
    [masculine] him
    [unspecified] them
   *[other] { who }
}
whose = { $who-as ->
    [speaker] my
    [listener] your
    [feminine] her
    [masculine] his
    [neuter] its
    [unspecified] their
   *[other] { who }'s
}

teller = { $teller-as ->
    [feminine] she
    [masculine] he
    [neuter] it
   *[name] { $teller }
}

whom-subject = { $whom-as ->
    [speaker] I
    [listener] you
    [unknown] someone
    [feminine] she
    [masculine] he
    [neuter] it
    [unspecified] they
   *[name] { $whom }
}
whom-object = { $whom-as ->
    [speaker] me
    [feminine] her
    [masculine] him
    [unspecified] them
   *[other] { whom-subject }
}
# With no doer, a message may have its victim as the subject, and a name suits either.
whom = { $who-is ->
    [unknown] { $whom-is ->
        [named] { $whom }
       *[other] { whom-object }
    }
   *[other] { whom-object }
}

who-be = { who } { $who-as ->
    [speaker] am
    [listener] are
    [group] are
    [unspecified] are
   *[other] is
}
whom-be = { whom-subject } { $whom-as ->
    [speaker] am
    [listener] are
    [group] are
    [unspecified] are
   *[other] is
}
who-were = { who } { $who-as ->
    [listener] were
    [group] were
    [unspecified] were
   *[other] was
}
whom-were = { whom-subject } { $whom-as ->
    [listener] were
    [group] were
    [unspecified] were
   *[other] was
}
who-have = { who } { $who-as ->
    [speaker] have
    [listener] have
    [group] have
    [unspecified] have
   *[other] has
}

## What a speaker calls their kin

kin-parent = my { $gender ->
    [feminine] mother
    [masculine] father
   *[other] parent { $name }
}
kin-spouse = { $again ->
    [yes] { $name }
   *[no] my { $gender ->
        [feminine] wife
        [masculine] husband
       *[other] spouse
    }
}
kin-child = { $again ->
    [yes] { $name }
   *[no] my { $gender ->
        [feminine] daughter
        [masculine] son
       *[other] child
    } { $name }
}
kin-sibling = { $again ->
    [yes] { $name }
   *[no] { $gender ->
        [feminine] my sister { $name }
        [masculine] my brother { $name }
       *[other] { $name }
    }
}

## Things, places and times

object = { $object-is ->
    [unknown] something
   *[other] { $object }
}

at-place = { $place-is ->
    [unknown] {""}
    [same] {" "}there
    [far] {" "}at { $place } in { $settlement }
    [home] { $who-is ->
        [speaker] {" "}at home
       *[other] {" "}at my house
    }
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
    [days] { $variant ->
        [b] {" "}the other day
       *[other] {" "}a few days ago
    }
    [last-week] {" "}last week
    [weeks] { $variant ->
        [c] {" "}a while back
       *[other] {" "}some weeks ago
    }
    [months] {" "}months ago
    [years] {" "}years ago
   *[unknown] {""}
}

where-and-when = { at-place }{ $continues ->
    [yes] {""}
   *[no] { when }
}

