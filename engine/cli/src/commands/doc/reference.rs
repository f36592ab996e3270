//! The page `docs/modules.md`. `UPDATE_DOCS=1 cargo test` rewrites it.

use converge_contract::Declaration;

use super::{ACTIONS, describe};

const INTRODUCTION: &str = "\
# Modules

A task may call a module by its short or its full name. `converge doc MODULE` shows the same as this
page, and `converge lint` lists the modules that a playbook needs and converge lacks.

The page is generated from the declarations in `modules/src`.

| Family | Modules |
|---|---|
";

fn section(module: &Declaration) -> String {
    let mut blocks =
        vec![format!("### {}", module.short_name()), format!("`{}`", module.full_name())];
    blocks.extend(describe::paragraphs(module));
    let row = |parameter: describe::Parameter| {
        let cells = [format!("`{}`", parameter.name), parameter.traits, parameter.help];
        format!("\n| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    let rows: String = describe::parameters(&module.signature).into_iter().map(row).collect();
    if !rows.is_empty() {
        blocks.push(format!("| Parameter | Type | Meaning |\n|---|---|---|{rows}"));
    }
    blocks.extend(describe::closing_notes(module));
    format!("\n{}\n", blocks.join("\n\n"))
}

pub(super) fn page() -> String {
    let (mut contents, mut body) = (INTRODUCTION.to_owned(), String::new());
    for (family, modules) in describe::families() {
        let link = |module: &&Declaration| format!("[{0}](#{0})", module.short_name());
        let links: Vec<_> = modules.iter().map(link).collect();
        contents += &format!("| {family} | {} |\n", links.join(", "));
        body += &format!("\n## Family: {family}\n");
        body.extend(modules.into_iter().map(section));
    }
    contents += "\nThe engine itself carries out these:\n\n";
    contents.extend(ACTIONS.map(|(name, help)| format!("- `{name}`: {help}\n")));
    contents + &body
}
