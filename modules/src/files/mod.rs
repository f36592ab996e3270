//! Files, folders and links.
//!
//! Modules of any family manage a file through [`ManagedFile`], and take the parameters `mode`,
//! `owner` and so on by flattening [`FileAttributes`] into their own.

mod common;

pub use common::{
    Changes, FileAttributes, FileContent, Found, Look, ManagedFile, Mode, describe, paths,
};

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![]
}
