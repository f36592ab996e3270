//! Which tasks needed Python, said on stderr before the recap.

use converge_run::Event;
use indexmap::{IndexMap, IndexSet};

use crate::Console;
use crate::views::{View, label};

#[derive(Default)]
pub(crate) struct PythonUses(IndexMap<String, IndexSet<String>>);

impl View for PythonUses {
    fn show(&mut self, event: &Event<'_>, _: &Console) {
        if let Event::HostFinished { task, result, .. } = event
            && !result.python.is_empty()
        {
            self.0.entry(label(task)).or_default().extend(result.python.iter().cloned());
        }
    }

    fn settle(&mut self, console: &Console) {
        let line = |(task, uses): (String, IndexSet<String>)| {
            format!("\n  {task}: {}", Vec::from_iter(uses).join(", "))
        };
        if !self.0.is_empty() {
            console.remark(&format!(
                "\nThese tasks needed Python:{}",
                self.0.drain(..).map(line).collect::<String>()
            ));
        }
    }
}
