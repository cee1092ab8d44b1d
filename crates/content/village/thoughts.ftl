# What the village's needs, feelings and deeds look like in a thought bubble.

thought-need-hunger = { $level ->
    [high] So hungry...
   *[low] I could do with a bite.
}
thought-need-rest = So tired...
thought-need-thirst = Water...
thought-need-gnawing = Must gnaw...
thought-need-scraps = Scraps...

thought-feeling-guilt = What have I done?
thought-feeling-anger-theft = { $who-is ->
    [named] { $who } is a thief!
   *[other] If I ever catch that thief...
}

thought-doing-eat = That's better.
thought-doing-drink = A fine ale.
thought-doing-sit = It's good to sit down.
thought-doing-play = This is fun!
thought-doing-angle = Come on, bite...
thought-doing-fish = Come on, bite...
thought-doing-keep_house = This house won't keep itself.
thought-doing-keep_watch = All quiet.
thought-doing-odd_job = Every coin counts.

thought-routine-night = Zzz...
thought-routine-meal = Time to eat.
thought-routine-evening = The evening is my own.
