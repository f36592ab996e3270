//! The `template` lookup, and the variables that every template file is given.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use chrono::{DateTime, Local};
use converge_lang::library::time::strftime;
use converge_lang::scope::Scope;
use converge_lang::template::FileOptions;
use converge_lang::value::Timestamp;
use converge_lang::{Diagnostic, NodeMap, Result, Value, map};
use converge_lang::{Node, Span};

use super::Call;
use super::call::path_value;
use super::search::name_of;
use crate::Settings;

pub const OPTIONS: &str = "comment_end_string comment_start_string convert_data jinja2_native \
    template_vars trim_blocks variable_end_string variable_start_string";

/// The `template_*` variables, and `ansible_managed` unless the scope has its own.
/// `written` is the template's name in the task, and `path` is where it was found.
pub fn template_variables(
    written: &str,
    path: &Path,
    dest: Option<&str>,
    scope: &dyn Scope,
    settings: &Settings,
) -> Result<NodeMap> {
    let unreadable = |error| Diagnostic::io("read", path, &error);
    let about = path.metadata().map_err(unreadable)?;
    let modified = DateTime::<Local>::from(about.modified().map_err(unreadable)?);
    let modified = Timestamp::Naive(modified.naive_local());
    let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
    let owner = name_of("/etc/passwd", about.uid());
    let mut variables = NodeMap::from_data(&map! {
        "template_host" => host,
        "template_path" => written,
        "template_mtime" => modified,
        "template_uid" => owner,
        "template_run_date" => Timestamp::Naive(Local::now().naive_local()),
        "template_destpath" => dest,
        "template_fullpath" => path_value(path),
    });
    if scope.get("ansible_managed").is_none() {
        let managed = strftime(&modified, &as_template(&settings.ansible_managed));
        variables.set("ansible_managed", Node::text(managed, &Span::default()));
    }
    Ok(variables)
}

/// The setting is a template with doubled braces. Names go in as variables, and so stay text.
fn as_template(managed: &str) -> String {
    (managed.replace("{file}", "{{{{ template_path }}}}"))
        .replace("{host}", "{{{{ template_host }}}}")
        .replace("{uid}", "{{{{ template_uid }}}}")
        .replace("{{", "{")
        .replace("}}", "}")
}

pub fn template(call: &Call) -> Result<Vec<Value>> {
    let usual = FileOptions::default();
    let marker = |name, usual| call.text(name).unwrap_or(usual);
    let options = FileOptions {
        variable_start_string: marker("variable_start_string", usual.variable_start_string),
        variable_end_string: marker("variable_end_string", usual.variable_end_string),
        comment_start_string: marker("comment_start_string", usual.comment_start_string),
        comment_end_string: marker("comment_end_string", usual.comment_end_string),
        trim_blocks: call.flag("trim_blocks", true)?,
        ..usual
    };
    let given = call.given("template_vars");
    let given = given.map(|v| v.as_map().ok_or_else(|| call.mismatch("a mapping of variables", v)));
    let given = given.transpose()?.map(NodeMap::from_data).unwrap_or_default();
    let (here, scope) = (call.here, call.templar.scope());
    call.each(|name| {
        let path = call.drawing_on(here.search.find("templates", name)?);
        let mut variables = template_variables(name, &path, None, &**scope, &here.settings)?;
        variables.update(&given);
        let templar = call.templar.with_vars(variables);
        templar.render_file_value(&here.files.template(&path)?, &options)
    })
}
