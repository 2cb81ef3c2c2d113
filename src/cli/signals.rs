//! Tidying up when the process is told to stop.

/// Calls `tidy` on an interrupt, a hang-up or a request to end, and then dies of that signal while
/// still holding what `tidy` returned. It runs on its own thread, so a long step cannot delay it.
#[cfg(unix)]
pub fn before_dying<T>(tidy: impl FnOnce() -> T + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ])?;
    std::thread::spawn(move || {
        // Once caught, the signal for a file too large becomes an ordinary failure to write.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _held = tidy();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

/// Without signals, an interrupt can leave a draft behind, but never a damaged file.
#[cfg(not(unix))]
pub fn before_dying<T>(_tidy: impl FnOnce() -> T + Send + 'static) -> std::io::Result<()> {
    Ok(())
}
