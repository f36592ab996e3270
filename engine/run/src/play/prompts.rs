//! `vars_prompt`.

use std::sync::Arc;

use converge_contract::Prompt;
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Node, NodeMap, Result, Span, Value, secrets};
use converge_project::playbook::{Play, VarPrompt};

use crate::variables::PlayVariables;
use crate::{Event, Runner};

/// The answers. A variable that was given with `--extra-vars` is not asked for.
pub(super) async fn ask(runner: &Arc<Runner>, play: &Arc<Play>) -> Result<Arc<NodeMap>> {
    if let Some(answers) = runner.checkpoint.take_prompted(play) {
        return Ok(answers);
    }
    let mut answers = Arc::new(NodeMap::new());
    for prompt in play.vars_prompt.iter().filter(|p| !runner.project.extra_vars.contains(&p.name)) {
        let templar = PlayVariables::new(runner, play, answers.clone()).templar()?;
        let options = templar.render(&Node::map(NodeMap::clone(&prompt.options), &play.span))?;
        runner.notify(Event::Prompting { name: &prompt.name, options: &options });
        let mut answer = answer(runner, prompt, &options).await;
        // What is typed unseen is a secret, unless it is the playbook's own default.
        let is_private = options.get("private").and_then(Value::to_flag).unwrap_or(true);
        if is_private && options.get("default") != Some(&answer) && runner.is_attended() {
            secrets::hide_value(&answer);
        }
        if options.get("encrypt").is_some_and(Value::is_truthy) {
            answer = encrypted(answer, options, &templar, &play.span)?;
        }
        Arc::make_mut(&mut answers).set(&prompt.name, Node::data(answer));
    }
    if runner.checkpoint.is_checking() && runner.is_attended() {
        runner.checkpoint.keep_prompted(play, &answers);
    }
    Ok(answers)
}

async fn answer(runner: &Runner, prompt: &VarPrompt, options: &Value) -> Value {
    let flag = |name, default| options.get(name).and_then(Value::to_flag).unwrap_or(default);
    let default = options.get("default").filter(|default| !default.is_null());
    let question = options.get("prompt").map_or(prompt.name.clone(), Value::to_string);
    let text =
        default.map_or(format!("{question}: "), |default| format!("{question} [{default}]: "));
    let echo = !flag("private", true);
    let mut lead = "";
    loop {
        let Some(first) = runner.ask(Prompt { text: format!("{lead}{text}"), echo }).await else {
            let warning = format!(
                "there is no terminal to ask for `{}` on, so its default is used",
                prompt.name
            );
            runner
                .project
                .warnings()
                .warn(Diagnostic::invalid(warning).hint("pass it with `--extra-vars`"));
            return default.cloned().unwrap_or_else(|| "None".into());
        };
        let again = Prompt { text: format!("confirm {text}"), echo };
        if !flag("confirm", false) || runner.ask(again).await.as_ref() == Some(&first) {
            return default.filter(|_| first.is_empty()).cloned().unwrap_or_else(|| first.into());
        }
        lead = "The answers differ.\n";
    }
}

fn encrypted(answer: Value, options: Value, templar: &Templar, span: &Span) -> Result<Value> {
    let hash = "answer | string | password_hash(options.encrypt, options.salt | default(none), \
                options.salt_size | default(none))";
    let vars =
        NodeMap::from_data(&converge_lang::map! { "answer" => answer, "options" => options });
    templar.with_vars(vars).evaluate(&Node::text(hash, span))
}
