use std::fs;
use std::path::Path;

use sparring_eval::Error;
use sparring_eval::output::Folder;

fn staged(path: &Path, text: &str) -> Folder {
    let folder = Folder::open(path).unwrap();
    for name in ["run.json", "summary.csv", "timing/run.json"] {
        folder.write(name, text.as_bytes()).unwrap();
    }
    folder
}

#[track_caller]
fn assert_holds(path: &Path, text: &str) {
    for name in ["run.json", "summary.csv", "timing/run.json"] {
        assert_eq!(fs::read_to_string(path.join(name)).unwrap(), text, "{name}");
    }
}

#[test]
fn a_commit_replaces_our_files_and_leaves_others_alone() {
    let out = tempfile::tempdir().unwrap();
    staged(out.path(), "first").commit().unwrap();
    fs::write(out.path().join("timing/notes.txt"), "mine").unwrap();
    drop(staged(out.path(), "abandoned"));
    assert_holds(out.path(), "first");
    staged(out.path(), "second").commit().unwrap();
    assert_holds(out.path(), "second");
    assert_eq!(fs::read_to_string(out.path().join("timing/notes.txt")).unwrap(), "mine");
}

#[test]
fn a_second_writer_is_refused_while_the_first_is_at_work() {
    let out = tempfile::tempdir().unwrap();
    let first = staged(out.path(), "first");
    assert!(matches!(Folder::open(out.path()), Err(Error::Input(why)) if why.contains("another")));
    first.commit().unwrap();
    assert_holds(out.path(), "first");
}

#[test]
fn a_commit_that_was_cut_short_is_finished_by_the_next_command() {
    let out = tempfile::tempdir().unwrap();
    staged(out.path(), "first").commit().unwrap();
    let second = staged(out.path(), "second");
    fs::rename(second.staging(), out.path().join(".sparring-committed")).unwrap();
    drop(second);
    drop(Folder::open(out.path()).unwrap());
    assert_holds(out.path(), "second");
}

#[test]
fn a_folder_in_the_way_of_a_file_leaves_the_earlier_run_whole() {
    let out = tempfile::tempdir().unwrap();
    staged(out.path(), "first").commit().unwrap();
    fs::create_dir(out.path().join("moves.csv")).unwrap();
    let second = staged(out.path(), "second");
    second.write("moves.csv", b"").unwrap();
    assert!(second.commit().unwrap_err().to_string().contains("moves.csv is in the way"));
    assert_holds(out.path(), "first");
}
