# Events in English: any kind, and those that the library's exchanges cause. Content adds its own, such as `happened-theft`.

happened = { $who-is ->
    [unknown] there was { $what }{ where-and-when }
   *[other] { who } caused { $what }{ where-and-when }
}
retracted = { $who-is ->
    [speaker] I take back what I said about { $what }{ at-place }
   *[other] { $whom-is ->
        [unknown] { who-have } taken back a story of { $what }{ at-place }
       *[other] { who } blamed { whom } for { $what }{ at-place }, and then took that back
    }
}
disproved = { whom-be } alive, whatever you may have heard

happened-unpaid_debt = { $variant ->
    [b] { who } borrowed from { whom } and never paid
   *[other] { who } never paid { whom } back
}
happened-courtship = { who } went courting with { whom }{ where-and-when }
happened-apology = { who } apologised to { whom }{ where-and-when }
happened-bribery = { who } bribed { whom }{ where-and-when }
happened-attempted_bribery = { who } tried to bribe { whom }{ where-and-when }
happened-threat = { who } threatened { whom }{ where-and-when }
happened-extortion = { who } blackmailed { whom }{ where-and-when }

