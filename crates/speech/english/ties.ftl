# Ties in English. A tie runs from `who` to `whom`, and is named for what `whom` is to `who`.

not = { $holds ->
    [no] not{" "}
   *[yes] {""}
}
kind-noun = { $style ->
    [plain] { $kind }
   *[spoken] { $whom-gender ->
        [feminine] { $kind ->
            [spouse] wife
            [parent] mother
            [child] daughter
            [sibling] sister
            [relative] kinswoman
           *[other] { $kind }
        }
        [masculine] { $kind ->
            [spouse] husband
            [parent] father
            [child] son
            [sibling] brother
            [relative] kinsman
           *[other] { $kind }
        }
       *[other] { $kind }
    }
}
whose-kind = { $who-is ->
    [group] { $kind } to { $who }
   *[other] { whose } { kind-noun }
}
feeling-for = { $attitude ->
    [loves] { $variant ->
        [b] very close to
       *[other] devoted to
    }
    [likes] { $variant ->
        [b] friendly with
       *[other] fond of
    }
    [dislikes] { $variant ->
        [b] on bad terms with
       *[other] no friend to
    }
    [hates] { $variant ->
        [b] at daggers drawn with
       *[other] set against
    }
   *[neutral] indifferent to
}

tie = { whom-be } { not }{ whose-kind }
tie-likes = { who-be } { feeling-for } { whom }
tie-bond = { $holds ->
    [no] { who-be } { $attitude ->
        [hates] at feud
       *[other] at odds
    } with { whom }
   *[yes] { who } would stand by { whom }
}
tie-trusts = { who } would { not }trust { whom }
tie-mourns = { who-be } { not }in mourning for { whom }
tie-member = { $style ->
    [plain] { who-be } { not }with { whom }
   *[spoken] { $continues ->
        [yes] { who-be } too
       *[no] { who-be } { not }one of { whom }
    }
}

## Ties that are over

tie-past = { whom-subject } used to be { whose-kind }
tie-past-likes = { who } used to { $holds ->
    [no] bear { whom } a grudge
   *[yes] be fond of { whom }
}
tie-past-bond = { who } used to { $holds ->
    [no] be at feud with
   *[yes] stand by
} { whom }
tie-past-member = { who } used to be with { whom }

## Ties that ended with a death

tie-was = { whom-were } { not }{ whose-kind }
tie-was-likes = { who-were } { feeling-for } { whom }
tie-was-bond = { $holds ->
    [no] { who-were } at odds with { whom }
   *[yes] { who } always stood by { whom }
}
tie-was-trusts = { who } { $holds ->
    [no] never trusted
   *[yes] trusted
} { whom }
tie-was-member = { who-were } { not }with { whom }

