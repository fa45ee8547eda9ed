//! Writes the progress line, notes and warnings to standard error.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use tumble_base::mutex::lock;
use tumble_base::text::{clip, escape};
use tumble_engine::event::Event;

use super::layout::{NOTABLE, available_width, paint};

const TICK: Duration = Duration::from_millis(100);
const BETWEEN_LOG_LINES: Duration = Duration::from_secs(5);

pub struct Progress {
    /// The progress line, which exists only if standard error is a terminal.
    line: Option<ProgressBar>,
    logged_at: Mutex<Instant>,
}

impl Progress {
    pub fn start() -> Self {
        let line = std::io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{spinner} {msg}");
            let line = ProgressBar::new_spinner().with_style(style.expect("a fixed template"));
            line.enable_steady_tick(TICK);
            line
        });
        let logged_at = Instant::now().into();
        Self { line, logged_at }
    }

    /// Prints notes and warnings, but shows no progress line.
    pub fn quiet() -> Self {
        let (line, logged_at) = (None, Instant::now().into());
        Self { line, logged_at }
    }

    /// Shows progress, notes and warnings. Events that carry results are left to the caller.
    pub fn on(&self, event: Event) {
        match (event, &self.line) {
            // The margin keeps an echoed ^C from wrapping the line, which could then not be erased.
            (Event::Progress(status), Some(line)) => {
                line.set_message(clip(&escape(status()), available_width() - 4))
            }
            (Event::Note(note), _) => self.note(note),
            (Event::Warning(warning), _) => self.say(&paint(NOTABLE, "warning:"), warning),
            _ => {}
        }
    }

    /// Like [`Self::on`], but if there is no progress line, as in a log, prints the progress every
    /// few seconds.
    pub fn on_long_job(&self, event: Event) {
        let (Event::Progress(status), None) = (&event, &self.line) else {
            return self.on(event);
        };
        let mut logged_at = lock(&self.logged_at);
        if logged_at.elapsed() >= BETWEEN_LOG_LINES {
            *logged_at = Instant::now();
            self.say("progress:", &status());
        }
    }

    pub fn note(&self, text: &str) {
        self.say("note:", text);
    }

    fn say(&self, label: &str, text: &str) {
        let text = text.split('\n').map(escape).collect::<Vec<_>>().join("\n");
        let _ = self.suspend(|| writeln!(anstream::stderr(), "{label} {text}"));
    }

    /// Hides the progress line while something else is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.line {
            Some(line) => line.suspend(print),
            None => print(),
        }
    }

    pub fn finish(&self) {
        self.line.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.finish();
    }
}
