//! Scheduling, variable scopes and handlers.
