//! The process that starts and watches programs. It has one thread and stays small, because a
//! program's peak memory starts from that of the process that spawned it.
#![allow(unsafe_code)]

mod bpf;
mod calls;
mod files;
mod inherited;
mod interval;
mod landlock;
mod meter;
mod namespaces;
mod os_error;
mod paths;
mod policy;
mod processes;
mod scratch;
mod seccomp;
mod setup;
mod shared_memory;
mod spawn;
mod tasks;
mod tree;
mod watch;

use std::io;
use std::os::fd::AsFd;

use self::os_error::Step;
use self::setup::Warden;
use super::channel::Channel;
use super::pin::CorePin;
use super::protocol::{WARDEN_FLAG, WardenReply, WardenRequest};

/// If this process was started as a warden, serves the judge and exits. Otherwise it resets the
/// limits and signal actions that the judge inherited, as far as it can. No other thread may be
/// running.
pub fn start_up() {
    if std::env::args_os()
        .nth(1)
        .is_none_or(|flag| flag != WARDEN_FLAG)
    {
        return inherited::prepare_judge();
    }
    // SAFETY: nothing in this process owns a descriptor above 2 yet; any there was inherited.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() else {
        std::process::exit(1);
    };
    let mut channel = Channel::new(socket);
    if let Err(cause) = serve(&mut channel) {
        let _ = channel.send(&WardenReply::Failed(cause.to_string()), &[]);
    }
    std::process::exit(0);
}

fn serve(channel: &mut Channel) -> io::Result<()> {
    let (setup, _) = channel.receive()?;
    let mut warden = Warden::set_up(&setup)?;
    let intercepts_calls = warden.listener.is_some();
    channel.send(&WardenReply::Ready { intercepts_calls }, &[])?;
    let mut pin: Option<CorePin> = None;
    loop {
        match channel.receive()? {
            (WardenRequest::Reset(capacity), _) => {
                let emptied = warden.scratch.reset(capacity);
                emptied.step("cannot empty the scratch folder")?;
                channel.send(&WardenReply::Emptied, &[warden.scratch.folder()?])?;
            }
            (
                WardenRequest::Run {
                    command,
                    limits,
                    judge_core,
                    is_piped,
                },
                streams,
            ) => {
                pin.take_if(|pin| pin.core != judge_core);
                pin.get_or_insert_with(|| CorePin::to(judge_core));
                let (measurement, observed, errors) = watch::run(
                    &warden,
                    command,
                    limits,
                    (streams, is_piped),
                    channel.as_fd(),
                    &mut pin,
                )?;
                let scratch_untouched = warden.scratch.is_untouched();
                if !scratch_untouched {
                    tree::make_readable(warden.scratch.path());
                }
                let reply = WardenReply::Ran {
                    measurement,
                    observed,
                    scratch_untouched,
                };
                channel.send(&reply, errors.as_ref().map(AsFd::as_fd).as_slice())?;
            }
            (WardenRequest::Cancel, _) => {}
        }
    }
}
