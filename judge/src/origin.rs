//! Where a result comes from, if not from this machine.

use serde::{Deserialize, Serialize};

use crate::sandbox::Tier;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub worker: String,
    pub compiler: String,
    pub sandbox: Tier,
}
