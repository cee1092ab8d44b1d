# How thoughts are put in English. Content's own .ftl files replace any of these by name, and can add one for a
# particular topic, such as `thought-need-hunger`. docs/speech.md lists the variables.

thought-asleep = Zzz...
thought-idle = Hmm...
thought-routine = Another day.
thought-doing = Best get on with this.
thought-need = I must do something about this { $topic }.
thought-wants = I need { $what }.
thought-going = Off to { $place }.
thought-going-home = Time to go home.
thought-going-work = Off to work.

thought-seeks = { $who-is ->
    [named] Where is { $who }?
   *[other] Where have they got to?
}
thought-talking = { $who-is ->
    [named] A word with { $who }.
   *[other] Just a quick word.
}
thought-fright = { $who-is ->
    [named] Keep { $who } away from me!
   *[other] Help!
}

## Feelings

thought-feeling = I am full of { $topic }.
thought-feeling-anger = I am { $level ->
    [high] furious
   *[low] angry
}{ $who-is ->
    [named] {" "}with { $who }
   *[other] {""}
}.
thought-feeling-fear = { $level ->
    [high] I am terrified.
   *[low] I don't feel safe.
}
thought-feeling-sadness = { $whom-is ->
    [named] Poor { $whom }.
   *[other] My heart is heavy.
}
thought-feeling-disgust = { $who-is ->
    [named] Shame on { $who }.
   *[other] How vile.
}
thought-feeling-surprise = Well, I never!
thought-feeling-happiness = { $level ->
    [high] What a wonderful day!
   *[low] Life is good.
}
