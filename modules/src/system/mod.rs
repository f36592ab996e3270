//! The operating system's own settings.

mod timezone;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![declare::<timezone::Timezone>()]
}
