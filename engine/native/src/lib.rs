//! Carries out [ops](converge_ops) with system calls, as the account that this process has.
//!
//! A [`Server`] runs in a thread of the controller for the local connection, and in
//! `converge-helper` on other hosts.

mod accounts;
mod command;
mod digest;
mod error;
mod journal;
mod login;
mod read;
mod server;
mod surroundings;
mod write;

pub use digest::digest;
pub use read::paragraphs::paragraphs;
pub use server::{Outlet, Server};
