# How the village's kinds of event are told.

thing-at-berries = there were berries{ where-and-when }

happened-song = { $who-is ->
    [unknown] there was singing
   *[other] { $variant ->
       *[a] { who } sang
        [b] { who } struck up a song
        [c] { who } got everyone singing
    }
}{ where-and-when }
happened-quarrel = { $who-is ->
    [unknown] there was shouting
   *[other] { $variant ->
       *[a] { who } quarrelled with { whom }
        [b] { who } had words with { whom }
        [c] { who } fell out with { whom }
    }
}{ where-and-when }
happened-brawl = { $variant ->
   *[a] { who } went for { whom }
    [b] { who } set upon { whom }
    [c] { who } took a swing at { whom }
}{ where-and-when }
happened-theft = { $whom-is ->
    [unknown] { $variant ->
       *[a] { who } stole { object }
        [b] { who } made off with { object }
    }
   *[other] { $variant ->
       *[a] { who } stole { object } from { whom }
        [b] { who } robbed { whom } of { object }
    }
}{ where-and-when }
happened-accusation = { who } accused { whom }{ where-and-when }
happened-arrest = { $variant ->
   *[a] { who } arrested { whom }
    [b] { who } took { whom } in
}{ where-and-when }
happened-fining = { who } fined { whom }{ where-and-when }
happened-stocks = { who } put { whom } in the stocks{ when }
happened-pardon = { who } cleared { whom }{ where-and-when }
happened-injury = { $variant ->
   *[a] { who } got hurt
    [b] { who } had an accident
    [c] { who } took a nasty knock
}{ where-and-when }
happened-fire = { $who-is ->
    [unknown] there was a fire
   *[other] { $variant ->
       *[a] { who } only just got out of a fire
        [b] { who-were } caught in a fire
    }
}{ where-and-when }
happened-rockfall = { $who-is ->
        [unknown] there was a rockfall
       *[other] { who } got caught in a rockfall
    }{ where-and-when }
happened-ducking = { $variant ->
   *[a] { who } nearly drowned
    [b] { who } fell in the water
}{ where-and-when }
happened-wolves = { $who-is ->
    [unknown] wolves attacked
   *[other] { $variant ->
       *[a] { who } had to fight off wolves
        [b] wolves came after { who-object }
    }
}{ where-and-when }
happened-rescue = { who } saved { whom }{ where-and-when }
happened-death = { whom-subject } died{ where-and-when }
happened-murder = { who } killed { whom }{ where-and-when }
happened-pounce = { who } was after { whom }{ where-and-when }

self-trade-child = I am a child
self-trade-infant = I am an infant
self-trade-elder = my working days are over
