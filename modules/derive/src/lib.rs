//! Derives a module's declaration from its parameter struct.
