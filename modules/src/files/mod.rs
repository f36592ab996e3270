//! Files, folders and links.
//!
//! Modules of any family manage a file through [`ManagedFile`], and take the parameters `mode`,
//! `owner` and so on by flattening [`FileAttributes`] into their own.

mod acl;
mod archives;
mod assemble;
mod blockinfile;
mod common;
mod copy;
mod fetch;
mod file;
mod find;
mod ini_file;
mod lineinfile;
mod replace;
mod slurp;
mod stat;
mod tempfile;
mod template;

pub use common::edit::{Presence, refuse_all_but_files};
pub use common::{
    Changes, FileAttributes, FileContent, Found, Look, ManagedFile, Mode, Scratch, describe,
    folders, local, paths, result_diff, text,
};
pub(crate) use template::TemplateSyntax;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<acl::Acl>(),
        declare::<archives::Archive>(),
        declare::<archives::Unarchive>(),
        declare::<assemble::Assemble>(),
        declare::<blockinfile::BlockInFile>(),
        declare::<copy::Copy>(),
        declare::<fetch::Fetch>(),
        declare::<file::File>(),
        declare::<find::Find>(),
        declare::<ini_file::IniFile>(),
        declare::<lineinfile::LineInFile>(),
        declare::<replace::Replace>(),
        declare::<slurp::Slurp>(),
        declare::<stat::Stat>(),
        declare::<tempfile::Tempfile>(),
        declare::<template::Template>(),
    ]
}

/// The path in a form that no program takes for an option.
pub(crate) fn as_operand(path: &str) -> String {
    if path.starts_with('/') { path.into() } else { format!("./{path}") }
}
