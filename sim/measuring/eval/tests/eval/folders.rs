use std::fs;
use std::path::Path;

use sparring_eval::Error;
use sparring_eval::output::{Contents, Folder};

/// Each file of a small run, and how it begins.
const FILES: [(&str, &str); 3] = [
    ("run.json", r#"{"format":1,"version":"0.1.0","rules_version":1,"name":"#),
    ("summary.csv", "bot,metric,value,low,high,n\n"),
    ("timing/run.json", r#"{"format":1,"wall_seconds":"#),
];

fn open(path: &Path) -> Result<Folder, Error> {
    Folder::open(path, Contents::Run, &[])
}

fn staged(path: &Path, text: &str) -> Folder {
    let folder = open(path).unwrap();
    for (name, opening) in FILES {
        folder.write(name, format!("{opening}{text}").as_bytes()).unwrap();
    }
    folder
}

#[track_caller]
fn assert_holds(path: &Path, text: &str) {
    for (name, opening) in FILES {
        assert_eq!(fs::read_to_string(path.join(name)).unwrap(), format!("{opening}{text}"));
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
    assert!(matches!(open(out.path()), Err(Error::Input(why)) if why.contains("another")));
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
    drop(open(out.path()).unwrap());
    assert_holds(out.path(), "second");
}

#[test]
fn what_comes_in_the_way_during_a_run_is_kept_and_so_is_the_earlier_run() {
    let obstacles: [fn(&Path) -> std::io::Result<()>; 2] =
        [|path| fs::create_dir(path), |path| fs::write(path, "mine")];
    for (obstacle, cause) in obstacles.into_iter().zip(["is in the way", "would be lost"]) {
        let out = tempfile::tempdir().unwrap();
        staged(out.path(), "first").commit().unwrap();
        let second = staged(out.path(), "second");
        second.write("moves.csv", b"bot,fighter,move,uses,hits,damage,kills").unwrap();
        obstacle(&out.path().join("moves.csv")).unwrap();
        assert!(second.commit().unwrap_err().to_string().contains(cause));
        assert_holds(out.path(), "first");
    }
}
