//! Languages other than English, and the mistakes that a translator makes.

use townsfolk::{Content, Part, SpeechError, Utterance, World, WorldDef};

use crate::{assert_has, named, village};

/// What Tam is said to have done so many times, twice over, in the language of `text`.
fn said_in(text: &str, count: u16) -> String {
    let mut world = village(1);
    world.set_speech(&[text]).expect("a language");
    let ([tam, rolf], song) =
        (named(&world, ["tam", "rolf"]), world.find_concept("song").expect("a song"));
    let said = [tam, rolf].map(|who| {
        let mut part = Part::new(song, world.now());
        (part.doer, part.count) = (Some(who), count);
        Utterance::of_part(&part)
    });
    world.say(&said)
}

fn warnings(text: &str) -> String {
    let content = Content::from_files(
        [("z.ftl", text)]
            .into_iter()
            .chain(Content::village_files().map(|(name, text)| (name, text as &str))),
    );
    content.map_or_else(
        |error| error.to_string(),
        |it| it.warnings().iter().map(|it| format!("{it}\n")).collect(),
    )
}

#[test]
fn turkish_and_georgian_begin_a_sentence_in_their_own_ways() {
    let text = |language, claim| {
        format!("language = {language}\nsentence = {{ $claim }}.\nhappened = {claim}")
    };
    assert_eq!(said_in(&text("tr", "iyi şarkı"), 1), "İyi şarkı.");
    assert_eq!(said_in(&text("ka", "სიმღერა"), 1), "სიმღერა.");
    assert_eq!(said_in(&text("es", "¿una canción?"), 1), "¿Una canción?.");
}

#[test]
fn japanese_has_no_space_between_sentences() {
    let text = "language = ja\nsentence = { $claim }。\nhappened = { $who }が歌った\nname-person-tam = タム\nname-person-rolf = ロルフ";
    assert_eq!(said_in(text, 1), "タムが歌った。ロルフが歌った。");
    assert_eq!(
        said_in(&format!("{text}\nsentence-gap = {{\"/\"}}"), 1),
        "タムが歌った。/ロルフが歌った。"
    );
}

#[test]
fn arabic_has_a_dual_and_can_isolate_a_latin_name() {
    let text = "language = ar\nsentence = { $claim }.\nhappened = غنى { $who } { $count ->\n [two] مرتين\n *[other] { NUMBER($count) } مرات\n}";
    assert_has(&said_in(text, 2), &["غنى Tam Ashdown مرتين."]);
    assert_has(&said_in(text, 3), &[" 3 مرات"]);
    assert_has(&said_in(&format!("{text}\nisolating = yes"), 2), &["\u{2068}Tam Ashdown\u{2069}"]);
}

#[test]
fn a_key_that_fluent_cannot_spell_is_given_as_an_id() {
    let files = [
        ("a.toml", "[concept]\n'épée' = {}\n'盗み' = { is_a = 'event' }"),
        (
            "a.ftl",
            "name-sword = une épée\n    .id = name-concept-épée\nstealing = { object } was taken\n    .id = happened-盗み",
        ),
    ];
    let content = Content::from_files(Content::village_files().chain(files)).unwrap();
    let world = World::new(&content, WorldDef::seeded(1)).unwrap();
    let mut part = Part::new(world.find_concept("盗み").unwrap(), world.now());
    part.object = world.find_concept("épée");
    assert_eq!(
        (world.say_part(&part).as_str(), content.warnings().len()),
        ("Une épée was taken.", 0)
    );
}

#[test]
fn check_warns_of_all_that_would_print_braces() {
    for (text, expected) in [
        (
            "a = { b.colur }\nb = x\n    .colour = red",
            "no attribute `colur`; did you mean `colour`?",
        ),
        ("a = { $who-gendr }", "no variable `who-gendr`; did you mean `who-gender`?"),
        ("a = { NUMBER($cont) }", "no variable `cont`"),
        ("a = { DATE($count) }", "no function `DATE`"),
        ("a = { b }\nb = { a }", "`a` leads back to itself"),
        ("when = { where-and-when }", "`when` leads back to itself"),
        ("a = { b }\nb =\n    .c = d", "`b` has only attributes"),
        ("language = español", "`español` is not a language's code"),
        ("language = spanish", "`spanish` is not a language's code"),
    ] {
        assert_has(&warnings(text), &["z.ftl:", expected]);
    }
    assert_eq!(
        warnings(
            "name-place-inn = x\n    .case = y\na = { $place-case } { who-were } { NUMBER($count) }"
        ),
        ""
    );
}

#[test]
fn set_speech_refuses_what_content_would() {
    let mut world = village(1);
    let deep = format!("sentence = {}x{}", "{".repeat(100_000), "}".repeat(100_000));
    for (text, expected) in
        [(&*deep, "at most 64 deep"), ("sentence = x\nlanguage = ???", "line 2")]
    {
        let error = world.set_speech(&[text]).unwrap_err();
        assert!(
            matches!(error, SpeechError::Syntax { .. }) && error.to_string().contains(expected),
            "{error}"
        );
    }
}

/// The names of the messages in `text`.
fn messages(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter(|line| line.starts_with(char::is_alphabetic))
        .filter_map(|line| Some(line.split_once('=')?.0.trim()))
}

#[test]
fn the_spanish_pack_has_words_for_every_statement_that_english_has() {
    let pack = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../packs/spanish");
    let spanish = String::from_iter(
        std::fs::read_dir(pack)
            .unwrap()
            .map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap() + "\n"),
    );
    let village =
        Content::village_files().filter(|(name, _)| name.ends_with(".ftl")).map(|(_, text)| text);
    let english = String::from_iter([townsfolk_speech::ENGLISH].into_iter().chain(village));
    // A piece is used by other messages, and each language has its own. Thoughts have a plainer message to fall back on.
    let is_statement =
        |name: &&str| !english.contains(&format!("{{ {name} }}")) && !name.starts_with("thought-");
    let missing = Vec::from_iter(
        messages(&english)
            .filter(is_statement)
            .filter(|name| messages(&spanish).all(|it| it != *name)),
    );
    assert_eq!(missing, [""; 0]);
}
