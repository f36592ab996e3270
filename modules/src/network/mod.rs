//! Modules that reach out from a host, or wait for one.
//!
//! Modules of any family get a URL through [`download`].

mod checksum;
mod download;
mod get_url;
mod git;
mod reboot;
mod shutdown;
mod sockets;
mod synchronize;
mod uri;
mod uri_body;
mod wait_for;
mod wait_for_connection;

pub use converge_http::{HttpOptions, masked};
pub use download::{Download, download, is_url};

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<get_url::GetUrl>(),
        declare::<git::Git>(),
        declare::<reboot::Reboot>(),
        declare::<shutdown::Shutdown>(),
        declare::<synchronize::Synchronize>(),
        declare::<uri::Uri>(),
        declare::<wait_for::WaitFor>(),
        declare::<wait_for_connection::WaitForConnection>(),
    ]
}
