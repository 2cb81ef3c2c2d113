//! A failed or interrupted write never damages a file.

use crate::{COMMAND, Folder, RUNAWAY, signal, wait_until};
use std::fs;
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};

fn with_old_file() -> Folder {
    let folder = Folder::new();
    folder.write("out.csv", "precious");
    folder
}

#[test]
fn a_failed_run_leaves_the_old_file() {
    let folder = with_old_file();
    folder.write("runaway.json", RUNAWAY);
    folder.fail("run runaway.json --steps 100 --every 1 --out out.csv", "body");
    assert_eq!((folder.read("out.csv"), folder.file_count()), (b"precious".into(), 2));
}

#[test]
fn an_interrupted_run_leaves_the_old_file_and_no_draft() {
    for name in ["INT", "TERM"] {
        let folder = with_old_file();
        let mut child = folder.start("run classic --steps 1e9 --every 100 --out out.csv");
        let began = wait_until(|| folder.file_count() == 2);
        signal(&child, name);
        assert!(began && !child.wait().unwrap().success());
        assert_eq!((folder.read("out.csv"), folder.file_count()), (b"precious".into(), 1));
    }
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_file() {
    let folder = with_old_file();
    let script = "ulimit -f 1; exec \"$0\" run classic --out out.csv";
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, COMMAND]).current_dir(folder.path("")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write out.csv"));
    assert_eq!((folder.read("out.csv"), folder.file_count()), (b"precious".into(), 1));
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    let folder = with_old_file();
    fs::set_permissions(folder.path("out.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("out.csv", folder.path("link.csv")).unwrap();
    folder.run("run classic --out link.csv");
    assert_eq!(folder.read("out.csv"), folder.run("run classic").into_bytes());
    assert_eq!(fs::metadata(folder.path("out.csv")).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(folder.path("link.csv").is_symlink());
}

#[test]
fn a_bad_path_is_found_before_the_work() {
    Folder::new()
        .fail("run classic --steps 1e9 --out missing/out.csv", "cannot write missing/out.csv");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let mut child = folder.start("run classic --steps 1e9 --every 1");
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
