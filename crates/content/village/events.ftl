# How the village's kinds of event are told.

thing-at-berries = there were berries{ where-and-when }

happened-song = { who } sang{ where-and-when }
happened-quarrel = { $who-is ->
        [unknown] there was shouting{ where-and-when }
       *[other] { who } quarrelled with { whom }{ where-and-when }
    }
happened-brawl = { who } went for { whom }{ where-and-when }
happened-theft = { $whom-is ->
        [unknown] { who } stole { object }{ where-and-when }
       *[other] { who } stole { object } from { whom }{ where-and-when }
    }
happened-accusation = { who } accused { whom }{ where-and-when }
happened-arrest = { who } arrested { whom }{ where-and-when }
happened-fining = { who } fined { whom }{ where-and-when }
happened-stocks = { who } put { whom } in the stocks{ when }
happened-pardon = { who } cleared { whom }{ where-and-when }
happened-injury = { who } got hurt{ where-and-when }
happened-fire = { $who-is ->
        [unknown] there was a fire
       *[other] { who } only just got out of a fire
    }{ where-and-when }
happened-rockfall = { $who-is ->
        [unknown] there was a rockfall
       *[other] { who } got caught in a rockfall
    }{ where-and-when }
happened-ducking = { who } nearly drowned{ where-and-when }
happened-wolves = { $who-is ->
        [unknown] wolves attacked
       *[other] { who } had to fight off wolves
    }{ where-and-when }
happened-rescue = { who } saved { whom }{ where-and-when }
happened-death = { $whom-is ->
    [speaker] I
    [teller] they
   *[other] { whom }
} died{ where-and-when }
happened-murder = { who } killed { whom }{ where-and-when }
happened-pounce = { who } was after { whom }{ where-and-when }
