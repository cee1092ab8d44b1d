//! The built-in village, library and scenarios, embedded so that the command runs with nothing beside it.

macro_rules! embed {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../", $folder, "/", $name)))),*]
    };
}

/// In order of name, as the folder would be read.
pub(crate) const FILES: &[(&str, &str)] = embed!["village":
    "ailments.toml", "concepts.toml", "daily.toml", "events.ftl", "events.toml", "feelings.toml", "getting.toml",
    "growth.toml", "history.toml", "kin.csv", "law.toml", "life.toml", "money.toml", "past.toml", "people.toml", "places.toml", "routines.toml", "stories.ftl", "stories.toml", "things.toml", "thoughts.ftl", "ties.toml", "trades.toml", "wildlife.toml"
];

/// The modules that content can import, in order of name. Each begins with a comment that sums it up.
pub(crate) const LIBRARY: &[(&str, &str)] = embed!["library":
    "chat.toml", "company.toml", "debts.toml", "deliver.toml", "eat.toml", "find.toml", "follow.toml", "get.toml",
    "inquiry.toml", "pressure.toml", "sleep.toml", "visit.toml"
];

/// The scenarios, and the files of content that some of them share.
pub(crate) const SCENES: &[(&str, &str)] = embed!["scenes":
    "desperation.toml", "hardened.toml", "key_or_crowbar.toml", "rats_and_novelty.toml", "rats_and_savouring.toml",
    "rats_and_absorption.toml", "rats_and_the_same_way.toml", "under_the_counter.toml",
    "acton_roles.toml", "bob_the_guard.toml", "dead_witness.toml", "felt_and_remembered.toml",
    "flynns_day.toml", "frightening_place.toml", "dead_end.toml", "frog_attack.toml", "gem_trade.toml",
    "groups_enemy.toml", "living_witness.toml", "masked_thief.toml", "mercutio_lives.toml",
    "millers_alley.toml", "mob.toml", "mourning.toml", "ninja_and_pirate.toml",
    "ninja_and_wife.toml", "rats_and_fear.toml", "rats_and_pleasure.toml", "romeo.toml",
    "scruples.toml", "simon_and_naomi.toml", "slander.toml", "spheres.toml", "taken_back.toml",
    "three_frights.toml", "tie_gives_role.toml", "trader.toml", "trusted_teller.toml",
    "two_smiths.toml", "verona.toml", "wrong_plan.toml",
    "old_murder.toml", "shrine_keeper.toml", "stolen_saw.toml", "thought_bubbles.toml", "full_pack.toml", "sleeper_attacked.toml",
    "murder_kills.toml", "despawn_the_dead.toml", "invented_theft.toml",
    "healer.toml", "guard_and_key.toml", "rain.toml", "saturday_market.toml",
    "follower.toml", "sword_delivered.toml", "fallen_bridge.toml", "burnt_inn.toml",
    "smith_turns_baker.toml", "familiar_hammer.toml", "gem_colours.toml", "shop_at_night.toml",
    "follower_tells.toml", "self_defence.toml", "dead_spoken_of_as_living.toml"
];
