//! The ways in which a command can end early.

use std::io::{self, Write};
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Failure>;

pub enum Failure {
    /// Whoever reads the output has had enough, as `head` does. That is no fault.
    ClosedPipe,
    Message(String),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Message(error.to_string())
    }
}

/// A failure with this message.
pub fn refuse<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Failure::Message(message.into()))
}

impl Failure {
    /// Tells the user, and gives the status to exit with.
    pub fn report(self) -> ExitCode {
        let Self::Message(message) = self else { return ExitCode::SUCCESS };
        let _ = writeln!(io::stderr(), "starwheel: {}", printable(&message));
        ExitCode::FAILURE
    }
}

/// Tells the user of something that does not stop the command.
pub fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "starwheel: warning: {}", printable(message));
}

/// Messages quote files, whose text must not reach the terminal as commands.
pub fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
