//! Module cases: a playbook run three times on a fresh lab host: to check, for real, and again.

use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::cases::Case;
use crate::lab::{self, Lab};
use crate::{Engine, Result, Sandbox, snapshot};

const HOST: &str = "target";
const CHECK: &str = "check";

pub fn trials(engine: &Engine) -> Result<Vec<Trial>> {
    let cases = Case::all_in("tests/modules/cases", engine)?.into_iter();
    let trials = cases.map(|case| lab::trial(&case.name.clone(), move || run(&case)));
    // Whoever names an Ansible to run the cases has asked for the lab.
    let asked_for = |trial: Trial| trial.with_ignored_flag(false);
    Ok(if engine.is_ansible { trials.map(asked_for).collect() } else { trials.collect() })
}

fn run(case: &Case) -> Result {
    let observer = case.optional_file("observe.sh")?.ok_or("the case has no observe.sh")?;
    let up = if lab::needs_vm(&case.name) { Lab::up_vms } else { Lab::up };
    let lab = up(&image(case)?, &[HOST])?;
    if let Some(script) = case.optional_file("setup.sh")? {
        lab.sh(HOST, &script)?;
    }
    let mut sandbox = Sandbox::new(&case.engine, &case.folder)?;
    if lab::needs_vm(&case.name) {
        sandbox.time_limit *= 3;
    }
    sandbox.add_placeholder(lab.network()?, "<NET>.");
    let observe = || -> Result<Vec<String>> {
        let text = lab.observe(HOST, &observer)?;
        Ok(sandbox.with_placeholders(&text).lines().map(str::to_owned).collect())
    };

    let (mut runs, mut outputs, mut before) = (Vec::new(), Vec::new(), observe()?);
    for name in [CHECK, "first", "second"] {
        let mut command = sandbox.play_command(lab.inventory());
        command.args(case.argument_lines()?.concat()).args((name == CHECK).then_some("--check"));
        if case.name.contains("python-") {
            command.env("CONVERGE_PYTHON", crate::reference_python()?);
        }
        let output = sandbox.run(&mut command)?;
        let after = observe()?;
        if name == CHECK {
            lab::expect_same("check mode changed the host", &before, &after)?;
        }
        if case.engine.records && output.exit != 0 {
            eprintln!("note: the {name} run of {} fails:\n{}", case.name, output.tail().join("\n"));
        }
        let host: Value =
            if name == "first" || after != before { json!(after) } else { "unchanged".into() };
        runs.push(json!({
            "name": name,
            "exit": output.exit,
            "recap": output.recap(),
            "tasks": output.tasks(),
            "out": snapshot::take(&sandbox)?,
            "host": host,
        }));
        outputs.push(output);
        before = after;
    }
    case.conclude(&json!({"runs": runs}), &outputs)
}

/// The lab's name for the image that the case asks for, such as `reference+cron`.
fn image(case: &Case) -> Result<String> {
    let mut words = match case.engine.is_ansible {
        true => {
            format!("reference {}", case.optional_file("reference-packages")?.unwrap_or_default())
        }
        false => case.optional_file("image")?.unwrap_or_else(|| "plain".into()),
    };
    words.push(' ');
    words.push_str(&case.optional_file("packages")?.unwrap_or_default());
    Ok(words.split_whitespace().collect::<Vec<_>>().join("+"))
}
