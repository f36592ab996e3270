//! Runs a compiled template: minijinja steers, and calls back for every operation.

mod bridge;
mod files;
mod loops;
mod macros;
mod operation;
mod output;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use minijinja::{Environment, ErrorKind, State};
use parking_lot::Mutex;

pub use files::Inclusion;
pub use loops::LoopStep;
pub use macros::Signature;
pub use operation::{Operation, Passing};

use super::compile::{Program, Reading, Site};
use super::object::{Object, Outcome, Stop};
use super::place::{Origin, Place};
use super::{Templar, secrecy, trail};
use crate::{Diagnostic, Span};

/// minijinja limits its own recursion, to what fits into this without optimisation.
const STACK_FOR_RECURSION: usize = 32 << 20;
const RENDER: &str = "render";

/// The state of one rendering, included files and all.
struct Render {
    templar: Templar,
    units: Mutex<Vec<Arc<Unit>>>,
    /// Each variable is rendered once, so a change made to it is seen by the rest of the template.
    variables: Mutex<HashMap<Arc<str>, minijinja::Value>>,
    output: output::Output,
    /// Why the last operation failed. minijinja is only told that it did.
    stop: Mutex<Option<Stop>>,
}

/// A program, and where its text came from.
struct Unit {
    program: Arc<Program>,
    origin: Origin,
}

/// Everything that one operation can reach.
struct Step<'a> {
    render: &'a Render,
    unit: &'a Unit,
    site: &'a Site,
}

/// minijinja with nothing in it but the filter that runs operations.
pub fn environment() -> Environment<'static> {
    let mut environment = Environment::empty();
    environment.set_debug(false);
    environment.add_filter("op", dispatch);
    environment
}

/// The template's result: its only output as it is, or all of them joined as text.
pub fn run(templar: &Templar, origin: Origin, reading: &Reading) -> Outcome<Object> {
    let program = templar.engine().program(&origin, reading)?;
    let unit = Arc::new(Unit { program, origin });
    let render = Arc::new(Render {
        templar: templar.clone(),
        units: Mutex::new(vec![unit.clone()]),
        variables: Mutex::default(),
        output: output::Output::new(templar.engine().is_salt()),
        stop: Mutex::default(),
    });
    let execute = || {
        let template = templar.engine().environment().get_template(&unit.program.name);
        let root = minijinja::Value::from_dyn_object(render.clone());
        template
            .and_then(|template| template.render(root))
            .map_err(|error| render.explain(&error))?;
        let result = render.output.finish()?;
        if render.units.lock().iter().any(|unit| unit.origin.is_secret()) {
            secrecy::hide(&result);
        }
        Ok(result)
    };
    let reserve = if unit.program.recurses { STACK_FOR_RECURSION } else { 0 };
    match trail::with_stack_of(reserve, || trail::deeper(execute)) {
        // Jinja drops the template's last line end, and Salt puts one back.
        Ok(result) if templar.engine().is_salt() => {
            let end = if unit.origin.text().ends_with('\n') { "\n" } else { "" };
            Ok(format!("{}{end}", result.text()?).into())
        }
        Ok(result) => Ok(output::with_final_line_ends(result, &unit.origin, reading)),
        Err(Stop::Error(error)) => Err(Stop::Error(error.at(&unit.origin.whole()))),
        Err(hole) => Err(hole),
    }
}

/// `arguments` are the first operand, the number of the site, and the other operands.
fn dispatch(
    state: &mut State,
    arguments: &[minijinja::Value],
) -> Result<minijinja::Value, minijinja::Error> {
    let failed = || minijinja::Error::from(ErrorKind::InvalidOperation);
    let render = state.lookup(RENDER).ok_or_else(failed)?;
    let render = render.downcast_object_ref::<Render>().ok_or_else(failed)?;
    let unit = render.units.lock().iter().rfind(|unit| unit.program.name == state.name()).cloned();
    let (Some(unit), [first, number, rest @ ..]) = (unit, arguments) else { return Err(failed()) };
    let site =
        number.as_usize().and_then(|number| unit.program.sites.get(number)).ok_or_else(failed)?;
    let step = Step { render, unit: &unit, site };
    step.perform(state, first, rest).map_err(|stop| {
        *render.stop.lock() = Some(step.located(stop));
        failed()
    })
}

impl Render {
    fn explain(&self, error: &minijinja::Error) -> Stop {
        let causes = std::iter::successors(Some(error), |error| {
            std::error::Error::source(*error)?.downcast_ref()
        });
        let detail =
            causes.last().and_then(minijinja::Error::detail).unwrap_or("invalid operation");
        self.stop.lock().take().unwrap_or_else(|| {
            Stop::Error(match detail {
                _ if detail.contains("recursion limit") => trail::too_deep(),
                _ if detail.contains("cycle in") => {
                    Diagnostic::invalid("a template extends itself")
                }
                _ => Diagnostic::invalid(detail),
            })
        })
    }
}

impl Step<'_> {
    fn span(&self) -> Span {
        self.unit.origin.span(self.site.range.clone())
    }

    fn place(&self) -> Place {
        let (range, subject) = (self.site.range.clone(), self.site.subject.clone());
        Place { origin: self.unit.origin.clone(), range, subject }
    }

    fn located(&self, stop: Stop) -> Stop {
        match stop {
            Stop::Error(error) => Stop::Error(error.at(&self.span())),
            Stop::Hole(hole) => {
                hole.locate(|| self.place());
                Stop::Hole(hole)
            }
        }
    }
}

/// The root of minijinja's variables. It has none of the user's, which operations look up.
impl minijinja::value::Object for Render {
    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<minijinja::Value> {
        (name == RENDER).then(|| minijinja::Value::from_dyn_object(self.clone()))
    }
}

impl fmt::Debug for Render {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(RENDER)
    }
}
