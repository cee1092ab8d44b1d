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

story-feud = { $first } wronged { $second }, and neither would ever let it rest.
story-wrongful_conviction = { $accused } was punished for what { $culprit } did to { $victim }.
story-rise_from_poverty = { $riser } once sat in the stocks, and was set on the way up by what { $benefactor } left.
story-love_triangle = { $loser } courted { $beloved } first, but it was { $rival } whom { $beloved } married.
story-rescue_and_romance = { $rescuer } saved { $rescued } from drowning, and in time the two were married.
story-enemies_wed = { $wronger } once wronged { $wronged }, and yet the two were married.
