# Ties in Spanish. A tie runs from `who` to `whom`, and is named for what `whom` is to `who`.

kind-noun = { $kind-forms ->
    [gendered] { $whom-gender ->
        [feminine] { $kind-feminine }
        [masculine] { $kind-masculine }
       *[other] { $kind }
    }
   *[other] { $kind }
}
whose-kind = { $who-as ->
    [speaker] mi { kind-noun }
    [listener] tu { kind-noun }
    [feminine] su { kind-noun }
    [masculine] su { kind-noun }
   *[other] { $kind-definite ->
        [yes] { $whom-gender ->
            [feminine] la{" "}
           *[other] el{" "}
        }
       *[no] {""}
    }{ kind-noun } de { who-stated }
}
# A dropped subject and "su" in one sentence would leave both people unnamed.
tied-whom = { $who-is ->
    [speaker] { whom }
    [listener] { whom }
   *[other] { $whom-is ->
        [speaker] {""}
        [listener] {""}
       *[other] { whom-stated }{" "}
    }
}
whom-era = { $whom-is ->
    [speaker] yo{" "}
   *[other] { tied-whom }
}{ no }{ $whom-is ->
    [listener] eras
    [group] eran
   *[other] era
}
member = { $whom-article ->
    [el] { de-whom }
    [la] { de-whom }
   *[other] { $who-is ->
        [group] parte
       *[other] un{ who-o }
    } { de-whom }
}

tie = { tied-whom }{ no }{ $whom-is ->
    [speaker] soy
    [listener] eres
    [group] son
   *[other] es
} { whose-kind }
tie-likes = { who-of-two }{ $attitude ->
    [loves] { $variant ->
       *[a] { lo-whom }ador{ ar-present }{ a-whom }
        [b] { lo-whom }quier{ er-present } mucho{ a-whom }
    }
    [likes] { $variant ->
       *[a] { lo-whom }apreci{ ar-present }{ a-whom }
        [b] { se } llev{ ar-present } bien { with-whom }
    }
    [dislikes] { $variant ->
       *[a] { se } llev{ ar-present } mal { with-whom }
        [b] no { lo-whom }trag{ ar-present }{ a-whom }
    }
    [hates] { $variant ->
       *[a] { lo-whom }odi{ ar-present }{ a-whom }
        [b] { se } llev{ ar-present } a matar { with-whom }
    }
   *[neutral] no sient{ er-present } nada especial por { whom-oblique }
}
tie-bond = { $holds ->
    [no] { who-of-two }{ esta } { $attitude ->
        [hates] en guerra
       *[other] a malas
    } { with-whom }
   *[yes] { who-or-yo }daría{ person-ending } la cara por { whom-oblique }
}
tie-trusts = { who-of-two }{ no }confí{ ar-present } en { whom-oblique }
tie-mourns = { who-of-two }{ no }{ esta } de luto por { whom-oblique }
tie-member = { $continues ->
    [yes] { who-stated } también
   *[no] { who }{ no }{ es } { member }
}

## Ties that are over

tie-past = antes { $whom-is ->
    [speaker] yo era
    [listener] eras
    [group] { $whom } eran
   *[other] { tied-whom }era
} { whose-kind }
tie-past-likes = antes { who-or-yo }{ le-whom }{ $holds ->
    [no] guardaba{ person-ending } rencor
   *[yes] tenía{ person-ending } aprecio
}{ a-whom }
tie-past-bond = antes { who-or-yo }{ $holds ->
    [no] estaba{ person-ending } a malas { with-whom }
   *[yes] daba{ person-ending } la cara por { whom-oblique }
}
tie-past-trusts = antes { who-or-yo }{ no }confiaba{ person-ending } en { whom-oblique }
tie-past-mourns = { who-of-two }estuv{ strong-past } de luto por { whom-oblique }
tie-past-member = antes { who-or-yo }era{ person-ending } { member }

## Ties that ended with a death

tie-was = { whom-era } { whose-kind }
tie-was-likes = { who-or-yo }{ $attitude ->
    [loves] { lo-whom }{ $variant ->
       *[a] adoraba{ person-ending }
        [b] quería{ person-ending } mucho
    }{ a-whom }
    [likes] { $variant ->
       *[a] { lo-whom }apreciaba{ person-ending }{ a-whom }
        [b] { se } llevaba{ person-ending } bien { with-whom }
    }
    [dislikes] { se } llevaba{ person-ending } mal { with-whom }
    [hates] { $variant ->
       *[a] { lo-whom }odiaba{ person-ending }{ a-whom }
        [b] { se } llevaba{ person-ending } a matar { with-whom }
    }
   *[neutral] no sentía{ person-ending } nada especial por { whom-oblique }
}
tie-was-bond = { $holds ->
    [no] { who-or-yo }estaba{ person-ending } a malas { with-whom }
   *[yes] { who-of-two }siempre { dio } la cara por { whom-oblique }
}
tie-was-trusts = { who-or-yo }{ no }confiaba{ person-ending } en { whom-oblique }
tie-was-mourns = { who-or-yo }{ no }estaba{ person-ending } de luto por { whom-oblique }
tie-was-member = { who-or-yo }{ no }era{ person-ending } { member }
