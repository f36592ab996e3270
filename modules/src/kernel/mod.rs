//! The kernel's settings and modules.

mod kernel_blacklist;
mod modprobe;
mod sysctl;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<kernel_blacklist::KernelBlacklist>(),
        declare::<modprobe::Modprobe>(),
        declare::<sysctl::Sysctl>(),
    ]
}

/// A name goes into line-based files and commands, where it must stay one word.
fn check_module_name(name: &str) -> Result<()> {
    if name.is_empty() || name.contains(|c: char| c.is_whitespace() || c == '/') {
        return Err(Failure::new(format!(
            "{name:?} is not the name of a kernel module; give one name, as `lsmod` shows it"
        )));
    }
    Ok(())
}
