//! Listing and removing what is installed.

use std::path::PathBuf;

use converge_lang::{Diagnostic, Kind, Map, Result, Value, json, map, yaml};
use converge_project::galaxy::{installed_collections, installed_roles};
use converge_project::paths;
use converge_report::Tone;

use crate::context::Context;

#[derive(clap::Args)]
pub struct Choice {
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// A folder to look in before the usual ones
    #[arg(short, long, aliases = ["roles-path", "collections-path"], value_name = "FOLDER")]
    path: Vec<String>,
}

impl Choice {
    fn folders(&self, usual: &[PathBuf]) -> Vec<PathBuf> {
        let given = self.path.iter().flat_map(|path| path.split(':')).map(paths::from_argument);
        let mut folders = Vec::new();
        for folder in given.chain(usual.iter().cloned()) {
            folders.extend((folder.is_dir() && !folders.contains(&folder)).then_some(folder));
        }
        folders
    }

    fn includes(&self, name: &String) -> bool {
        self.names.is_empty() || self.names.contains(name)
    }
}

pub fn list_roles(choice: &Choice, context: &Context) -> Result<()> {
    let mut text = String::new();
    for folder in choice.folders(&context.settings.roles_path) {
        let mut roles = installed_roles(&folder)?;
        roles.retain(|(name, _)| choice.includes(name));
        if choice.names.is_empty() || !roles.is_empty() {
            text += &format!("# {}\n", folder.display());
        }
        for (name, version) in roles {
            text += &format!("- {name}, {}\n", version.as_deref().unwrap_or("(unknown version)"));
        }
    }
    for line in text.lines() {
        context.console.say(Tone::Plain, line);
    }
    Ok(())
}

/// Removes only what `list` shows, so no name can reach another folder.
pub fn remove_roles(choice: &Choice, context: &Context) -> Result<()> {
    if choice.names.is_empty() {
        return Err(Diagnostic::new(Kind::Usage, "name the roles to remove"));
    }
    let folders = choice.folders(&context.settings.roles_path);
    for name in &choice.names {
        let has_role = |folder: &&PathBuf| {
            installed_roles(folder).is_ok_and(|roles| roles.iter().any(|role| role.0 == *name))
        };
        let path = folders.iter().find(has_role).map(|folder| folder.join(name));
        if let Some(path) = &path {
            std::fs::remove_dir_all(path)
                .map_err(|error| Diagnostic::io("remove", path, &error))?;
        }
        let outcome = if path.is_some() { "was removed" } else { "is not installed" };
        context.console.say(Tone::Plain, &format!("- {name} {outcome}"));
    }
    Ok(())
}

pub fn list_collections(choice: &Choice, format: &str, context: &Context) -> Result<()> {
    let (mut tables, mut data) = (String::new(), Map::new());
    for folder in choice.folders(&context.settings.collections_path) {
        let mut found = installed_collections(&folder);
        found.retain(|(name, _)| choice.includes(name));
        if found.is_empty() {
            continue;
        }
        let folder = folder.join("ansible_collections").display().to_string();
        tables += &format!("\n# {folder}\n{}", table(&found));
        let entries =
            found.into_iter().map(|(name, version)| (name, map! { "version" => version }));
        data.set(folder, entries.collect::<Map>());
    }
    let text = match format {
        "json" => json::dump(&Value::from(data), &json::Style::default()) + "\n",
        "yaml" => yaml::dump(&Value::from(data), &yaml::Style::readable())?,
        _ => tables,
    };
    for line in text.lines() {
        context.console.say(Tone::Plain, line);
    }
    Ok(())
}

fn table(rows: &[(String, String)]) -> String {
    let head = [("Collection".to_owned(), "Version".to_owned())];
    let widths = head.iter().chain(rows).map(|(name, version)| (name.len(), version.len()));
    let (left, right) = widths.fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    let rule = [("-".repeat(left), "-".repeat(right))];
    head.iter().chain(&rule).chain(rows).map(|(a, b)| format!("{a:left$} {b:right$}\n")).collect()
}
