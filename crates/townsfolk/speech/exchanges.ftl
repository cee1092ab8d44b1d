# How sightings and grievances are told, and the kinds of event in the library's exchanges.

person-seen = { $source ->
    [told] { who } was seen
   *[own] I saw { who }
}{ where-and-when }

lied = { who } lied about { $what }{ when }
betrayed = { who } gave away a secret of mine
descends = { $who } is of { whom }'s blood
happened-unpaid_debt = { who } never paid { whom } back
happened-courtship = { who } went courting with { whom }{ where-and-when }
happened-apology = { who } apologised to { whom }{ where-and-when }
happened-bribery = { who } bribed { whom }{ where-and-when }
happened-attempted_bribery = { who } tried to bribe { whom }{ where-and-when }
happened-threat = { who } threatened { whom }{ where-and-when }
happened-extortion = { who } blackmailed { whom }{ where-and-when }
