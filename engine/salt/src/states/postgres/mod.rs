//! The `postgres_*` states, through `psql`.

mod objects;
mod privileges;
mod roles;

use converge_contract::{Failure, Result};
use converge_host::Command;
use converge_host::read::Program;
use converge_lang::{Map, Value, map};

use super::{State, Verdict, Work};

pub fn states() -> impl Iterator<Item = &'static State> {
    [roles::STATES, objects::STATES, privileges::STATES].into_iter().flatten()
}

const ACCESS: &str = "user maintenance_db db_user db_password db_host db_port";

/// An identifier in SQL.
fn named(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A string in SQL.
fn quoted(text: &str) -> String {
    format!("E'{}'", text.replace('\\', "\\\\").replace('\'', "''"))
}

/// ` KEYWORD value` for each of the step's arguments that is given.
fn clauses(work: &Work, all: &[(&str, &str)], spell: fn(&str) -> String) -> String {
    let clause = |(argument, keyword): &(&str, &str)| {
        Some(format!(" {keyword} {}", spell(&work.step.text(argument)?)))
    };
    all.iter().filter_map(clause).collect()
}

/// Runs statements, and gives the fields of the first row. They travel on standard input, since
/// they may hold a password.
fn query(work: &Work, sql: &str) -> Result<Option<Vec<String>>> {
    let step = work.step;
    let setting = |argument, option| step.text(argument).or(work.option(option));
    let program = work.option("postgres.bins_dir").map(|folder| format!("{folder}/psql"));
    let program = work.read(Program("psql".into()))?.or(program).ok_or_else(|| {
        Failure::new(format!("State '{}' was not found: the host has no `psql`", step.state.name))
    })?;
    let host = setting("db_host", "postgres.host");
    let is_local = host.as_ref().is_none_or(|host| host.starts_with('/'));
    let mut manner = work.manner(step.text("user").or(is_local.then(|| "postgres".into())));
    let password = setting("db_password", "postgres.pass");
    manner.environment.extend(password.map(|password| ("PGPASSWORD".into(), password.into())));
    let database = step.text("dbname").or(setting("maintenance_db", "postgres.maintenance_db"));
    let command = Command::new([&program, "-XAtqw", "-v", "ON_ERROR_STOP=1", "-F", "\x1f"])
        .option("--host", host)
        .option("--port", setting("db_port", "postgres.port"))
        .option("--username", setting("db_user", "postgres.user"))
        .args(["--dbname", database.as_deref().unwrap_or("postgres")]);
    let output = work.ask(command.directory("/").stdin(sql), &manner)?;
    if !output.succeeded() {
        // The lines after the first quote the statement.
        return Err(Failure::new(output.complaint().lines().next().unwrap_or_default()));
    }
    let text = output.stdout_text();
    Ok(text.lines().next().map(|row| row.split('\x1f').map(String::from).collect()))
}

/// In a dry run the server or the database may be yet to come, and then holds nothing.
fn look(work: &Work, sql: &str) -> Result<Option<Vec<String>>> {
    match query(work, sql) {
        Err(failure) if work.is_test && failure.message.starts_with("psql: ") => Ok(None),
        found => found,
    }
}

/// Runs the statements, if there are any. `outcome` is the word for it in `changes`.
fn settle(work: &Work, statements: &[String], outcome: impl Into<Value>) -> Result<Verdict> {
    let (module, name) = (work.step.module(), &work.step.name);
    let subject = format!("The {} {name}", module.trim_start_matches("postgres_"));
    if statements.is_empty() {
        return Ok(Verdict::unchanged(format!("{subject} is in the correct state")));
    }
    work.note_unplanned(format!("changes PostgreSQL's {module} `{name}`"))?;
    if !work.is_test {
        query(work, &statements.join(";\n"))?;
    }
    let changes: Map = map! { name => outcome.into() };
    Ok(work.changed_quietly(
        changes,
        format!("{subject} has been changed"),
        format!("{subject} is set to be changed"),
    ))
}

/// Drops the step's object, if the catalogue has it. `place` is a table and its column of names.
fn remove(work: &Work, kind: &str, [table, column]: [&str; 2]) -> Result<Verdict> {
    let name = &work.step.name;
    let found = look(work, &format!("SELECT 1 FROM {table} WHERE {column} = {}", quoted(name)))?;
    let reach = if work.step.flag("cascade", false) { " CASCADE" } else { "" };
    settle(
        work,
        &Vec::from_iter(found.map(|_| format!("DROP {kind} {}{reach}", named(name)))),
        "Absent",
    )
}
