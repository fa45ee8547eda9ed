//! Ctrl-C and its kin: the first asks all work to stop, the second ends the judge at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub const EXIT_CODE: u8 = 130;

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn listen() -> std::io::Result<()> {
    static IS_LISTENING: AtomicBool = AtomicBool::new(false);
    match IS_LISTENING.swap(true, Ordering::Relaxed) {
        true => Ok(()),
        false => [SIGINT, SIGTERM]
            .into_iter()
            .try_for_each(|signal| raise_on(signal, &REQUESTED)),
    }
}

/// For a worker, which SIGTERM asks only to take no more work.
pub fn listen_leaving(is_leaving: &Arc<AtomicBool>) -> std::io::Result<()> {
    raise_on(SIGINT, &REQUESTED)?;
    raise_on(SIGTERM, is_leaving)
}

fn raise_on(signal: i32, raised: &Arc<AtomicBool>) -> std::io::Result<()> {
    flag::register_conditional_shutdown(signal, EXIT_CODE.into(), raised.clone())?;
    flag::register(signal, raised.clone()).map(drop)
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
