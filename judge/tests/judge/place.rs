//! A folder in which a user runs the judge, with a cache and settings of its own.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::servers::{Process, Redis};

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
const NOBODY: u32 = 65534;

/// Run through its descriptor, since an ordinary user may not be let into the build folder.
static OPEN_JUDGE: LazyLock<File> = LazyLock::new(|| File::open(JUDGE).unwrap());

/// Every C program here kills itself after half a minute, even if stopped; children call `bound`.
const PRELUDE: &str = include_str!("prelude.h");

pub const SUM: &str =
    r#"int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b); }"#;
pub const ECHO: &str = "int main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }";

pub struct Place {
    folder: tempfile::TempDir,
    user: Option<u32>,
    pub tier: &'static str,
    variables: Vec<(&'static str, OsString)>,
    /// Only with `TUMBLE_TEST_QUEUE` set, which sends what the tests judge through a worker.
    queue: OnceLock<(Process, Redis)>,
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Place {
    pub fn new() -> Self {
        Self::with("auto", None)
    }

    pub fn in_tier(tier: &'static str) -> Self {
        Self::with(tier, None)
    }

    fn with(tier: &'static str, user: Option<u32>) -> Self {
        let place = Self {
            folder: tempfile::tempdir().unwrap(),
            user,
            tier,
            variables: Vec::new(),
            queue: OnceLock::new(),
        };
        place.write(".temporary/.keep", "");
        place
    }

    /// A place for each tier, as this user and, if that is root, as an ordinary one too.
    pub fn each_of(tiers: &[&'static str]) -> Vec<Self> {
        let ordinary = rustix::process::geteuid().is_root().then_some(Some(NOBODY));
        let users = [None].into_iter().chain(ordinary);
        users
            .flat_map(|user| tiers.iter().map(move |tier| Self::with(tier, user)))
            .collect()
    }

    pub fn in_real_tiers() -> Vec<Self> {
        Self::each_of(&["namespaces", "landlock"])
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn set(&mut self, variable: &'static str, value: impl Into<OsString>) {
        self.variables.push((variable, value.into()));
    }

    pub fn put_first_in_path(&mut self, folder: &str) {
        let path = format!(
            "{}:{}",
            self.path(folder).display(),
            std::env::var("PATH").unwrap()
        );
        self.set("PATH", path);
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        for own in path
            .ancestors()
            .take_while(|own| own.starts_with(self.folder.path()))
        {
            lchown(own, self.user, self.user).unwrap();
        }
        self
    }

    /// Copied into place by another process: a child that this one forks could otherwise hold the
    /// file open for writing just when it is to be run.
    pub fn write_script(&self, name: &str, text: &str) -> &Self {
        self.write(format!("{name}.text"), text);
        self.tool("/bin/cp", &[&format!("{name}.text"), name]);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn write_c(&self, name: impl AsRef<Path>, body: &str) -> &Self {
        self.write(name, format!("{PRELUDE}{body}\n"))
    }

    pub fn write_test(
        &self,
        name: &str,
        input: impl AsRef<[u8]>,
        answer: impl AsRef<[u8]>,
    ) -> &Self {
        self.write(format!("tests/{name}.in"), input)
            .write(format!("tests/{name}.ans"), answer)
    }

    pub fn configure(&self, text: &str) -> &Self {
        self.write(".config/tumble/config.toml", text)
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries
            .map(|e| e.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Any program, started as the judge would be.
    pub fn start(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env("TUMBLE_CACHE", self.path(".cache"))
            .env("XDG_CONFIG_HOME", self.path(".config"))
            .env("TMPDIR", self.path(".temporary"))
            .env_remove("TUMBLE_CONFIG")
            .env_remove("TUMBLE_QUEUE")
            .env_remove("CLICOLOR_FORCE")
            .envs(self.variables.iter().cloned())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(user) = self.user {
            command
                .uid(user)
                .gid(user)
                .env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        command
    }

    /// Runs a helper that must succeed.
    pub fn tool(&self, program: &str, arguments: &[&str]) -> Ran {
        Ran::of(self.start(program).args(arguments)).exits(0)
    }

    /// `line` is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut words = shlex::split(line).unwrap();
        if self.tier != "auto" {
            words.insert(1, format!("--sandbox={}", self.tier));
        }
        let mut command = self.start(format!("/proc/self/fd/{}", OPEN_JUDGE.as_raw_fd()));
        if std::env::var_os("TUMBLE_TEST_QUEUE").is_some() {
            let (_, redis) = self.queue.get_or_init(|| {
                let (redis, flags) = (
                    Redis::start(&[]),
                    format!("--sandbox {} --languages c -j 1", self.tier),
                );
                (Process::worker(&redis.url(), &flags, &command), redis)
            });
            command.env("TUMBLE_QUEUE", redis.url());
        }
        command.args(words);
        command
    }

    pub fn judge(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    /// The result of `judge run` on the folder `tests`, whose exit code must match its verdict.
    pub fn run(&self, arguments: &str) -> Value {
        let ran = self.judge(&format!("run --json -p tests {arguments}"));
        let submission = ran.json()["submissions"][0].clone();
        let code = match submission["verdict"].as_str() {
            Some("AC") => 0,
            Some("JE") => 3,
            _ => 1,
        };
        ran.exits(code);
        submission
    }

    #[track_caller]
    pub fn expect(&self, verdict: &str, arguments: &str) -> Value {
        let submission = self.run(arguments);
        assert_eq!(
            submission["verdict"], verdict,
            "{self}: {arguments}: {submission:#}"
        );
        submission
    }

    /// The live processes that were started from this place's cache.
    pub fn programs_alive(&self) -> Vec<u32> {
        let cache = self
            .path(".cache")
            .canonicalize()
            .unwrap_or_else(|_| self.path(".cache"));
        let is_ours = |process: &u32| {
            let line = fs::read(format!("/proc/{process}/cmdline")).unwrap_or_default();
            line.starts_with(cache.as_os_str().as_encoded_bytes())
        };
        let names = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| entry.file_name());
        names
            .filter_map(|name| name.to_str()?.parse().ok())
            .filter(is_ours)
            .collect()
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "tier {}, user {:?}", self.tier, self.user)
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(words), "no {words:?} in:\n{all}");
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(!all.contains(words), "{words:?} in:\n{all}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {self:#?}"))
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

#[track_caller]
pub fn assert_mentions(value: &Value, words: &str) {
    let text = value.as_str().unwrap_or_default();
    assert!(text.contains(words), "no {words:?} in {value}");
}

/// A field of each item of a list, as text.
pub fn each(list: &Value, field: &str) -> Vec<String> {
    let items = list.as_array().unwrap().iter();
    items
        .map(|item| item[field].as_str().unwrap().to_owned())
        .collect()
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    // Well short of the programs' own bound, so that their suicide cannot pass for a clean-up.
    let deadline = Instant::now() + Duration::from_secs(20);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn bundled_text(file: &str) -> String {
    std::fs::read_to_string(format!("{}/../problems/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The path of a bundled problem's file, quoted for [`Place::command`].
pub fn bundled(file: &str) -> String {
    let path = format!("{}/../problems/{file}", env!("CARGO_MANIFEST_DIR"));
    shlex::try_quote(&path).unwrap().into_owned()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}
