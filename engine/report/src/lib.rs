//! Turns a run's events into output.
