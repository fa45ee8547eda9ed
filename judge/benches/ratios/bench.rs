//! A scratch folder to run commands in, a stopwatch, and the tally of missed goals.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use serde_json::Value;

const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

pub enum Goal {
    AtMost(f64),
    AtLeast(f64),
    /// The figure is only reported.
    None,
}

pub struct Bench {
    folder: tempfile::TempDir,
    missed: usize,
    unmeasured: usize,
}

impl Bench {
    pub fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            missed: 0,
            unmeasured: 0,
        }
    }

    /// `stress` would take an earlier section's tests for the samples of its own problem.
    pub fn empty_folder(&mut self) {
        self.folder = tempfile::tempdir().unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// `line` is split as a shell would. The project's own binaries come first in PATH.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let own = Path::new(JUDGE).parent().unwrap().display();
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .current_dir(self.folder.path())
            .env("PATH", format!("{own}:{}", std::env::var("PATH").unwrap()))
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env("TUMBLE_CACHE", self.path("cache/tumble"))
            // Cargo sets it, and it slows the start of every dynamically linked program.
            .env_remove("LD_LIBRARY_PATH")
            .stdin(Stdio::null());
        command
    }

    /// Returns standard output. Panics on any other exit code, so that failed work is never timed.
    pub fn run(&self, line: &str, code: i32) -> String {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert_eq!(output.status.code(), Some(code), "{line}\n{stdout}{stderr}");
        stdout.into_owned()
    }

    pub fn json(&self, line: &str, code: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), code)).unwrap()
    }

    /// Returns each command's median time in seconds. The commands take turns, so that noise
    /// affects them equally.
    pub fn median_times<const N: usize>(&self, rounds: usize, lines: [&str; N]) -> [f64; N] {
        let round = || lines.map(|line| seconds(|| self.run(line, 0)));
        round();
        let times: Vec<[f64; N]> = (0..rounds).map(|_| round()).collect();
        std::array::from_fn(|at| median(times.iter().map(|round| round[at]).collect()))
    }

    pub fn ratio(&mut self, what: &str, over: f64, under: f64, goal: Goal) {
        let detail = format!("{:.1} ms / {:.1} ms", over * 1e3, under * 1e3);
        self.figure(what, over / under, &format!("×  {detail}"), goal);
    }

    pub fn figure(&mut self, what: &str, value: f64, unit: &str, goal: Goal) {
        let (wanted, is_met) = match goal {
            Goal::AtMost(most) => (format!("at most {most}"), value <= most),
            Goal::AtLeast(least) => (format!("at least {least}"), value >= least),
            Goal::None => (String::new(), true),
        };
        self.missed += usize::from(!is_met);
        let mark = if is_met { "" } else { "  MISSED" };
        println!("  {what:<58} {value:>10.2} {unit:<28} {wanted}{mark}");
    }

    pub fn cannot_measure(&mut self, what: &str, reason: &str) {
        self.unmeasured += 1;
        println!("  {what}: not measured: {reason}");
    }

    pub fn conclude(self) -> ExitCode {
        println!("{} missed, {} not measured", self.missed, self.unmeasured);
        ExitCode::from(u8::from(self.missed + self.unmeasured > 0))
    }
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap())
        .unwrap()
        .into_owned()
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
