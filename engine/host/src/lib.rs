//! Connections, the shell session, and every read of and write to a host.
