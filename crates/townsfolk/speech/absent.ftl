# How the missing and the dead are spoken of in English. Content's own .ftl files replace any of these by name.

person-unseen = I have not seen { $who } for a long while
person-mourned = { $attitude ->
    [loves] { $who } was dear to me
    [likes] I got on with { $who }
    [dislikes] I never cared for { $who }
    [hates] I could not abide { $who }
   *[neutral] I knew { $who } by sight
}
disproved = { $whom-is ->
    [speaker] I am
    [teller] they are
   *[other] { whom } is
} alive, whatever you may have heard

who-were = { $who-is ->
    [teller] they were
    [group] { $who } were
   *[other] { who } was
}
whom-were = { $whom-is ->
    [speaker] I was
    [teller] they were
    [group] { $whom } were
   *[other] { whom } was
}
tie-was = { whom-were } { $holds ->
    [no] not{" "}
   *[yes] {""}
}{ whose-kind }
tie-was-likes = { who-were } { $attitude ->
    [loves] devoted to
    [likes] fond of
    [dislikes] no friend to
    [hates] set against
   *[neutral] indifferent to
} { whom }
tie-was-bond = { $holds ->
    [no] { who-were } at odds with { whom }
   *[yes] { who } always stood by { whom }
}
tie-was-trusts = { who } { $holds ->
    [no] never trusted
   *[yes] trusted
} { whom }
tie-was-member = { who-were } { $holds ->
    [no] not{" "}
   *[yes] {""}
}with { whom }
