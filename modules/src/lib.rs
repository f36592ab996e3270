//! The modules that tasks call.
