# Opinions, whereabouts, greetings and questions, in English.

person-opinion = { $attitude ->
    [loves] { $variant ->
       *[a] { who-be } dear to me
        [b] I think the world of { who-object }
        [c] I would be lost without { who-object }
    }
    [likes] { $variant ->
       *[a] I get on with { who-object }
        [b] I have a lot of time for { who-object }
        [c] { who-be } good company
    }
    [dislikes] { $variant ->
       *[a] I don't care for { who-object }
        [b] { who-be } no friend of mine
        [c] I have little time for { who-object }
    }
    [hates] { $mood ->
        [anger] I could wring { whose } neck
       *[other] { $variant ->
           *[a] I can't abide { who-object }
            [b] I want nothing to do with { who-object }
            [c] I can't stand the sight of { who-object }
        }
    }
   *[neutral] { $who-known ->
        [well] { $variant ->
           *[a] I have nothing against { who-object }
            [b] { who } and I pass the time of day
            [c] I can take { who-object } or leave { $who-is ->
                [listener] you
               *[other] { $who-gender ->
                    [feminine] her
                    [masculine] him
                   *[other] them
                }
            }
        }
       *[little] { $variant ->
           *[a] I know { who-object } by sight
            [b] I hardly know { who-object }
            [c] I have had little to do with { who-object }
        }
    }
}
person-mourned = { $attitude ->
    [loves] { $variant ->
       *[a] { who-were } dear to me
        [b] I miss { who-object } every day
        [c] I thought the world of { who-object }
    }
    [likes] { $variant ->
        [b] { who-were } good company
       *[other] I got on with { who-object }
    }
    [dislikes] I never cared for { who-object }
    [hates] { $variant ->
        [b] I shed no tears for { who-object }
       *[other] I could not abide { who-object }
    }
   *[neutral] I never knew { who-object } well
}
person-unknown = I don't know { who-object }
person-dead = { who-be } dead
no-reason = { $attitude ->
    [neutral] there is no more to it than that
   *[other] { $variant ->
       *[a] it is no one thing
        [b] it has come about over time
        [c] I couldn't tell you how it began
    }
}
lied = { who } lied about { $what }{ when }
betrayed = { who } gave away a secret of mine
descends = { who-be } of { $whom }'s blood

## Where people are

person-at = { $variant ->
   *[a] you will often find { who-object }{ at-place }
    [b] { who-be } often{ at-place }
    [c] I mostly see { who-object }{ at-place }
}
person-seen = { $source ->
    [told] { who-were }
   *[own] I { $when ->
        [just-now] saw
       *[other] last saw
    } { who-object }
}{ where-and-when }
person-unseen = { $variant ->
    [b] it is too long since I saw { who-object }
   *[other] I have not seen { who-object } for a long while
}
was-at = I was{ where-and-when }
was-with = { $whom-is ->
    [unknown] { who-were }
   *[other] { who } and { whom-subject } were
} there too

## Suspicion

suspects = { $certainty ->
    [sure] I am sure that it was { $who-is ->
        [listener] you
       *[other] { $who }
    }
    [fairly] I think it was { who-object }
   *[unsure] I do wonder about { who-object }
}
no-suspect = { $variant ->
    [b] it could have been anyone
   *[other] I have no idea who did it
}
at-scene = { who-were }{ at-place } at about that time
false-alibi = { whose } story of being{ at-place } does not hold up
motive = { who } bore { whom } a grudge

## Greetings, which are whole sentences

good-day = { $part ->
    [morning] good morning
    [afternoon] good afternoon
   *[other] good evening
}
# What the listener is called to their face.
addressed = { $who-known ->
    [well] , { $who-name }
   *[little] {""}
}
greeting = { $stance ->
    [cold] { $variant ->
       *[a] What do you want?
        [b] Oh. It's you.
        [c] I have nothing to say to you{ addressed }.
    }
   *[other] { $mood ->
        [anger] Not now{ addressed }. I am in no mood.
        [sadness] { good-day }{ addressed }, though there is little good in it.
        [fear] Oh! You gave me a turn{ addressed }.
       *[other] { $stance ->
            [warm] { $variant ->
               *[a] { good-day }{ addressed }! How are you keeping?
                [b] There you are{ addressed }!
                [c] It's good to see you{ addressed }.
            }
           *[plain] { good-day }{ addressed }.
        }
    }
}
greeting-stranger = { $variant ->
   *[a] { good-day }. I don't think we have met.
    [b] { good-day }. You are new here, aren't you?
    [c] { good-day }, stranger.
}
greeting-again = { $stance ->
    [cold] You again.
    [warm] Back so soon{ addressed }?
   *[plain] Hello again{ addressed }.
}
greeting-long = { $stance ->
    [cold] So you are back.
    [warm] Where have you been{ addressed }? I have missed you.
   *[plain] It has been a while{ addressed }.
}
greeting-risen = You! I was told that you were dead.

## What a menu offers to ask, which are whole sentences too

ask-news = What news?
ask-event = I hear there was { $what }{ at-place }?
ask-suspect = There was { $what }{ at-place }. Who do you think did it?
ask-why = What have you got against { $who-is ->
    [speaker] me
   *[other] { $who }
}?
ask-last-seen = When did you last see { $who }?
ask-person = Tell me about { $who }.

