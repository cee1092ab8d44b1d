# How a claim becomes a sentence in Spanish, and the pieces that claims are made of. Because this names another
# language, no English message is kept under it. Variant `a` is the wording of a narrator too.
# No "y" is put before a name, since it would have to be "e" before Isolde or Hild.

language = es

sentence = { $continues ->
    [yes] { $key ->
        [happened] además, { $claim }.
       *[other] { $claim }.
    }
   *[no] { $key ->
        [person-opinion] { $claim }.
        [person-mourned] { $claim }.
        [place-opinion] { $claim }.
        [suspects] { $claim }.
       *[other] { attribution }{ $claim }.
    }
}

attribution = { $source ->
    [told] { hearsay }
   *[own] { $certainty ->
        [unsure] { $variant ->
           *[a] no estoy segur{ speaker-o }, pero creo que{" "}
            [b] me suena que{" "}
            [c] si no me equivoco,{" "}
        }
        [fairly] { $variant ->
           *[a] creo que{" "}
            [b] me parece que{" "}
            [c] si mal no recuerdo,{" "}
        }
       *[sure] {""}
    }
}

hearsay = { $teller-is ->
    [unknown] { $variant ->
       *[a] dicen que{" "}
        [b] he oído que{" "}
        [c] se comenta que{" "}
    }
    [listener] tú mism{ $teller-gender ->
        [feminine] a
       *[other] o
    } me contaste que{" "}
   *[named] { $certainty ->
        [unsure] { $variant ->
           *[a] si es verdad lo que dice { teller },{" "}
            [b] { teller } anda diciendo que{" "}
            [c] por lo que cuenta { teller },{" "}
        }
       *[other] { $variant ->
           *[a] { $origin-is ->
                [named] { teller } supo por { $origin } que{" "}
               *[other] { teller } me contó que{" "}
            }
            [b] { teller } dice que{" "}
            [c] { teller } me comentó que{" "}
        }
    }
}
teller = { $teller-as ->
    [feminine] ella
    [masculine] él
   *[name] { $teller }
}

dont-know = { $variant ->
   *[a] de eso no sé nada
    [b] de eso no tengo ni idea
    [c] pregúntale a otro, que yo no sé nada
}
cant-remember = { $variant ->
   *[a] lo sabía, pero no me acuerdo
    [b] por más que lo intento, no me acuerdo
    [c] ahora mismo no me acuerdo
}

## The doer

# As a subject, with its own space after it. A pronoun is dropped, unless the verb could be taken for the teller's,
# or for that of a relative in the sentence before: "Hild es su hermana. Él tuvo un accidente."
who = { $who-is ->
    [speaker] {""}
    [listener] {""}
    [teller] {""}
   *[other] { $source ->
        [told] { who-stated }{" "}
       *[own] { $key ->
            [happened] { who-stated }{" "}
            [thing-with] { who-stated }{" "}
            [tie] { who-stated }{" "}
           *[other] { $who-as ->
                [feminine] {""}
                [masculine] {""}
               *[other] { who-stated }{" "}
            }
        }
    }
}
# The same before an imperfect or a conditional, where "yo" has no ending of its own.
who-or-yo = { $who-is ->
    [speaker] yo{" "}
   *[other] { who }
}
# The same where a third party follows, whom a dropped pronoun could be taken for.
who-of-two = { $whom-is ->
    [named] { $who-is ->
        [named] { who-stated }{" "}
       *[other] { who }
    }
   *[other] { who }
}
who-stated = { $who-as ->
    [speaker] yo
    [listener] tú
    [unknown] alguien
    [feminine] ella
    [masculine] él
   *[name] { $who }
}
# After a preposition.
who-oblique = { $who-is ->
    [speaker] mí
    [listener] ti
   *[other] { who-stated }
}
with-who = { $who-is ->
    [speaker] conmigo
    [listener] contigo
   *[other] con { who-stated }
}
# A direct object is a clitic before the verb or a name after it, so a verb takes both of these.
lo-who = { $who-as ->
    [speaker] me{" "}
    [listener] te{" "}
    [feminine] la{" "}
    [masculine] lo{" "}
   *[other] {""}
}
a-who = { $who-as ->
    [speaker] {""}
    [listener] {""}
    [feminine] {""}
    [masculine] {""}
   *[other] {" "}a { who-stated }
}
who-o = { $who-gender ->
    [feminine] a
   *[other] o
}
se = { $who-is ->
    [speaker] me
    [listener] te
   *[other] se
}

## The one to whom it is done

whom = { $whom-as ->
    [speaker] {""}
    [listener] {""}
    [feminine] {""}
    [masculine] {""}
   *[other] { whom-stated }{" "}
}
whom-stated = { $whom-as ->
    [speaker] yo
    [listener] tú
    [unknown] alguien
    [feminine] ella
    [masculine] él
   *[name] { $whom }
}
# After a preposition.
whom-oblique = { $whom-is ->
    [speaker] mí
    [listener] ti
   *[other] { whom-stated }
}
with-whom = { $whom-is ->
    [speaker] conmigo
    [listener] contigo
   *[other] con { whom-stated }
}
# A direct object is a clitic before the verb or a name after it, so a verb takes both of these.
lo-whom = { $whom-as ->
    [speaker] me{" "}
    [listener] te{" "}
    [feminine] la{" "}
    [masculine] lo{" "}
   *[other] {""}
}
a-whom = { $whom-as ->
    [speaker] {""}
    [listener] {""}
    [feminine] {""}
    [masculine] {""}
    [name] { $whom-article ->
        [el] {" "}al { $whom-noun }
       *[other] {" "}a { $whom }
    }
   *[other] {" "}a { whom-stated }
}
whom-o = { $whom-gender ->
    [feminine] a
   *[other] o
}
# An indirect object keeps its clitic beside a name.
le-whom = { $whom-is ->
    [speaker] me{" "}
    [listener] te{" "}
    [group] les{" "}
   *[other] le{" "}
}
de-whom = { $whom-article ->
    [el] del { $whom-noun }
    [la] de la { $whom-noun }
   *[other] de { whom-oblique }
}

## Verbs, which agree with the doer

ar-present = { $who-is ->
    [speaker] o
    [listener] as
    [group] an
   *[other] a
}
er-present = { $who-is ->
    [speaker] o
    [listener] es
    [group] en
   *[other] e
}
ar-past = { $who-is ->
    [speaker] é
    [listener] aste
    [group] aron
   *[other] ó
}
er-past = { $who-is ->
    [speaker] í
    [listener] iste
    [group] ieron
   *[other] ió
}
# For stems such as tuv-, estuv- and pus-.
strong-past = { $who-is ->
    [speaker] e
    [listener] iste
    [group] ieron
   *[other] o
}
# What follows -aba, -ía or era.
person-ending = { $who-is ->
    [listener] s
    [group] n
   *[other] {""}
}
es = { $who-is ->
    [speaker] soy
    [listener] eres
    [group] son
   *[other] es
}
esta = { $who-is ->
    [speaker] estoy
    [listener] estás
    [group] están
   *[other] está
}
fue = { $who-is ->
    [speaker] fui
    [listener] fuiste
    [group] fueron
   *[other] fue
}
dio = { $who-is ->
    [speaker] di
    [listener] diste
    [group] dieron
   *[other] dio
}
no = { $holds ->
    [no] no{" "}
   *[yes] {""}
}
speaker-o = { $speaker-gender ->
    [feminine] a
   *[other] o
}

## What a speaker calls their kin

kin-parent = { $gender ->
    [feminine] mi madre
    [masculine] mi padre
   *[other] { $name }
}
kin-spouse = { $again ->
    [yes] { $name }
   *[no] { $gender ->
        [feminine] mi { $dead ->
            [yes] pobre mujer
           *[no] mujer
        }
        [masculine] mi { $dead ->
            [yes] pobre marido
           *[no] marido
        }
       *[other] mi cónyuge
    }
}
kin-child = { $again ->
    [yes] { $name }
   *[no] { $gender ->
        [feminine] mi hija { $name }
        [masculine] mi hijo { $name }
       *[other] { $name }
    }
}
kin-sibling = { $again ->
    [yes] { $name }
   *[no] { $gender ->
        [feminine] mi hermana { $name }
        [masculine] mi hermano { $name }
       *[other] { $name }
    }
}

## Things, places and times

object = { $object-is ->
    [unknown] algo
   *[other] { $object }
}
# "Del robo", for an event that both know of.
de-what = { $what-article ->
    [el] del { $what-noun }
    [la] de la { $what-noun }
   *[other] de { $what }
}

at-place = { $place-is ->
    [unknown] {""}
    [same] {" "}allí
    [far] {" "}en { $place } de { $settlement }
    [home] { $who-is ->
        [speaker] {" "}en casa
       *[other] {" "}en mi casa
    }
   *[near] {" "}en { $place }
}

when = { $when ->
    [just-now] {" "}hace un momento
    [today] { $part ->
        [morning] {" "}esta mañana
        [night] {" "}esta noche
       *[other] {" "}esta tarde
    }
    [yesterday] { $part ->
        [morning] {" "}ayer por la mañana
        [afternoon] {" "}ayer por la tarde
        [evening] {" "}ayer al anochecer
       *[night] {" "}anoche
    }
    [days] { $variant ->
       *[a] {" "}hace unos días
        [b] {" "}el otro día
    }
    [last-week] {" "}la semana pasada
    [weeks] { $variant ->
        [c] {" "}hace ya un tiempo
       *[other] {" "}hace unas semanas
    }
    [months] {" "}hace meses
    [years] {" "}hace años
   *[unknown] {""}
}

where-and-when = { at-place }{ $continues ->
    [yes] {""}
   *[no] { when }
}
