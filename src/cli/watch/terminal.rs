//! Takes over the terminal, and gives it back however the program ends.

use crate::failure::{Outcome, refuse};
use crate::signals;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::crossterm::{cursor, execute, style, terminal};
use std::io::{self, IsTerminal, StdoutLock};
use std::sync::mpsc::{self, Receiver};

/// The terminal in raw mode, on its alternate screen, until this is dropped.
pub struct Session {
    pub terminal: DefaultTerminal,
    /// Keys and resizes, but for the keys that quit.
    pub events: Receiver<Event>,
}

impl Session {
    pub fn start() -> Outcome<Self> {
        if !io::stdout().is_terminal() {
            return refuse("watch needs a terminal; use run for numbers, or render for a picture");
        }
        signals::before_dying(restore)?;
        // This also installs a panic hook that leaves raw mode before the message is printed.
        let terminal = ratatui::try_init().inspect_err(|_| drop(restore()))?;
        Ok(Self { terminal, events: listen() })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        drop(restore());
    }
}

/// Hold the returned lock, and no other thread can draw on the restored screen.
fn restore() -> StdoutLock<'static> {
    let mut out = io::stdout().lock();
    // After a hang-up there is no terminal left to restore, or to complain to.
    let _ = terminal::disable_raw_mode();
    let _ = execute!(out, style::ResetColor, terminal::LeaveAlternateScreen, cursor::Show);
    out
}

/// Reads the keyboard on a thread of its own, so that quitting never waits for a long step.
fn listen() -> Receiver<Event> {
    let (sender, events) = mpsc::channel();
    std::thread::spawn(move || {
        while let Ok(event) = event::read() {
            if event.as_key_press_event().is_some_and(quits) {
                let _held = restore();
                std::process::exit(0);
            }
            let _ = sender.send(event);
        }
    });
    events
}

fn quits(key: KeyEvent) -> bool {
    let control = key.modifiers.contains(KeyModifiers::CONTROL);
    matches!(key.code, KeyCode::Char('q' | 'Q') | KeyCode::Esc)
        || (control && matches!(key.code, KeyCode::Char('c' | 'd')))
}
