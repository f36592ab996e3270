//! Talking to a Docker engine.
//!
//! Containers, networks and volumes are made through the engine's API, by way of
//! `docker system dial-stdio`. That makes them exactly as Ansible does, where `docker run` would add
//! its own defaults, and it keeps their variables out of any process's arguments. Whatever needs a
//! registry's credentials or the host's files is left to `docker`'s ordinary commands.

mod api;
mod attach;
mod connection;
mod images;
pub mod json;
mod registry;
mod wire;

pub use api::{Answers, Object, Request};
pub use connection::{ApiConnection, Connection, Docker};
pub use images::{ImageName, Platform};
pub use json::Json;
