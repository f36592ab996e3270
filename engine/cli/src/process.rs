//! Changes to the whole process, which are sound only while it has one thread.
#![expect(unsafe_code, reason = "the standard library has no safe way to do either")]

use std::env;

use crate::supplied::Supplied;

/// Must come first in `main`.
pub(crate) fn prepare() -> Supplied {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if cfg!(target_feature = "crt-static") {
        use_built_in_name_services();
    }
    // Once they are gone, no child process, lookup or `SendEnv` can pass them on.
    Supplied::read(|name| {
        let value = env::var_os(name);
        // SAFETY: there is no other thread that could be reading the environment.
        unsafe { env::remove_var(name) };
        value
    })
}

/// A static glibc would load the plugins that nsswitch.conf names, and with them the machine's
/// own glibc. That can crash even where the two are the same version, as it does with `myhostname`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn use_built_in_name_services() {
    use std::ffi::{c_char, c_int};

    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }
    for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
        // SAFETY: both are C strings that live for ever, and no lookup is under way.
        unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
    }
}
