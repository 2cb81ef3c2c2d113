//! The command in a pseudo-terminal, whose screen a terminal emulator keeps.

use crate::{COMMAND, signal, wait_until};
use pty_process::Size;
use pty_process::blocking::{Command, Pty, open};
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::sync::{Arc, Mutex};
use vt100::{Color, Screen};

const BALL: &str = r##"{ "view": { "center": [0, 0], "width": 20, "background": "#000" },
    "bodies": [{ "radius": 2, "color": "#f00" }] }"##;

struct Terminal {
    pty: Arc<Pty>,
    child: Child,
    emulator: Arc<Mutex<vt100::Parser>>,
    _folder: tempfile::TempDir,
}

impl Terminal {
    /// Runs the command with `arguments` on 80 × 24 cells, beside a file `scene.json`.
    fn run(arguments: &str, scene: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.json"), scene).unwrap();
        let (pty, follower) = open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let command = Command::new(COMMAND).args(arguments.split(' ')).current_dir(&folder);
        let command = command.env("TERM", "xterm-256color").env("COLORTERM", "truecolor");
        let child = command.env_remove("NO_COLOR").spawn(follower).unwrap();
        let (pty, emulator) = (Arc::new(pty), Arc::new(Mutex::new(vt100::Parser::new(24, 80, 0))));
        let (source, sink) = (pty.clone(), emulator.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(len @ 1..) = (&*source).read(&mut bytes) {
                sink.lock().unwrap().process(&bytes[..len]);
            }
        });
        Self { pty, child, emulator, _folder: folder }
    }

    fn look<T>(&self, read: impl Fn(&Screen) -> T) -> T {
        read(self.emulator.lock().unwrap().screen())
    }

    #[track_caller]
    fn await_screen(&self, holds: impl Fn(&Screen) -> bool) {
        assert!(
            wait_until(|| self.look(&holds)),
            "the screen shows:\n{}",
            self.look(Screen::contents)
        );
    }

    #[track_caller]
    fn await_text(&self, text: &str) {
        self.await_screen(|screen| screen.contents().contains(text));
    }

    fn press(&self, keys: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
    }

    fn is_raw(&self) -> bool {
        let input = self.pty.as_fd().try_clone_to_owned().unwrap();
        let settings = std::process::Command::new("stty").arg("-a").stdin(input).output().unwrap();
        String::from_utf8_lossy(&settings.stdout).contains("-icanon")
    }

    /// Waits for the end, and requires that the terminal is as it was found.
    #[track_caller]
    fn await_restored(&mut self) -> ExitStatus {
        assert!(wait_until(|| self.child.try_wait().unwrap().is_some()), "it is still running");
        self.await_screen(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        assert!(!self.is_raw());
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// How many cells of a row have a red upper half.
fn red_cells(screen: &Screen, row: u16) -> usize {
    let cells = (0..screen.size().1).filter_map(|column| screen.cell(row, column));
    cells.filter(|cell| matches!(cell.fgcolor(), Color::Rgb(128.., 0..64, 0..64))).count()
}

fn clock(screen: &Screen) -> Option<f64> {
    screen.contents().split("t=").nth(1)?.split(' ').next()?.parse().ok()
}

#[test]
fn watch_shows_the_galaxy_turning_in_colour_until_q() {
    let mut terminal = Terminal::run("watch galaxy --count 5000", "");
    terminal.await_screen(|screen| screen.alternate_screen() && clock(screen) > Some(0.1));
    let brightness = |row, column| {
        terminal.look(|screen| match screen.cell(row, column).unwrap().fgcolor() {
            Color::Rgb(red, ..) => red,
            other => panic!("{other:?} is not a full colour"),
        })
    };
    assert!(brightness(11, 40) > 180 && brightness(0, 0) < 40, "a bright bulge in a dark sky");
    assert!(terminal.is_raw());
    terminal.press("q");
    assert!(terminal.await_restored().success());
}

#[test]
fn watch_pauses_steps_and_resumes() {
    let terminal = Terminal::run("watch scene.json", r#"{ "dt": 1 }"#);
    terminal.await_text("q quit");
    terminal.press(" ");
    terminal.await_text("paused  q quit");
    let stopped = terminal.look(clock).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert_eq!(terminal.look(clock), Some(stopped));
    terminal.press(".");
    terminal.await_screen(|screen| clock(screen) == Some(stopped + 1.0));
    terminal.press(" ");
    terminal.await_screen(|screen| clock(screen) > Some(stopped + 2.0));
}

#[test]
fn watch_zooms_and_follows_a_resize_while_paused() {
    let terminal = Terminal::run("watch scene.json", BALL);
    // The ball spans a fifth of the view.
    terminal.await_screen(|screen| red_cells(screen, 11) == 16);
    terminal.press(" +");
    terminal.await_screen(|screen| red_cells(screen, 11) == 20);
    terminal.emulator.lock().unwrap().screen_mut().set_size(40, 120);
    terminal.pty.resize(Size::new(40, 120)).unwrap();
    terminal.await_screen(|screen| {
        red_cells(screen, 19) == 30 && screen.contents_between(39, 0, 39, 120).contains("paused")
    });
}

#[test]
fn watch_survives_a_terminal_of_one_cell() {
    let mut terminal = Terminal::run("watch scene.json", BALL);
    terminal.await_text("q quit");
    terminal.pty.resize(Size::new(1, 1)).unwrap();
    terminal.await_screen(|screen| !screen.contents().contains("q quit"));
    terminal.pty.resize(Size::new(24, 80)).unwrap();
    terminal.await_text("q quit");
    terminal.press("\x03");
    assert!(terminal.await_restored().success());
}

#[test]
fn watch_restores_the_terminal_when_it_is_signalled() {
    for (name, number) in [("HUP", 1), ("INT", 2), ("TERM", 15)] {
        let mut terminal = Terminal::run("watch scene.json", BALL);
        terminal.await_text("q quit");
        signal(&terminal.child, name);
        assert_eq!(terminal.await_restored().signal(), Some(number));
    }
}

#[test]
fn watch_restores_the_terminal_before_it_reports_a_runaway() {
    let mut terminal = Terminal::run("watch scene.json", crate::RUNAWAY);
    assert_eq!(terminal.await_restored().code(), Some(1));
    terminal.await_text("starwheel: ");
}

#[test]
fn long_work_shows_a_progress_bar() {
    Terminal::run("run classic --steps 1e9", "").await_text("/1,000,000,000 steps");
}

#[test]
fn bytes_that_are_not_text_are_kept_off_the_screen() {
    Terminal::run("run classic --format snapshot", "").await_text("a snapshot is not text");
}
