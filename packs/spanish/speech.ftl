# Speech in Spanish. Because it names another language, no English message is kept under it.
# Adjectives agree with `$who-gender` and the like, and with the `.gender` of a name in names.ftl.

language = es

sentence = { $continues ->
    [yes] y { $claim }.
   *[no] { $key ->
        [person-opinion] { $claim }.
        [person-mourned] { $claim }.
        [place-opinion] { $claim }.
       *[other] { attribution }{ $claim }.
    }
}

attribution = { $source ->
    [told] { $teller-is ->
        [unknown] dicen que{" "}
       *[named] { $origin-is ->
            [named] { $teller } supo por { $origin } que{" "}
           *[unknown] { $teller } me contó que{" "}
        }
    }
   *[own] { $certainty ->
        [unsure] no estoy { $speaker-gender ->
            [feminine] segura
           *[other] seguro
        }, pero creo que{" "}
        [fairly] creo que{" "}
       *[sure] {""}
    }
}

## Pieces

who = { $who-is ->
    [speaker] yo
    [unknown] alguien
    [teller] { $who-gender ->
        [feminine] ella
       *[other] él
    }
   *[named] { $who }
}
whom = { $whom-is ->
    [speaker] mí
    [unknown] alguien
    [teller] { $whom-gender ->
        [feminine] ella
       *[other] él
    }
   *[named] { $whom }
}
with-whom = { $whom-is ->
    [speaker] conmigo
   *[other] con { whom }
}
# What goes before a verb, and after it, when it is done to someone.
me = { $whom-is ->
    [speaker] me{" "}
   *[other] {""}
}
to-whom = { $whom-is ->
    [speaker] {""}
   *[other] {" "}a { whom }
}
not = { $holds ->
    [no] no{" "}
   *[yes] {""}
}
who-o = { $who-gender ->
    [feminine] a
   *[other] o
}
whom-o = { $whom-gender ->
    [feminine] a
   *[other] o
}
place-o = { $place-gender ->
    [feminine] a
   *[other] o
}
# The ending of a regular verb in the past.
did = { $who-is ->
    [speaker] é
   *[other] ó
}
who-is = { $who-is ->
    [speaker] soy
    [group] { $who } son
   *[other] { who } es
}
who-feels = { $who-is ->
    [speaker] estoy
    [group] { $who } están
   *[other] { who } está
}
whom-is = { $whom-is ->
    [speaker] { not }soy
   *[other] { whom } { not }es
}
who-was = { $who-is ->
    [speaker] era
    [group] { $who } eran
   *[other] { who } era
}
who-felt = { $who-is ->
    [speaker] estaba
    [group] { $who } estaban
   *[other] { who } estaba
}
whom-was = { $whom-is ->
    [speaker] yo { not }era
   *[other] { whom } { not }era
}
whose = { $who-is ->
    [speaker] mí{ whom-o }
   *[other] de { who }
}
object = { $object-is ->
    [unknown] algo
   *[other] { $object }
}
at-place = { $place-is ->
    [unknown] {""}
    [far] {" "}en { $place }, en { $settlement },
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
        [night] {" "}anoche
       *[other] {" "}ayer
    }
    [days] {" "}hace unos días
    [last-week] {" "}la semana pasada
    [weeks] {" "}hace semanas
    [months] {" "}hace meses
    [years] {" "}hace años
   *[unknown] {""}
}
where-and-when = { at-place }{ $continues ->
    [yes] {""}
   *[no] { when }
}

## Claims

dont-know = de eso no sé nada
cant-remember = lo sabía, pero no me acuerdo
thing-at = había { $what }{ where-and-when }
thing-with = { who } tenía { $what }{ when }
kind-at = en { $place } suele haber { $what }
kind-next = con { $what } se hace { $object }
person-at = { $who } suele estar{ at-place }
person-opinion = { $attitude ->
    [loves] { $who } me es muy querid{ who-o }
    [likes] { $who } me parece simpátic{ who-o }
    [dislikes] { $who } me parece antipátic{ who-o }
    [hates] no soporto a { $who }
   *[neutral] conozco a { $who } de vista
}
person-mourned = { $attitude ->
    [loves] { $who } me era muy querid{ who-o }
    [likes] { $who } me caía bien
    [dislikes] { $who } nunca me cayó bien
    [hates] no soportaba a { $who }
   *[neutral] conocía a { $who } de vista
}
person-seen = { $who-is ->
    [speaker] estuve
   *[other] { $source ->
        [told] { who } estuvo
       *[own] vi a { who }
    }
}{ where-and-when }
person-unseen = hace mucho que no veo a { $who }
place-opinion = { $attitude ->
    [loves] { $place } me parece maravillos{ place-o }
    [likes] { $place } me parece bonit{ place-o }
    [dislikes] { $place } me parece fe{ place-o }
    [hates] { $place } me parece peligros{ place-o }
   *[neutral] conozco { $place }
}
retracted = { who } retir{ did } lo dicho sobre { $what }
disproved = { $whom-is ->
    [speaker] sigo
   *[other] { whom } sigue
} viv{ whom-o }, digan lo que digan
lied = { who } mintió sobre { $what }{ when }
betrayed = { who } revel{ did } un secreto mío

happened = { $who-is ->
    [unknown] hubo { $what }{ where-and-when }
   *[other] { who } { $who-is ->
        [speaker] estuve
       *[other] estuvo
    } metid{ who-o } en { $what }{ where-and-when }
}
happened-song = { who } cant{ did }{ where-and-when }
happened-quarrel = { who } se las { $who-is ->
    [speaker] tuve
   *[other] tuvo
} { with-whom }{ where-and-when }
happened-brawl = { who } { me }golpe{ did }{ to-whom }{ where-and-when }
happened-theft = { who } { me }rob{ did } { object }{ to-whom }{ where-and-when }
happened-accusation = { who } { me }acus{ did }{ to-whom }{ where-and-when }
happened-arrest = { who } { me }arrest{ did }{ to-whom }{ where-and-when }
happened-fining = { who } { me }mult{ did }{ to-whom }{ where-and-when }
happened-stocks = { who } { me }mand{ did }{ to-whom } al cepo{ when }
happened-pardon = { who } { me }exculp{ did }{ to-whom }{ where-and-when }
happened-injury = { who } result{ did } herid{ who-o }{ where-and-when }
happened-rescue = { who } { me }salv{ did }{ to-whom }{ where-and-when }
happened-death = encontraron muert{ whom-o } a { whom }{ where-and-when }
happened-murder = { who } { me }mat{ did }{ to-whom }{ where-and-when }
happened-unpaid_debt = { who } dej{ did } sin pagar una deuda { with-whom }
happened-courtship = { who } { me }cortej{ did }{ to-whom }{ where-and-when }
happened-apology = { who } { $who-is ->
    [speaker] me
   *[other] se
} disculp{ did } { with-whom }{ where-and-when }
happened-bribery = { who } { me }soborn{ did }{ to-whom }{ where-and-when }
happened-attempted_bribery = { who } { me }intent{ did } sobornar{ to-whom }{ where-and-when }
happened-threat = { who } { me }{ $who-is ->
    [speaker] amenacé
   *[other] amenazó
}{ to-whom }{ where-and-when }
happened-extortion = { who } { me }chantaje{ did }{ to-whom }{ where-and-when }

tie = { whom-is } { $kind } { whose }
tie-past = antes { whom } era { $kind } { whose }
tie-spouse = { whom-is } espos{ whom-o } { whose }
tie-child = { whom-is } hij{ whom-o } { whose }
tie-sibling = { whom-is } herman{ whom-o } { whose }
tie-parent = { whom-is } { $whom-gender ->
    [feminine] madre
   *[other] padre
} { whose }
tie-likes = { who-feels } { $attitude ->
    [loves] encantad{ who-o }
    [likes] content{ who-o }
    [dislikes] molest{ who-o }
    [hates] furios{ who-o }
   *[neutral] en paz
} { with-whom }
tie-past-likes = antes { who } { $holds ->
    [no] estaba molest{ who-o }
   *[yes] estaba content{ who-o }
} { with-whom }
tie-bond = { who-feels } { $holds ->
    [no] a malas
   *[yes] a buenas
} { with-whom }
tie-past-bond = antes las cosas de { who } { with-whom } eran de otro modo
tie-trusts = { who } { not }confiaría en { whom }
tie-mourns = { not }{ who-feels } de luto por { whom }
tie-member = { not }{ who-is } de { whom }
tie-past-member = antes { who } era de { whom }

# Ties that ended with a death.
tie-was = { whom-was } { $kind } { whose }
tie-was-spouse = { whom-was } espos{ whom-o } { whose }
tie-was-child = { whom-was } hij{ whom-o } { whose }
tie-was-sibling = { whom-was } herman{ whom-o } { whose }
tie-was-parent = { whom-was } { $whom-gender ->
    [feminine] madre
   *[other] padre
} { whose }
tie-was-likes = { who-felt } { $attitude ->
    [loves] encantad{ who-o }
    [likes] content{ who-o }
    [dislikes] molest{ who-o }
    [hates] furios{ who-o }
   *[neutral] en paz
} { with-whom }
tie-was-bond = { who-felt } { $holds ->
    [no] a malas
   *[yes] a buenas
} { with-whom }
tie-was-trusts = { who } { not }confiaba en { whom }
tie-was-member = { not }{ who-was } de { whom }

way-closed = no se puede entrar en { $place }
way-destroyed = en { $place } solo quedan ruinas
way-cut = el camino entre { $place } y { $beyond } está cortado
