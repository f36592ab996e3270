//! `accept` in `converge.yaml`: the drift and the unknown tasks that `verify` is not to count.

use std::sync::Arc;

use converge_lang::{Diagnostic, Node, Result, SourceFile, Span, Warnings, yaml};

const KEYS: [&str; 5] = ["drift", "unknown", "reason", "hosts", "playbook"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Drift,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Accepted {
    pub finding: Finding,
    /// A glob for a task's name or, for drift, also for a path or a thing such as `package vim`.
    pub pattern: String,
    pub reason: String,
    /// A pattern of the inventory.
    pub hosts: Option<String>,
    /// A glob for the playbook's name.
    pub playbook: Option<String>,
    pub span: Span,
}

pub(super) fn read(file: &Arc<SourceFile>) -> Result<Vec<Accepted>> {
    let all = yaml::parse(file, &Warnings::new(converge_lang::warnings::LegacyForms::Warn, drop))?;
    let entries = all
        .expect_map("the settings")?
        .get("accept")
        .map(|list| list.expect_list("`accept`"))
        .transpose()?;
    entries.unwrap_or_default().iter().map(entry).collect()
}

fn entry(node: &Node) -> Result<Accepted> {
    let written = node.expect_map("an entry of `accept`")?;
    for (key, _) in written.entries() {
        let name = key.unrendered().to_string();
        if !KEYS.contains(&&*name) {
            return Err(Diagnostic::syntax(
                format!("an entry of `accept` has no `{name}`"),
                &key.span,
            )
            .suggest(&name, KEYS));
        }
    }
    let text = |name| {
        let text =
            written.get(name).map(|node| node.expect_str(&format!("`{name}`"))).transpose()?;
        Ok::<_, Diagnostic>(text.map(str::trim).filter(|text| !text.is_empty()).map(String::from))
    };
    let (finding, pattern) = match (text("drift")?, text("unknown")?) {
        (Some(pattern), None) => (Finding::Drift, pattern),
        (None, Some(pattern)) => (Finding::Unknown, pattern),
        _ => {
            let error = Diagnostic::syntax(
                "an entry of `accept` needs either `drift` or `unknown`",
                &node.span,
            );
            return Err(error.hint("write `drift: /etc/motd`, or `unknown:` and a task's name"));
        }
    };
    let reason = text("reason")?.ok_or_else(|| {
        Diagnostic::syntax("an entry of `accept` needs a `reason`", &node.span)
            .hint("say why it is no cause for alarm")
    })?;
    Ok(Accepted {
        finding,
        pattern,
        reason,
        hosts: text("hosts")?,
        playbook: text("playbook")?,
        span: node.span.clone(),
    })
}
