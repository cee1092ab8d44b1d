//! `ask --by`, its other questions, and `brief`.

use crate::shell::Shell;

#[test]
fn each_question_is_put_by_a_listener_and_every_topic_of_the_menu_can_be_asked() {
    let shell = Shell::new();
    shell.json("bake --days 6.6 --out w");
    let key = |topic: &str| {
        shell.json(&format!("ask w brynn {topic} --by tam"))["statements"][0]["key"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        ["tam", "why:rolf", "seen:tam", "where:2h"].map(key),
        ["person-opinion", "person-opinion", "person-seen", "was-at"]
    );
    assert!(key("greeting").starts_with("greeting"));
    assert!(shell.text("ask w brynn tam --by tam").to_lowercase().contains("you"));
    let menu = shell.json("ask w brynn topics --by kit");
    let topics = menu["topics"].as_array().unwrap();
    assert!(
        topics.len() > 1
            && topics.iter().all(|it| !shell
                .text(&format!("ask w brynn {} --by kit", it["topic"].as_str().unwrap()))
                .contains("know nothing")),
        "{menu}"
    );
    assert!(
        !shell.run("ask w brynn topics").status.success()
            && !shell.run("ask w brynn where:soon").status.success()
    );
}

#[test]
fn a_brief_is_text_and_data_within_its_size() {
    let shell = Shell::new();
    shell.json("bake --days 3 --out w");
    let brief = shell.json("brief w tam --to brynn --about rolf --lines 5");
    assert_eq!(
        (&brief["name"], brief["lines"].as_array().unwrap().len()),
        (&"Tam Ashdown".into(), 5)
    );
    assert_eq!(
        brief["text"].as_str().unwrap(),
        shell.text("brief w tam --to brynn --about rolf --lines 5").trim_end()
    );
    let is_secret = |line: &str| {
        shell.json(line)["lines"].as_array().unwrap().iter().any(|it| it["candour"] == "secret")
    };
    assert!(!is_secret("brief w will") && is_secret("brief w will --secrets"));
}
