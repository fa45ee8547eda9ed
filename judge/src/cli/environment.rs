//! What the judge takes from environment variables.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use tumble_base::cache::{Cache, DEFAULT_CAP};
use tumble_base::error::{Context, Error, Result};
use tumble_base::units;
use tumble_engine::program::Languages;
use tumble_queue::client::USUAL_WORKER_TIMEOUT;
use tumble_sandbox::{Launcher, PortableLauncher};

use super::interrupt;

fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn parsed<T>(name: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>> {
    variable(name)
        .map(|text| parse(&text.to_string_lossy()).or_usage(|| name))
        .transpose()
}

pub fn open_cache() -> Result<Cache> {
    let folder = (variable("TUMBLE_CACHE").map(PathBuf::from))
        .or_else(|| Some(PathBuf::from(variable("XDG_CACHE_HOME")?).join("tumble")))
        .or_else(|| Some(std::env::home_dir()?.join(".cache/tumble")))
        .ok_or_else(|| Error::Judge("there is no home folder; set TUMBLE_CACHE".into()))?;
    let cap = parsed("TUMBLE_CACHE_LIMIT", units::parse_size)?;
    Ok(Cache::open(
        &folder,
        cap.unwrap_or(DEFAULT_CAP),
        interrupt::token(),
    ))
}

pub fn config_folder() -> Option<PathBuf> {
    let folder = variable("XDG_CONFIG_HOME").map(PathBuf::from);
    Some(
        folder
            .or_else(|| Some(std::env::home_dir()?.join(".config")))?
            .join("tumble"),
    )
}

pub fn languages() -> Result<Languages> {
    let usual = || Some(config_folder()?.join("config.toml")).filter(|path| path.exists());
    Languages::load(variable("TUMBLE_CONFIG").map(PathBuf::from).or_else(usual))
}

/// `TUMBLE_LAUNCHER=portable` starts programs on Linux in the way that other systems do.
pub fn launcher() -> Result<Arc<dyn Launcher>> {
    let portable = parsed("TUMBLE_LAUNCHER", |name| match name {
        "portable" => Ok(Arc::new(PortableLauncher) as Arc<dyn Launcher>),
        _ => Err("it can only be `portable`".into()),
    })?;
    Ok(portable.unwrap_or_else(tumble_sandbox::native_launcher))
}

pub fn worker_timeout() -> Result<Duration> {
    Ok(parsed("TUMBLE_QUEUE_PATIENCE", units::parse_time)?.unwrap_or(USUAL_WORKER_TIMEOUT))
}

/// `TUMBLE_LOG` is a level such as `debug`, or a list such as `tumble_sandbox=debug`.
pub fn start_logging() -> Result<()> {
    let parse = |text: &str| text.parse::<Targets>().map_err(|cause| cause.to_string());
    if let Some(targets) = parsed("TUMBLE_LOG", parse)? {
        let layer = tracing_subscriber::fmt::layer()
            .with_writer(std::io::stderr)
            .with_timer(tracing_subscriber::fmt::time::uptime());
        tracing_subscriber::registry()
            .with(layer)
            .with(targets)
            .init();
    }
    Ok(())
}
