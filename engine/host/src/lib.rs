//! Every read of and write to a host.
//!
//! From the bottom up: a `backend` carries out [ops](converge_ops), a `pool` lends back ends to
//! tasks, and [`prefetch`], [`overlay`] and [`journal`] are layers over such a loan. A task gets it
//! all as a [`Reader`], which can only ask typed [queries](read), or as a [`Writer`], which can also
//! run commands and [change files](write).

mod access;
mod backend;
mod changes;
mod command;
mod coordinator;
mod error;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
pub mod journal;
mod lock;
mod login;
mod machine;
pub mod overlay;
mod pool;
pub mod prefetch;
pub mod read;
pub mod write;

pub use access::{Connection, Job, Reader, Writer};
pub use backend::{
    Answers, Backend, BackendChoice, Launcher, Listener, Payload, Ran, StandIn, State, Trailing,
    TrailingAnswers, no_trailing,
};
pub use changes::{Change, Changes};
pub use command::{Answer, Command, Output};
pub use converge_connect::{
    Account, Become, BecomeMethod, Endpoint, Network, Prompt, ssh, transport,
};
pub use converge_native::digest;
pub use converge_ops::{Cause, StartFailure};
pub use coordinator::Coordinator;
pub use error::{HostError, Result};
pub use login::Login;
pub use machine::Machine;

/// Random hexadecimal digits, for temporary names that a host cannot guess.
pub fn random_token() -> Result<String> {
    Ok(converge_connect::random_token()?)
}
