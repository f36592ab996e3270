//! Which functions Salt itself has on Linux, so that a template which asks is not misled.

use converge_host::read::Program;
use converge_lang::Result;

use crate::minion::Minion;

/// Lines of `MODULE: FUNCTIONS`, from `sys.list_functions`. `MODULE with PROGRAMS` is there only on
/// a host that has one of the programs, and `*` stands for any function.
const CATALOGUE: &str = include_str!("catalogue.txt");

/// `name` may also be a module alone.
pub fn salt_has(minion: &Minion, name: &str) -> Result<bool> {
    let (module, function) = name.split_once('.').unwrap_or((name, ""));
    let mut lines = CATALOGUE.lines().filter_map(|line| line.split_once(": "));
    let Some((head, functions)) = lines.find(|(head, _)| head.split(' ').next() == Some(module))
    else {
        return Ok(false);
    };
    let programs = Vec::from_iter(head.split(' ').skip(2).map(|name| Program(name.into())));
    let is_loaded = programs.is_empty() || minion.read(programs)?.iter().any(Option::is_some);
    let is_listed = functions.split(' ').any(|known| known == function || known == "*");
    Ok(is_loaded && (function.is_empty() || is_listed))
}
