//! Modules that reach out from a host, or wait for one.
//!
//! Modules of any family get a URL through [`download`].

pub(crate) mod checksum;
mod download;
mod get_url;
mod http;
mod uri;
mod uri_body;

pub use download::{Download, download, is_url};
pub use http::HttpOptions;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![declare::<get_url::GetUrl>(), declare::<uri::Uri>()]
}
