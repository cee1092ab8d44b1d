# How the turns of a life are told, and the gist of each story in stories.toml.

happened-birth = { who } gave birth to { whom }{ where-and-when }
happened-jilting = { who } turned { whom } down{ when }
happened-wedding = { who } married { whom }{ when }
happened-apprenticeship = { who } began work{ where-and-when }
happened-retirement = { who } gave up work{ where-and-when }
happened-succession = { who } took over the work{ where-and-when }
happened-inheritance = { who } came into what { whom } had left{ when }
happened-arrival = { who } came to live{ where-and-when }
happened-departure = { who } left for good{ when }

story-feud =
    { $first } and { $second } would not let a wrong rest, and in the end { $second }'s { $heir-gender ->
        [feminine] daughter
        [masculine] son
       *[other] child
    } { $heir } took up the quarrel.
story-old_score =
    { $wronged } died, but left { $heir-gender ->
        [feminine] a daughter
        [masculine] a son
       *[other] a child
    }, { $heir }, who had not forgotten what { $wronger } did.
story-two_houses = { $first } and { $second } came to blows, and their children married all the same.
story-wrongful_conviction = { $accused } was punished for what { $culprit } did to { $victim }.
story-rise_from_poverty = { $riser } once sat in the stocks, and was set on the way up by what { $benefactor } left.
story-love_triangle = { $loser } courted { $beloved } first, but it was { $rival } whom { $beloved } married.
story-patient_suitor = { $suitor } lost { $beloved } to { $rival }, waited, and won in the end.
story-rescue_and_romance = { $rescuer } saved { $rescued } from drowning, and in time the two were married.
story-ingratitude = { $rescuer } saved { $rescued } from drowning, and was robbed for it.
story-enemies_wed = { $wronger } once wronged { $wronged }, and yet the two were married.
