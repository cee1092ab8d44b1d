//! A character in a page.

use townsfolk::{BriefDef, Candour, Section};

use crate::{assert_has, deed, named, village};

#[test]
fn a_brief_says_who_they_are_and_keeps_its_most_important_lines() {
    let world = village(1);
    let [tam, brynn, rolf] = named(&world, ["tam", "brynn", "rolf"]);
    let def = BriefDef::default().to(brynn).about(rolf);
    let (whole, short) = (world.brief(tam, def).unwrap(), world.brief(tam, def.lines(3)).unwrap());
    assert_has(
        &world.say_brief(&whole),
        &[
            "Who I am\n- My name is Tam Ashdown.",
            "that of smith",
            "52 years old",
            "You are my daughter.",
        ],
    );
    assert_eq!(
        Vec::from_iter(short.iter().map(|it| it.section)),
        [Section::Character, Section::Listener, Section::Topic]
    );
    assert!(
        whole.len() > 6 && whole.is_sorted_by(|a, b| (a.section, b.rank) <= (b.section, a.rank))
    );
}

#[test]
fn secrets_and_lies_are_left_out_unless_asked_for_and_are_then_marked() {
    let mut world = village(1);
    let [brynn, odile, edric] = named(&world, ["brynn", "odile", "edric"]);
    let theft = deed(&mut world, "theft", [brynn, odile], &[brynn]);
    world.frame(brynn, theft, edric).unwrap();
    let of_theft = |def: BriefDef| {
        let lines = world.brief(brynn, def.about(theft)).unwrap().into_iter();
        Vec::from_iter(lines.filter_map(|line| {
            Some((line.candour, line.said.iter().find(|it| it.event == Some(theft))?.who?))
        }))
    };
    assert_eq!(of_theft(BriefDef::default()), []);
    let frank = of_theft(BriefDef::default().with_secrets());
    assert!(
        frank.contains(&(Candour::Secret, brynn)) && frank.contains(&(Candour::Lie, edric)),
        "{frank:?}"
    );
    assert!(frank.iter().all(|it| it.0 != Candour::Open));
    assert_has(
        &world.say_brief(&world.brief(brynn, BriefDef::default().with_secrets()).unwrap()),
        &["(A secret", "(A lie"],
    );
}
