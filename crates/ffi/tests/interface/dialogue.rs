//! The calls that a dialogue tool uses.

use super::*;

/// The text that `call` writes.
fn written(call: impl Fn(*mut c_char, u32, *mut u32) -> TfStatus) -> String {
    let (mut buffer, mut length) = ([0; 4_096], 0);
    assert_eq!(call(buffer.as_mut_ptr(), 4_096, &mut length), TfStatus::Ok, "{}", last_error());
    unsafe { CStr::from_ptr(buffer.as_ptr()) }.to_string_lossy().into_owned()
}

#[test]
fn a_father_replies_to_his_daughter_is_briefed_and_lends_to_her() {
    let (world, tam, _) = village();
    let (brynn, none) = (find(world, TfSort::Person, c"brynn"), TfEntity(0));
    let reply = |listener, question: TfQuestion, subject| {
        written(|to, room, length| unsafe {
            tf_reply(world, tam, listener, question as u32, subject, 0, to, room, length)
        })
    };
    assert!(reply(none, TfQuestion::Why, brynn).starts_with("Brynn is my daughter."));
    assert!(reply(brynn, TfQuestion::About, brynn).to_lowercase().contains("you"));
    let brief = written(|to, room, length| unsafe {
        tf_brief(world, tam, brynn, none, 2, false, to, room, length)
    });
    assert!(brief.lines().count() == 4 && brief.contains("You are my daughter."), "{brief}");

    let coins = TfValue::from(townsfolk::Value::Number(2.0));
    let would_lend = |coins: &TfValue| {
        get!(tf_would_accept(world, brynn, tam, c"borrow".as_ptr(), coins, size(coins), 1))
    };
    assert!(would_lend(&coins));
    assert_eq!(
        unsafe { tf_propose(world, brynn, tam, c"borrow".as_ptr(), &coins, size(&coins), 1) },
        TfStatus::Ok
    );
    assert_eq!(
        unsafe { tf_propose(world, brynn, tam, c"borow".as_ptr(), &coins, size(&coins), 1) },
        TfStatus::NotFound
    );
}
