//! The calls that are made by name.

use super::*;

fn call(world: TfWorld, name: &CStr, arguments: &str) -> Result<String, (TfStatus, String)> {
    match unsafe {
        tf_call(world, name.as_ptr(), CString::new(arguments).expect("no NUL").as_ptr())
    } {
        TfStatus::Ok => {
            Ok(unsafe { CStr::from_ptr(tf_last_answer()) }.to_string_lossy().into_owned())
        }
        status => Err((status, last_error())),
    }
}

#[test]
fn handles_are_the_same_by_name_as_by_the_other_calls() {
    let (world, tam, inn) = village();
    assert_eq!(call(world, c"find_npc", r#"["tam"]"#), Ok(tam.0.to_string()));
    assert_eq!(call(world, c"move_to", &format!("[{}, {}]", tam.0, inn.0)), Ok("null".to_owned()));
    assert_eq!(get!(tf_npc(world, tam), size).place, inn);
}

#[test]
fn each_mistake_has_the_status_that_it_has_in_the_other_calls() {
    let (world, tam, _) = village();
    assert_eq!(tf_despawn(world, tam), TfStatus::Ok);
    let status = |name, arguments: &str| call(world, name, arguments).unwrap_err().0;
    assert_eq!(status(c"explain", &format!("[{}]", tam.0)), TfStatus::Stale);
    assert_eq!(status(c"explain", r#"["tam"]"#), TfStatus::NotFound);
    assert_eq!(status(c"verify", r#"["no such file"]"#), TfStatus::Io);
    for not_an_array in ["", "{}", "[1,", &"[".repeat(100_000)] {
        assert_eq!(status(c"explain", not_an_array), TfStatus::Invalid);
    }
}
