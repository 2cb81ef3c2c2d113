//! `starwheel watch`: a scene, live in the terminal.

mod cells;
mod player;
mod terminal;

use crate::failure::{Outcome, printable, refuse};
use crate::source::Source;
use cells::Palette;
use player::Player;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::{DefaultTerminal, Frame};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};
use terminal::Session;

/// A frame repaints most cells, and terminals fall behind at much more than this rate.
const FRAME: Duration = Duration::from_millis(40);
const KEYS: [&str; 7] =
    ["q quit", "space pause", "+/- zoom", "arrows move", "</> speed", ". step", "0 reset"];

#[derive(clap::Args)]
pub struct Watch {
    /// How many times as fast as the scene asks
    #[arg(long, value_name = "FACTOR", allow_hyphen_values = true, default_value_t = 1.0)]
    speed: f64,
    #[command(flatten)]
    source: Source,
}

impl Watch {
    pub fn execute(&self) -> Outcome {
        if !player::SPEEDS.contains(&self.speed) {
            return refuse("--speed must be from 0.001 to 1000000");
        }
        let mut player = Player::new(self.source.open()?, self.speed);
        let (name, palette) = (printable(&self.source.name()), Palette::from_environment());
        let mut session = Session::start()?;
        let mut last = Instant::now();
        loop {
            let now = Instant::now();
            player.play(now - std::mem::replace(&mut last, now))?;
            show(&mut session.terminal, &mut player, &name, palette)?;

            // While paused, nothing changes until a key or a resize.
            let wait =
                if player.paused { Duration::MAX } else { FRAME.saturating_sub(now.elapsed()) };
            let first = match session.events.recv_timeout(wait) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                event => event.ok(),
            };
            if player.paused {
                last = Instant::now();
            }
            for event in first.into_iter().chain(session.events.try_iter()) {
                event.as_key_press_event().map_or(Ok(()), |key| player.press(key.code))?;
            }
        }
    }
}

fn show(
    terminal: &mut DefaultTerminal,
    player: &mut Player,
    name: &str,
    palette: Palette,
) -> Outcome {
    let mut outcome = Ok(());
    terminal.draw(|frame| outcome = compose(frame, player, name, palette))?;
    outcome
}

fn compose(frame: &mut Frame, player: &mut Player, name: &str, palette: Palette) -> Outcome {
    let [sky, strip] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(frame.area());
    let mut line = Line::from(format!(" {name}  {}", player.status()));
    for key in KEYS {
        if line.width() + 2 + key.len() > strip.width.into() {
            break;
        }
        line.push_span(format!("  {key}").dim());
    }
    frame.render_widget(line, strip);
    cells::paint(&player.draw(cells::screen(sky))?, palette, sky, frame.buffer_mut());
    Ok(())
}
