# Events in Spanish: any kind, those that the library's exchanges cause, and the village's own.

happened = { $who-is ->
    [unknown] hubo { $what }
   *[other] { who }tuv{ strong-past } que ver con { $what }
}{ where-and-when }
retracted = { $who-is ->
    [speaker] retiro lo que dije { de-what }{ at-place }
   *[other] { $whom-is ->
        [unknown] { who }retir{ ar-past } lo que había{ person-ending } contado { de-what }{ at-place }
       *[other] { who-of-two }{ lo-whom }culp{ ar-past }{ a-whom } { de-what }{ at-place }, y luego { se } retract{ ar-past }
    }
}
disproved = { whom }{ $whom-is ->
    [speaker] sigo
    [listener] sigues
   *[other] sigue
} viv{ whom-o }, digan lo que digan

## What exchanges cause

happened-unpaid_debt = { $variant ->
   *[a] { who-of-two }nunca { le-whom }devolv{ er-past }{ a-whom } lo que debía{ person-ending }
    [b] { who-of-two }dej{ ar-past } sin pagar una deuda { with-whom }
}
happened-apology = { who-of-two }{ se } disculp{ ar-past } { with-whom }{ where-and-when }
happened-courtship = { who-of-two }{ lo-whom }cortej{ ar-past }{ a-whom }{ where-and-when }
happened-bribery = { who-of-two }{ lo-whom }soborn{ ar-past }{ a-whom }{ where-and-when }
happened-attempted_bribery = { who-of-two }{ lo-whom }intent{ ar-past } sobornar{ a-whom }{ where-and-when }
happened-threat = { who-of-two }{ lo-whom }{ $who-is ->
    [speaker] amenacé
   *[other] amenaz{ ar-past }
}{ a-whom }{ where-and-when }
happened-extortion = { who-of-two }{ lo-whom }chantaje{ ar-past }{ a-whom }{ where-and-when }

## The village

happened-song = { $who-is ->
    [unknown] se oyó cantar a alguien
   *[other] { $variant ->
       *[a] { who }cant{ ar-past }
        [b] { who }enton{ ar-past } una canción
        [c] { who }pus{ strong-past } a todo el mundo a cantar
    }
}{ where-and-when }
happened-quarrel = { $who-is ->
    [unknown] se oyeron gritos
   *[other] { who-of-two }{ $variant ->
       *[a] discut{ er-past }
        [b] tuv{ strong-past } unas palabras
        [c] tuv{ strong-past } una bronca
    } { with-whom }
}{ where-and-when }
happened-brawl = { $variant ->
   *[a] { who-of-two }{ lo-whom }golpe{ ar-past }{ a-whom }
    [b] { who-of-two }la emprend{ er-past } a golpes { with-whom }
    [c] { who-of-two }{ le-whom }solt{ ar-past } un puñetazo{ a-whom }
}{ where-and-when }
happened-theft = { $whom-is ->
    [unknown] { who }{ $variant ->
       *[a] rob{ ar-past }
        [b] { se } llev{ ar-past }
    } { object }
   *[other] { who-of-two }{ le-whom }{ $variant ->
       *[a] rob
        [b] birl
    }{ ar-past } { object }{ a-whom }
}{ where-and-when }
happened-accusation = { who-of-two }{ lo-whom }acus{ ar-past }{ a-whom }{ where-and-when }
happened-arrest = { who-of-two }{ lo-whom }{ $variant ->
   *[a] arrest{ ar-past }
    [b] detuv{ strong-past }
}{ a-whom }{ where-and-when }
happened-fining = { who-of-two }{ lo-whom }mult{ ar-past }{ a-whom }{ where-and-when }
happened-stocks = { who-of-two }{ lo-whom }mand{ ar-past } al cepo{ a-whom }{ when }
happened-pardon = { who-of-two }{ lo-whom }exculp{ ar-past }{ a-whom }{ where-and-when }
happened-injury = { who }{ $variant ->
   *[a] result{ ar-past } herid{ who-o }
    [b] tuv{ strong-past } un accidente
    [c] { se } { dio } un buen golpe
}{ where-and-when }
happened-fire = { $who-is ->
    [unknown] hubo un incendio
   *[other] { who }{ $variant ->
       *[a] escap{ ar-past } por poco de un incendio
        [b] qued{ ar-past } atrapad{ who-o } en un incendio
    }
}{ where-and-when }
happened-rockfall = { $who-is ->
    [unknown] hubo un derrumbe
   *[other] { who }qued{ ar-past } atrapad{ who-o } en un derrumbe
}{ where-and-when }
happened-ducking = { who }{ $variant ->
   *[a] estuv{ strong-past } a punto de ahogar{ se }
    [b] { se } { $who-is ->
        [speaker] caí
        [listener] caíste
       *[other] cayó
    } al agua
}{ where-and-when }
happened-wolves = { $who-is ->
    [unknown] atacaron los lobos
   *[other] { $variant ->
       *[a] { who }tuv{ strong-past } que defender{ se } de los lobos
        [b] los lobos { lo-who }atacaron{ a-who }
    }
}{ where-and-when }
happened-rescue = { who-of-two }{ lo-whom }salv{ ar-past }{ a-whom }{ where-and-when }
happened-death = { whom }{ $whom-is ->
    [speaker] morí
    [listener] moriste
   *[other] murió
}{ where-and-when }
happened-murder = { who-of-two }{ lo-whom }mat{ ar-past }{ a-whom }{ where-and-when }
happened-pounce = { who-of-two }{ lo-whom }anduv{ strong-past } persiguiendo{ a-whom }{ where-and-when }

## The turns of a life

happened-birth = { $who-is ->
    [unknown] { $whom-is ->
        [speaker] nací
        [listener] naciste
       *[other] nació { whom-stated }
    }
   *[other] { who-of-two }{ lo-whom }{ dio } a luz{ a-whom }
}{ where-and-when }
happened-jilting = { who-of-two }{ le-whom }{ dio } calabazas{ a-whom }{ when }
happened-wedding = { who-of-two }{ se } cas{ ar-past } { with-whom }{ when }
happened-apprenticeship = { who }entr{ ar-past } a trabajar{ where-and-when }
happened-retirement = { who }dej{ ar-past } de trabajar{ where-and-when }
happened-succession = { who }qued{ ar-past } al frente del trabajo{ where-and-when }
happened-inheritance = { who-of-two }hered{ ar-past } { de-whom }{ when }
happened-arrival = { who }{ se } instal{ ar-past }{ where-and-when }
happened-departure = { who }{ se } march{ ar-past } para siempre{ when }
