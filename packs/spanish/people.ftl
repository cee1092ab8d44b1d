# Opinions, whereabouts, suspicion, greetings and questions, in Spanish.

person-opinion = { $attitude ->
    [loves] { $variant ->
       *[a] { lo-who }quiero mucho{ a-who }
        [b] { who }lo { es } todo para mí
        [c] no sé qué haría sin { who-oblique }
    }
    [likes] { $variant ->
       *[a] { who }me parec{ er-present } simpátic{ who-o }
        [b] me llevo bien { with-who }
        [c] { who }me ca{ er-present } bien
    }
    [dislikes] { $variant ->
       *[a] { who }no me ca{ er-present } bien
        [b] { who }no { es } santo de mi devoción
        [c] { who }me parec{ er-present } antipátic{ who-o }
    }
    [hates] { $mood ->
        [anger] { $who-is ->
            [listener] te
           *[other] le
        } retorcería el pescuezo{ a-who }
       *[other] { $variant ->
           *[a] no { lo-who }soporto{ a-who }
            [b] no quiero saber nada de { who-oblique }
            [c] no { lo-who }puedo ni ver{ a-who }
        }
    }
   *[neutral] { $who-known ->
        [well] { $variant ->
           *[a] no tengo nada contra { who-oblique }
            [b] { with-who } tengo un trato cordial
            [c] { who }no me ca{ er-present } ni bien ni mal
        }
       *[little] { $variant ->
           *[a] { lo-who }conozco de vista{ a-who }
            [b] apenas { lo-who }conozco{ a-who }
            [c] he tenido poco trato { with-who }
        }
    }
}
person-mourned = { $attitude ->
    [loves] { $variant ->
       *[a] yo { lo-who }quería mucho{ a-who }
        [b] todos los días { lo-who }echo de menos{ a-who }
        [c] { who }lo era{ person-ending } todo para mí
    }
    [likes] { $variant ->
       *[a] { who }me caía{ person-ending } bien
        [b] yo me llevaba bien { with-who }
    }
    [dislikes] nunca me llevé bien { with-who }
    [hates] { $variant ->
       *[a] yo no { lo-who }soportaba{ a-who }
        [b] no derramé ni una lágrima por { who-oblique }
    }
   *[neutral] nunca { lo-who }conocí bien{ a-who }
}
person-unknown = no { lo-who }conozco{ a-who }
person-dead = { who }{ esta } muert{ who-o }
no-reason = { $attitude ->
    [neutral] no hay más que contar
   *[other] { $variant ->
       *[a] no es por nada en concreto
        [b] ha sido cosa del tiempo
        [c] no sabría decirte cómo empezó
    }
}
lied = { who }{ $who-is ->
    [speaker] mentí
    [listener] mentiste
   *[other] mintió
} sobre lo { de-what }{ when }
betrayed = { who }revel{ ar-past } un secreto mío
descends = { who-of-two }{ $who-dead ->
    [yes] llevaba
   *[no] llev{ ar-present }
} { $whom-as ->
    [speaker] mi sangre
    [listener] tu sangre
    [feminine] su sangre
    [masculine] su sangre
   *[other] la sangre { de-whom }
}

## Where people are

person-at = { $place-is ->
    [home] { who }suel{ er-present } estar en casa
   *[other] { $variant ->
       *[a] { $who-as ->
            [feminine] la encontrarás a menudo
            [masculine] lo encontrarás a menudo
           *[other] { who }suel{ er-present } estar
        }
        [b] { lo-who }veo mucho{ a-who }
        [c] casi siempre { lo-who }veo{ a-who }
    }{ at-place }
}
person-seen = { $source ->
    [told] { who }estuv{ strong-past }{ where-and-when }
   *[own] { $who-is ->
        [speaker] estuve{ where-and-when }
       *[other] { $when ->
            [just-now] { lo-who }vi{ a-who }{ where-and-when }
           *[other] la última vez que { lo-who }vi{ a-who } fue{ when }{ at-place }
        }
    }
}
person-unseen = { $variant ->
   *[a] hace mucho que no { lo-who }veo{ a-who }
    [b] llevo demasiado tiempo sin saber de { who-oblique }
}
was-at = estuve{ where-and-when }
was-with = { $whom-is ->
    [unknown] { who-stated } también estaba{ person-ending } allí
   *[other] { who-stated } también estaba{ person-ending } allí, igual que { whom-stated }
}

## Suspicion

culprit = { fue } { $who-is ->
    [speaker] yo
    [listener] tú
   *[other] { $who }
}
suspects = { $certainty ->
    [sure] estoy segur{ speaker-o } de que { culprit }
    [fairly] creo que { culprit }
   *[unsure] tengo mis sospechas sobre { who-oblique }
}
no-suspect = { $variant ->
   *[a] no tengo ni idea de quién fue
    [b] pudo ser cualquiera
}
at-scene = { who-or-yo }estaba{ person-ending }{ at-place } más o menos a esa hora
false-alibi = { who }asegur{ ar-present } que estuv{ strong-past }{ at-place }, pero eso no se sostiene
motive = { who-or-yo }{ le-whom }guardaba{ person-ending } rencor{ $whom-is ->
    [unknown] {" "}a la víctima
   *[other] { a-whom }
}

## Greetings, which are whole sentences

good-day = { $part ->
    [morning] buenos días
    [night] buenas noches
   *[other] buenas tardes
}
# What the listener is called to their face.
addressed = { $who-known ->
    [well] , { $who-name }
   *[little] {""}
}
greeting = { $stance ->
    [cold] { $variant ->
       *[a] ¿Qué quieres?
        [b] Ah, eres tú.
        [c] No tengo nada que decirte{ addressed }.
    }
   *[other] { $mood ->
        [anger] Ahora no{ addressed }. No estoy de humor.
        [sadness] { good-day }{ addressed }, por decir algo.
        [fear] ¡Ay! Qué susto me has dado{ addressed }.
       *[other] { $stance ->
            [warm] { $variant ->
               *[a] ¡{ good-day }{ addressed }! ¿Cómo te va?
                [b] ¡Dichosos los ojos{ addressed }!
                [c] Me alegro de verte{ addressed }.
            }
           *[plain] { good-day }{ addressed }.
        }
    }
}
greeting-stranger = { $variant ->
   *[a] { good-day }. Creo que no nos conocemos.
    [b] { good-day }. Eres nuev{ who-o } por aquí, ¿verdad?
    [c] { good-day }, foraster{ who-o }.
}
greeting-again = { $stance ->
    [cold] Otra vez tú.
    [warm] ¿Ya de vuelta{ addressed }?
   *[plain] Hola de nuevo{ addressed }.
}
greeting-long = { $stance ->
    [cold] Conque has vuelto.
    [warm] ¿Dónde te habías metido{ addressed }? Te he echado de menos.
   *[plain] Cuánto tiempo{ addressed }.
}
greeting-risen = ¡Tú! Me dijeron que habías muerto.

## What a menu offers to ask, which are whole sentences too

ask-news = ¿Qué hay de nuevo?
ask-event = ¿Es verdad que hubo { $what }{ at-place }?
ask-suspect = Hubo { $what }{ at-place }. ¿Quién crees que fue?
ask-why = ¿Qué tienes contra { who-oblique }?
ask-last-seen = ¿Cuándo { lo-who }viste{ a-who } por última vez?
ask-person = Háblame de { who-oblique }.
