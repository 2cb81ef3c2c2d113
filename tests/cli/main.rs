//! The `starwheel` command, run as a user runs it.

#![cfg(all(unix, feature = "cli"))]

mod films;
mod output;
mod released;
mod run;
mod tables;
mod terminal;

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const COMMAND: &str = env!("CARGO_BIN_EXE_starwheel");

/// A spring far too stiff for its `dt`.
const RUNAWAY: &str = r#"{ "dt": 1, "bodies": [{}, { "position": [2, 0] }],
    "forces": [{ "type": "spring", "a": 0, "b": 1, "length": 1, "stiffness": 1e6 }] }"#;

/// An empty folder to run the command in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        std::fs::read_dir(&self.0).unwrap().count()
    }

    fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(COMMAND);
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// The output of a command that must succeed in silence.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let output = self.start(arguments).wait_with_output().unwrap();
        assert_eq!(
            (String::from_utf8_lossy(&output.stderr).as_ref(), output.status.code()),
            ("", Some(0))
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Requires that a command fails, and that its message has these `words`.
    #[track_caller]
    fn fail(&self, arguments: &str, words: &str) {
        let output = self.start(arguments).wait_with_output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && message.contains(words),
            "{arguments}: {message}"
        );
    }
}

/// Whether `holds` comes true within a generous time.
fn wait_until(mut holds: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(30);
    while Instant::now() < deadline {
        if holds() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    false
}

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
