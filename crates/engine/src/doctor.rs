//! The checks behind `judge doctor`. They run real programs in each sandbox tier and language, and
//! look for host limits that are too low.

use std::io::Write;
use std::sync::Arc;

use serde::Serialize;
use tumble_base::error::{Context, Error, Result};
use tumble_base::text::escape_path;
use tumble_sandbox::{Restriction, Tier};

use crate::evaluate::{Job, Rules, evaluate};
use crate::event::{Event, Events};
use crate::executor::Executor;
use crate::program::{Builder, Language, builtin_command};
use crate::verdict::Verdict;

#[derive(Serialize)]
pub struct TierHealth {
    pub name: Tier,
    pub works: bool,
    /// Why the tier does not work, if it does not.
    pub cause: Option<String>,
    pub remedy: Option<&'static str>,
    pub does_not_stop: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct LanguageHealth {
    pub name: String,
    pub installed: bool,
    pub works: bool,
    /// The paths of the language's tools, or else what is wrong and how to fix it.
    pub detail: String,
}

pub fn try_tier(tier: Tier, builder: &Builder) -> TierHealth {
    let tried = builder
        .sandbox
        .at(tier)
        .probe()
        .and_then(|vets_calls| run_a_shell(tier, builder).map(|()| vets_calls));
    let mut does_not_stop = match tier {
        Tier::Namespaces => vec![
            "attacks on the kernel or the processor",
            "reading the toolchains and /usr/share",
        ],
        Tier::Landlock => vec![
            "the same as namespaces",
            "learning whether a path exists, and its size and times, though not its contents",
            "filling the disk beyond the scratch limit, by a program that hides its files",
        ],
        Tier::None => vec![
            "reading, changing or deleting your files, the answers among them",
            "using the network, or signalling your processes",
        ],
    };
    if tier != Tier::None && matches!(tried, Ok(false)) {
        does_not_stop.push(
            "hiding shared memory or children's CPU time: this host keeps seccomp's listener for itself",
        );
    }
    TierHealth {
        name: tier,
        works: tried.is_ok(),
        remedy: tried.is_err().then(|| remedy(tier)),
        cause: tried.err().map(|cause| cause.to_string()),
        does_not_stop,
    }
}

/// Finds host limits that could turn a run at the default limits into a judge error.
pub fn find_restrictions(builder: &Builder) -> Vec<Restriction> {
    let Rules { limits, tasks, .. } = Rules::default();
    let needs = (limits.memory_bytes, limits.output_bytes, tasks);
    tumble_sandbox::restrictions(builder.sandbox.tier, builder.cache.root(), needs)
}

fn remedy(tier: Tier) -> &'static str {
    match tier {
        Tier::Namespaces | Tier::Landlock if !cfg!(target_os = "linux") => {
            "For programs that you do not trust, use Linux, as in a virtual machine."
        }
        Tier::Namespaces => {
            "It needs Linux 5.12 and unprivileged user namespaces.\n\
             Ubuntu 24.04 and later: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\n\
             Elsewhere: sudo sysctl user.max_user_namespaces=10000 kernel.unprivileged_userns_clone=1\n\
             Docker: --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
        }
        Tier::Landlock => {
            "It needs Linux 5.13 with `landlock` in /sys/kernel/security/lsm; add it to the lsm= boot option.\n\
             In a container, the seccomp profile must allow the landlock_* calls (Docker 23 and later do)."
        }
        Tier::None => "It needs /proc, /bin/sh and a TMPDIR that you can write.",
    }
}

/// The shell must be able to echo its input and, in a real tier, unable to read a file of ours.
fn run_a_shell(tier: Tier, builder: &Builder) -> Result<()> {
    let making = || "cannot make a file in the cache";
    let mut secret = tempfile::NamedTempFile::new_in(builder.cache.root()).or_judge(making)?;
    secret.write_all(b"leaked\n").or_judge(making)?;
    let script = r#"read -r path; echo "$path"; read -r word < "$path" && echo "$word"; exit 0"#;
    let shell = builtin_command(
        &["/bin/sh", "-c", script],
        &builder.sandbox.at(tier),
        &builder.languages,
    )?;
    let path = format!("{}\n", secret.path().display());
    let answer = if tier == Tier::None {
        format!("{path}leaked")
    } else {
        path.clone()
    };
    let rules = Rules::default();
    let job = Job::new(&shell, &rules, (path.into(), Some(answer.into())));
    let outcome = evaluate(&job, &builder.cache.cancel.as_fn())?;
    match outcome.verdict {
        Verdict::Accepted => Ok(()),
        _ => Err(Error::Judge(format!(
            "a trial program misbehaved: {}",
            outcome.message
        ))),
    }
}

pub fn try_languages(executor: &Executor, events: Events) -> Result<Vec<LanguageHealth>> {
    executor.map(
        &executor
            .builder
            .languages
            .listed()
            .cloned()
            .collect::<Vec<_>>(),
        |language: &Arc<Language>| {
            events(Event::Progress(&|| format!("trying {}", language.title)));
            let tools = executor.builder.tools(language);
            let installed = tools.is_ok();
            let tried = tools.and_then(|tools| {
                let paths = tools.iter().map(escape_path).collect::<Vec<_>>().join(", ");
                executor.builder.try_compiler(language)?;
                Ok(match executor.try_language(language)? {
                    Some(_) => paths,
                    None => {
                        format!("{paths} (not run: it has no `hello` program in the config file)")
                    }
                })
            });
            if let Err(Error::Cancelled) = tried {
                return Err(Error::Cancelled);
            }
            Ok(LanguageHealth {
                name: language.name.clone(),
                installed,
                works: tried.is_ok(),
                detail: tried.unwrap_or_else(|cause| cause.to_string()),
            })
        },
    )
}
