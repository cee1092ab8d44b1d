//! A scripted run, through the same loop that a player types into.

use super::play;

/// The reply to each line of `script`, unwrapped.
fn replies(script: &[u8]) -> Vec<String> {
    let mut out = Vec::new();
    play(script, &mut out).expect("the game never fails");
    String::from_utf8_lossy(&out)
        .split("\n\n> ")
        .skip(1)
        .map(|reply| reply.replace("\n  ", " "))
        .collect()
}

#[test]
fn a_thief_lies_gives_sleeps_and_finds_that_word_has_got_round() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("My Save").display().to_string();
    let script = [
        ("ask barnaby about me", "Barnaby Quill: \""),
        ("steal ale", "You steal ale from Barnaby Quill. You are seen by"),
        ("word", "blaming you:"),
        ("go to the store", "You carry ale."),
        ("lie to odile about garth", "was the thief. They believe you."),
        ("ask odile about theft", "Garth"),
        ("give ale to odile", "You give ale to Odile Penny."),
        (&format!("save {file}"), "Saved"),
        ("sleep a month", "Day 36, 08:00"),
        ("word", "blaming you:"),
        (&format!("load {file}"), "Day 6, 19:"),
        ("confess to odile", "You own up to Odile Penny."),
        ("ask odile about theft", "If the stranger is to be believed, they stole"),
        ("quit", "Farewell."),
    ];
    let replies = replies(script.map(|(line, _)| line).join("\n").as_bytes());
    assert_eq!(replies.len(), script.len());
    for ((line, expected), reply) in script.iter().zip(&replies) {
        assert!(reply.to_lowercase().contains(&expected.to_lowercase()), "{line}: {reply}");
    }
    let ill = |reply: &str| reply.strip_suffix(" ill.")?.rsplit(' ').next()?.parse::<u32>().ok();
    assert!(
        ill(&replies[9]).unwrap() > 2 * ill(&replies[2]).unwrap(),
        "{}\n{}",
        replies[2],
        replies[9]
    );
}

#[test]
fn nonsense_is_refused_in_plain_words() {
    let replies = replies(b"dance\ngo moon\nask\ngive ale\nlie to barnaby about tam\nsleep -1\nwait soon\nload nothing\n\xff\n");
    let expected = [
        "cannot `dance`",
        "No place is called `moon`",
        "Which person here? You see",
        "Give what",
        "stolen nothing",
        "How many days",
        "How long?",
        "cannot load nothing",
        "You cannot",
        "Farewell",
    ];
    assert!(
        replies.len() == expected.len()
            && replies.iter().zip(expected).all(|(reply, it)| reply.contains(it)),
        "{replies:#?}"
    );
}
