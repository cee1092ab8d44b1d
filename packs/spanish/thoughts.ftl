# Thought bubbles in Spanish.

# The ending of an adjective that agrees with whoever is thinking.
speaker-o = { $speaker-gender ->
    [feminine] a
   *[other] o
}

thought-asleep = Zzz...
thought-idle = Mmm...
thought-routine = Un día más.
thought-routine-night = Zzz...
thought-routine-meal = Hora de comer.
thought-doing = Manos a la obra.
thought-doing-eat = Así está mejor.
thought-doing-drink = Buena cerveza.
thought-doing-sit = Qué bien se está sentad{ speaker-o }.
thought-doing-play = ¡Qué divertido!
thought-wants = Necesito { $what }.
thought-going = Voy hacia { $place }.
thought-going-home = Hora de volver a casa.
thought-going-work = A trabajar.

thought-seeks = { $who-is ->
    [named] ¿Dónde estará { $who }?
   *[other] ¿Dónde se habrá metido?
}
thought-talking = { $who-is ->
    [named] Unas palabras con { $who }.
   *[other] Solo unas palabras.
}
thought-fright = { $who-is ->
    [named] ¡Que no se me acerque { $who }!
   *[other] ¡Socorro!
}

thought-need = Me falta algo...
thought-need-hunger = Qué hambre...
thought-need-rest = Qué sueño...
thought-need-thirst = Qué sed...

thought-feeling = No sé qué me pasa.
thought-feeling-anger = Estoy { $level ->
    [high] furios{ speaker-o }
   *[low] enfadad{ speaker-o }
}{ $who-is ->
    [named] {" "}con { $who }
   *[other] {""}
}.
thought-feeling-fear = Tengo miedo.
thought-feeling-sadness = { $whom-is ->
    [named] Pobre { $whom }.
   *[other] Qué pena tengo.
}
thought-feeling-disgust = Qué asco.
thought-feeling-surprise = ¡Vaya!
thought-feeling-happiness = Qué bien me siento.
thought-feeling-guilt = ¿Qué he hecho?
