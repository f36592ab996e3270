//! The part of a host that a module works on. `verify` judges by it whether one task's change may
//! bring what another did not find.

#[derive(Debug, PartialEq, Eq)]
pub struct Domain {
    pub name: &'static str,
    /// Its modules build on each other's work, as a volume does on its group.
    pub is_coherent: bool,
    /// They start programs or make devices.
    pub starts_things: bool,
    /// They need a server or a driver to be running.
    pub needs_server: bool,
    /// What they do may leave anything anywhere, and their programs' output is meant to be read.
    pub installs: bool,
    /// They learn what they decide by from the overlay, and not from programs.
    pub reads_overlay: bool,
    /// That a path or name is missing decides their result.
    pub minds_absence: bool,
    /// The facts that they give do not hinge on a change that is only planned.
    pub has_steady_facts: bool,
    /// Parts of the paths that their programs read without being told to.
    pub configuration: &'static [&'static str],
}

impl Domain {
    pub const OTHER: Self = Self {
        name: "other",
        is_coherent: false,
        starts_things: false,
        needs_server: false,
        installs: false,
        reads_overlay: false,
        minds_absence: false,
        has_steady_facts: false,
        configuration: &[],
    };

    /// For a module of which nothing is known.
    pub const UNKNOWN: Self = Self { name: "unknown", needs_server: true, ..Self::OTHER };
}

impl Default for &'static Domain {
    fn default() -> Self {
        &Domain::OTHER
    }
}
