//! A simulation with its clock and its camera, and what each key does to them.

use crate::TICK;
use crate::failure::Outcome;
use ratatui::crossterm::event::KeyCode;
use starwheel::render::{Picture, Renderer, Screen};
use starwheel::{AnySimulation, View, with_simulation};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

pub const SPEEDS: RangeInclusive<f64> = 1e-3..=1e6;
/// The seconds of stepping in one frame. A scene that needs more slows down instead.
const BUDGET: f64 = 0.05;
/// What one key press does: a factor of width, a share of the screen, and an angle in radians.
const ZOOM: f64 = 1.25;
const PAN: f64 = 0.1;
const TURN: f64 = 0.15;

pub struct Player {
    simulation: AnySimulation,
    renderer: Renderer,
    /// Of the last picture.
    screen: Screen,
    speed: f64,
    /// The steps that fit the budget, as last measured.
    most_steps: u32,
    pub paused: bool,
}

impl Player {
    pub fn new(simulation: AnySimulation, speed: f64) -> Self {
        let (renderer, screen) = (Renderer::new(), Screen::new(1, 1));
        Self { simulation, renderer, screen, speed, most_steps: 1, paused: false }
    }

    /// Lets `elapsed` of the viewer's time pass.
    pub fn play(&mut self, elapsed: Duration) -> Outcome {
        if self.paused {
            return Ok(());
        }
        let began = Instant::now();
        let steps = with_simulation!(&mut self.simulation, sim => {
            let rate = self.speed * sim.view().time_scale.unwrap_or(sim.dt() / TICK);
            sim.advance(rate * elapsed.as_secs_f64(), self.most_steps)?
        });
        if steps > 0 {
            let fit = f64::from(steps) * BUDGET / began.elapsed().as_secs_f64();
            self.most_steps = (fit as u32).clamp(1, 1_000_000);
        }
        Ok(())
    }

    pub fn draw(&mut self, screen: Screen) -> Outcome<Picture<'_>> {
        self.screen = screen;
        Ok(self.renderer.draw_any(&self.simulation, screen)?)
    }

    pub fn status(&self) -> String {
        let (count, time) = with_simulation!(&self.simulation, sim => (sim.count(), sim.time()));
        let is_plain = time == 0.0 || (0.01..1e6).contains(&time.abs());
        let time = if is_plain { format!("{time:.2}") } else { format!("{time:.3e}") };
        let pace = match self.speed {
            _ if self.paused => "  paused".into(),
            1.0 => String::new(),
            speed => format!("  ×{speed}"),
        };
        format!("{count} {}  t={time}{pace}", if count == 1 { "body" } else { "bodies" })
    }

    pub fn press(&mut self, key: KeyCode) -> Outcome {
        match key {
            KeyCode::Char(' ' | 'p') => self.paused ^= true,
            KeyCode::Char('.') => {
                self.paused = true;
                with_simulation!(&mut self.simulation, sim => sim.step())?;
            }
            KeyCode::Char('>') => self.change_speed(2.0),
            KeyCode::Char('<') => self.change_speed(0.5),
            KeyCode::Char('+' | '=') => self.zoom(1.0 / ZOOM),
            KeyCode::Char('-' | '_') => self.zoom(ZOOM),
            KeyCode::Left => self.shift(-1.0, 0.0),
            KeyCode::Right => self.shift(1.0, 0.0),
            KeyCode::Up => self.shift(0.0, -1.0),
            KeyCode::Down => self.shift(0.0, 1.0),
            KeyCode::Char('0') => self.renderer = Renderer::new(),
            _ => {}
        }
        Ok(())
    }

    fn change_speed(&mut self, factor: f64) {
        self.speed =
            Some(self.speed * factor).filter(|speed| SPEEDS.contains(speed)).unwrap_or(self.speed);
    }

    fn zoom(&mut self, factor: f64) {
        let view = self.renderer.view().clone();
        let width = view.width.or_else(|| self.renderer.camera()?.view().width);
        self.look(view.width(width.map(|width| width * factor)));
    }

    /// Pans in 2D and orbits in 3D.
    fn shift(&mut self, right: f64, down: f64) {
        let Some(camera) = self.renderer.camera() else { return };
        let (view, seen) = (self.renderer.view().clone(), camera.view());
        self.look(match &self.simulation {
            AnySimulation::Two(_) => {
                let center = view.center.or(seen.center).unwrap_or_default();
                let to = camera.to_screen(center)
                    + starwheel::dvec2(right, down) * PAN * f64::from(self.screen.height);
                view.center(camera.to_world(to.x, to.y))
            }
            AnySimulation::Three(sim) => {
                let azimuth =
                    view.azimuth.or(sim.view().azimuth).or(seen.azimuth).unwrap_or_default();
                let elevation = view.elevation.or(seen.elevation).unwrap_or_default();
                view.azimuth(azimuth + TURN * right)
                    .elevation((elevation - TURN * down).clamp(-1.57, 1.57))
            }
        });
    }

    /// A view past the limit on numbers is refused, and the camera then stays where it is.
    fn look(&mut self, view: View) {
        let _ = self.renderer.set_view(view);
    }
}
