# Thought bubbles in Spanish.

thought-asleep = Zzz...
thought-idle = Mmm...
thought-routine = Un día más.
thought-routine-night = Zzz...
thought-routine-meal = Hora de comer.
thought-routine-evening = Por fin un rato para mí.
thought-doing = Manos a la obra.
thought-doing-eat = Así está mejor.
thought-doing-drink = Buena cerveza.
thought-doing-sit = Qué bien se está sentad{ speaker-o }.
thought-doing-play = ¡Qué divertido!
thought-doing-angle = A ver si pican...
thought-doing-fish = A ver si pican...
thought-doing-keep_house = La casa no se arregla sola.
thought-doing-keep_watch = Todo en calma.
thought-doing-odd_job = Toda moneda cuenta.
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
thought-need-gnawing = Algo que roer...
thought-need-scraps = Unas sobras...

thought-feeling = No sé qué me pasa.
thought-feeling-anger = Estoy { $level ->
    [high] furios{ speaker-o }
   *[low] enfadad{ speaker-o }
}{ $who-is ->
    [named] {" "}con { $who }
   *[other] {""}
}.
thought-feeling-anger-theft = { $who-is ->
    [named] ¡{ $who } es { $who-gender ->
        [feminine] una ladrona
       *[other] un ladrón
    }!
   *[other] Como pille a ese ladrón...
}
thought-feeling-fear = Tengo miedo.
thought-feeling-sadness = { $whom-is ->
    [named] Pobre { $whom }.
   *[other] Qué pena tengo.
}
thought-feeling-disgust = Qué asco.
thought-feeling-surprise = ¡Vaya!
thought-feeling-happiness = Qué bien me siento.
thought-feeling-guilt = ¿Qué he hecho?
