//! The kinds of isolation, and finding out which of them this machine allows.

use serde::{Deserialize, Serialize};

use super::View;
use super::cell::Cell;
use crate::error::Result;

/// The best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Namespaces,
    Landlock,
    None,
}

impl Tier {
    pub const BEST_FIRST: [Tier; 3] = [Tier::Namespaces, Tier::Landlock, Tier::None];

    pub fn name(self) -> &'static str {
        match self {
            Tier::Namespaces => "namespaces",
            Tier::Landlock => "landlock",
            Tier::None => "none",
        }
    }

    /// Sets the tier up for real. Says whether the warden can also vet system calls, which it
    /// cannot where the host already does, as some containers and WSL2 set-ups do.
    pub fn probe(self) -> Result<bool> {
        Cell::open(self, &View::default()).map(|cell| cell.vets_calls)
    }
}
