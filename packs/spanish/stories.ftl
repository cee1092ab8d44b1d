# The gist of each of the village's stories, in Spanish.

story-feud = Ni { $first } ni { $second } dejaron pasar un agravio, y al final { $heir }, hij{ $heir-gender ->
    [feminine] a
   *[other] o
} de { $second }, hizo suya la disputa.
story-old_score = { $wronged } murió, pero su hij{ $heir-gender ->
    [feminine] a
   *[other] o
} { $heir } no olvidó lo que había hecho { $wronger }.
story-two_houses = { $first } llegó a las manos con { $second }, y aun así sus hijos se casaron.
story-wrongful_conviction = { $accused } pagó por lo que { $culprit } le hizo a { $victim }.
story-rise_from_poverty = { $riser } pasó por el cepo, y empezó a prosperar con lo que le dejó { $benefactor }.
story-love_triangle = { $loser } cortejó primero a { $beloved }, que acabó casándose con { $rival }.
story-patient_suitor = { $suitor } vio a { $beloved } casarse con { $rival }, supo esperar y al final l{ $beloved-gender ->
    [feminine] a
   *[other] o
} conquistó.
story-rescue_and_romance = { $rescuer } salvó a { $rescued } de morir ahogad{ $rescued-gender ->
    [feminine] a
   *[other] o
}, y con el tiempo se casaron.
story-ingratitude = { $rescuer } salvó de morir ahogad{ $rescued-gender ->
    [feminine] a
   *[other] o
} a { $rescued }, que se lo pagó robándole.
story-enemies_wed = { $wronger } agravió una vez a { $wronged }, y aun así se casaron.
