//! Prints a page to PDF with an installed browser.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tumble_base::cancel::Cancel;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::{clip, escape, escape_path};

const VARIABLE: &str = "TUMBLE_BROWSER";
const BROWSERS: [&str; 9] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "brave-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];
const FLAGS: [&str; 10] = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--no-pdf-header-footer",
    "--print-to-pdf-no-header",
    "--generate-pdf-document-outline",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    // Chromium's own sandbox fails as root and in containers. The page is ours, and has no scripts.
    "--no-sandbox",
];
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub struct Browser(PathBuf);

impl Browser {
    pub fn find() -> Result<Self> {
        let folders = Vec::from_iter(std::env::split_paths(
            &std::env::var_os("PATH").unwrap_or_default(),
        ));
        let find = |name: &Path| {
            let places = folders
                .iter()
                .map(|folder| folder.join(name))
                .chain([name.into()]);
            places
                .filter(|place| place.components().count() > 1)
                .find(|place| place.is_file())
        };
        let (found, trouble) = match std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) {
            Some(name) => (
                find(name.as_ref()),
                format!(
                    "{VARIABLE} names {}, which does not exist",
                    escape_path(name)
                ),
            ),
            None => (
                BROWSERS.iter().find_map(|name| find(name.as_ref())),
                format!(
                    "a PDF needs Chromium, Chrome or Edge; install one (Debian: apt install chromium) or name it in {VARIABLE}"
                ),
            ),
        };
        found.map(Self).ok_or(Error::Usage(format!(
            "{trouble}. You can also write an .html file, and print that from any browser"
        )))
    }

    /// Works in a new folder within `folder`, since a browser from Snap cannot see `/tmp`.
    pub fn print(&self, page: &str, folder: &Path, cancel: &Cancel) -> Result<Vec<u8>> {
        let (name, cannot_write) = (escape_path(&self.0), || {
            format!("cannot write in {}", escape_path(folder))
        });
        let prepare = || {
            fs::create_dir_all(folder)?;
            let work = tempfile::Builder::new()
                .prefix("printing-")
                .tempdir_in(folder.canonicalize()?)?;
            fs::write(work.path().join("page.html"), page)?;
            File::create(work.path().join("log")).map(|log| (work, log))
        };
        let (work, log) = prepare().or_usage(cannot_write)?;
        let flag = |flag: &str, file: &str| format!("{flag}={}", work.path().join(file).display());
        let address = work.path().join("page.html").into_os_string();
        let address = percent_encoding::percent_encode(
            address.as_encoded_bytes(),
            percent_encoding::NON_ALPHANUMERIC,
        );
        let mut child = Command::new(&self.0)
            .args(FLAGS)
            .args([
                flag("--user-data-dir", "profile"),
                flag("--print-to-pdf", "page.pdf"),
            ])
            .arg(format!(
                "file://{}",
                address.to_string().replace("%2F", "/")
            ))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(log)
            .spawn()
            .or_judge(|| format!("cannot start {name}"))?;
        let (start, cancelled) = (Instant::now(), cancel.as_fn());
        while child
            .try_wait()
            .or_judge(|| format!("cannot wait for {name}"))?
            .is_none()
        {
            if cancelled() || start.elapsed() > LONGEST_WAIT {
                let _ = child.kill().and_then(|()| child.wait());
                return Err(match cancelled() {
                    true => Error::Cancelled,
                    false => Error::Judge(format!("{name} did not print the page in two minutes")),
                });
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        let printed = fs::read(work.path().join("page.pdf")).ok();
        printed.filter(|bytes| bytes.starts_with(b"%PDF")).ok_or_else(|| {
            let said = fs::read_to_string(work.path().join("log")).unwrap_or_default();
            let last = clip(&escape(said.trim().lines().last().unwrap_or("it gave no reason")), 200);
            Error::Judge(format!("{name} wrote no PDF: {last}\nName another browser in {VARIABLE}, or write an .html file"))
        })
    }
}
