//! What dpkg and apt know, as queries, and how their programs are run.

mod dpkg;
mod lock;
mod policy;
pub mod sources;
pub mod version;

pub use dpkg::{Database, DpkgPackages, Installed, Status};
pub use lock::{LockIsHeld, when_unlocked};
pub use policy::{Offer, Offers, Providers};

/// A name's package and architecture: `libc6:i386`.
pub fn split_architecture(name: &str) -> (&str, Option<&str>) {
    name.split_once(':').map_or((name, None), |(package, arch)| (package, Some(arch)))
}
