# A brief in Spanish: its headings, its lines, and what a character says of themselves.

brief-character = Quién soy
brief-feelings = Qué siento
brief-wants = Qué quiero
brief-listener = Qué pienso de ti
brief-topic = Qué diría de esto
brief-people = Quién me importa
brief-news = Qué tengo que contar

brief-open = - { $line }
brief-secret = - (Un secreto, que me guardo.) { $line }
brief-lie = - (Una mentira, que cuento como cierta.) { $line }

self-name = me llamo { $who }
self-trade = soy { $topic-forms ->
    [gendered] { $speaker-gender ->
        [feminine] { $topic-feminine }
       *[other] { $topic }
    }
   *[other] { $topic }
}
self-trade-child = soy { $speaker-gender ->
    [feminine] una niña
   *[other] un niño
}
self-trade-infant = soy una criatura
self-trade-elder = ya no estoy en edad de trabajar
self-age = tengo { $count } { $count ->
    [one] año
   *[other] años
}
self-home = vivo en { $place }
self-work = trabajo en { $place }

trait-high = destaco por mi { $topic }
trait-low = no destaco por mi { $topic }
trait-high-agreeableness = soy amable y rehúyo las peleas
trait-low-agreeableness = soy arisc{ speaker-o } y salto a la mínima
trait-high-conscientiousness = soy cuidados{ speaker-o } y responsable
trait-low-conscientiousness = hago las cosas de cualquier manera
trait-high-extraversion = me encanta estar con gente
trait-low-extraversion = soy reservad{ speaker-o }
trait-high-neuroticism = me preocupo por todo
trait-low-neuroticism = pocas cosas me alteran
trait-high-openness = todo lo nuevo me da curiosidad
trait-low-openness = soy de costumbres fijas

somewhat = { $level ->
    [high] muy
   *[low] algo
}
feels = siento { $level ->
    [high] bastante
   *[low] algo de
} { $topic }
feels-anger = estoy { somewhat } enfadad{ speaker-o }
feels-fear = tengo { $level ->
    [high] mucho
   *[low] algo de
} miedo
feels-sadness = estoy { somewhat } triste
feels-happiness = estoy { $level ->
    [high] muy
   *[low] bastante
} content{ speaker-o }
feels-disgust = estoy { somewhat } asquead{ speaker-o }
feels-surprise = estoy { somewhat } sorprendid{ speaker-o }
feels-guilt = me siento { somewhat } culpable
needs = tengo que hacer algo con mi { $topic }
needs-hunger = tengo hambre
needs-rest = estoy cansad{ speaker-o }
needs-thirst = tengo sed
wants = necesito { $what }
