//! Why a path cannot be taken back.

use std::fmt;

use crate::files::paths;

const MOST_NAMED: usize = 5;

#[derive(Clone)]
pub(super) enum Obstacle {
    Edited,
    Attributes,
    /// A folder that would be removed has these in it.
    Holds(Vec<String>),
    /// A folder on the way to it has become a link.
    Diverted,
    Mounted,
    NotKept,
    LastCopy,
    Unreadable(String),
}

impl Obstacle {
    /// Whether `--force` overwrites it.
    pub fn is_edit(&self) -> bool {
        matches!(self, Self::Edited | Self::Attributes)
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Edited => f.write_str("it has been edited since the run changed it"),
            Self::Attributes => f.write_str("its owner, group or mode has been changed since"),
            Self::Holds(children) => {
                let names: Vec<_> =
                    children.iter().take(MOST_NAMED).map(|child| paths::name(child)).collect();
                let more = if children.len() > MOST_NAMED { " and more" } else { "" };
                write!(f, "the folder still holds {}{more}", names.join(", "))
            }
            Self::Diverted => f.write_str("a folder on the way to it has become a link"),
            Self::Mounted => f.write_str("a file system is mounted there"),
            Self::NotKept => f.write_str("no copy was kept of what was there before"),
            Self::LastCopy => f.write_str("it may be the last copy of its content"),
            Self::Unreadable(error) => f.write_str(error),
        }
    }
}
