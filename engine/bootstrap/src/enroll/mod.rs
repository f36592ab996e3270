//! Has a new machine converge itself at first boot, or waits until it can be pushed to.

mod allow_list;
mod cloud_init;
mod readiness;
mod trust;

pub use allow_list::AllowList;
pub use cloud_init::CloudInitArgs;
pub use readiness::{Probe, State, States};
pub use trust::set_trust;
