//! Conformance cases: playbooks that run on this machine and write only under `out`.

use std::fs;

use libtest_mimic::Trial;
use serde_json::json;

use crate::cases::Case;
use crate::{Engine, Result, Sandbox, snapshot};

pub fn trials(engine: &Engine) -> Result<Vec<Trial>> {
    let cases = Case::all_in("tests/conformance/cases", engine)?.into_iter();
    Ok(cases.map(|case| Trial::test(case.name.clone(), move || run(&case))).collect())
}

fn run(case: &Case) -> Result {
    let sandbox = Sandbox::new(&case.engine, &case.folder)?;
    let inventory = inventory(&sandbox)?;
    // Ansible's own Python is the one that is sure to be on this machine.
    let python = case.engine.program.with_file_name("python3");
    let mut outputs = Vec::new();
    for arguments in case.argument_lines()? {
        let mut command = sandbox.play_command(inventory);
        if python.exists() {
            command.env("ANSIBLE_PYTHON_INTERPRETER", &python);
        }
        outputs.push(sandbox.run(command.args(arguments))?);
    }
    let runs = outputs.iter().map(|output| json!({"exit": output.exit, "recap": output.recap()}));
    let actual = json!({"runs": runs.collect::<Vec<_>>(), "out": snapshot::take(&sandbox)?});
    case.conclude(&actual, &outputs)
}

/// The name of the case's inventory, which is written if the case brings none.
fn inventory(sandbox: &Sandbox) -> Result<&'static str> {
    let own =
        ["hosts.ini", "hosts.yml"].into_iter().find(|name| sandbox.case().join(name).exists());
    if own.is_none() {
        fs::write(sandbox.case().join("hosts.ini"), "localhost ansible_connection=local\n")?;
    }
    Ok(own.unwrap_or("hosts.ini"))
}
