//! Databases, schemas, tablespaces, extensions and languages.

use converge_contract::Result;

use super::{ACCESS, clauses, look, named, quoted, remove, settle};
use crate::states::{State, Verdict, Work};

pub const STATES: &[State] = &[
    State::new(
        "postgres_database.present",
        &[ACCESS, "tablespace encoding lc_collate lc_ctype owner template"],
        database,
    ),
    State::new("postgres_database.absent", &[ACCESS], |work| {
        remove(work, "DATABASE", ["pg_database", "datname"])
    }),
    State::new("postgres_schema.present", &[ACCESS, "dbname owner"], schema),
    State::new("postgres_schema.absent", &[ACCESS, "dbname"], |work| {
        remove(work, "SCHEMA", ["pg_namespace", "nspname"])
    }),
    State::new("postgres_tablespace.present", &[ACCESS, "directory owner"], tablespace),
    State::new("postgres_tablespace.absent", &[ACCESS], |work| {
        remove(work, "TABLESPACE", ["pg_tablespace", "spcname"])
    }),
    State::new(
        "postgres_extension.present",
        &[ACCESS, "if_not_exists schema ext_version"],
        extension,
    ),
    State::new("postgres_extension.absent", &[ACCESS, "if_exists restrict cascade"], |work| {
        remove(work, "EXTENSION", ["pg_extension", "extname"])
    }),
    State::new("postgres_language.present", &[ACCESS], |work| {
        provide(work, "LANGUAGE", "SELECT 1 FROM pg_language WHERE lanname", "", &[])
    }),
    State::new("postgres_language.absent", &[ACCESS], |work| {
        remove(work, "LANGUAGE", ["pg_language", "lanname"])
    }),
];

/// Creates the object with `options`, or amends it. `select` ends with the column of names, and
/// gives a field for each amendment: an argument, and the words that change it.
fn provide(
    work: &Work,
    kind: &str,
    select: &str,
    options: &str,
    amendments: &[(&str, &str)],
) -> Result<Verdict> {
    let name = &work.step.name;
    let Some(row) = look(work, &format!("{select} = {}", quoted(name)))? else {
        return settle(work, &[format!("CREATE {kind} {}{options}", named(name))], "Present");
    };
    let mut statements = Vec::new();
    for ((argument, words), found) in amendments.iter().zip(row) {
        let Some(wanted) = work.step.text(argument).filter(|wanted| *wanted != found) else {
            continue;
        };
        statements.push(format!("ALTER {kind} {} {words} {}", named(name), named(&wanted)));
    }
    settle(work, &statements, "Parameters changed")
}

fn database(work: &Work) -> Result<Verdict> {
    let options = clauses(
        work,
        &[("owner", "OWNER"), ("template", "TEMPLATE"), ("tablespace", "TABLESPACE")],
        named,
    ) + &clauses(
        work,
        &[("encoding", "ENCODING"), ("lc_collate", "LC_COLLATE"), ("lc_ctype", "LC_CTYPE")],
        quoted,
    );
    let select = "SELECT pg_get_userbyid(datdba), spcname FROM pg_database \
        JOIN pg_tablespace t ON t.oid = dattablespace WHERE datname";
    provide(
        work,
        "DATABASE",
        select,
        &options,
        &[("owner", "OWNER TO"), ("tablespace", "SET TABLESPACE")],
    )
}

/// As in Salt, one that is there keeps its owner.
fn schema(work: &Work) -> Result<Verdict> {
    work.step.required("dbname")?;
    let options = clauses(work, &[("owner", "AUTHORIZATION")], named);
    provide(work, "SCHEMA", "SELECT 1 FROM pg_namespace WHERE nspname", &options, &[])
}

fn tablespace(work: &Work) -> Result<Verdict> {
    let place = quoted(&work.step.required("directory")?);
    let options = format!("{} LOCATION {place}", clauses(work, &[("owner", "OWNER")], named));
    let select = "SELECT pg_get_userbyid(spcowner) FROM pg_tablespace WHERE spcname";
    provide(work, "TABLESPACE", select, &options, &[("owner", "OWNER TO")])
}

fn extension(work: &Work) -> Result<Verdict> {
    let options = clauses(work, &[("schema", "SCHEMA"), ("ext_version", "VERSION")], named);
    let select = "SELECT nspname, extversion FROM pg_extension \
        JOIN pg_namespace n ON n.oid = extnamespace WHERE extname";
    provide(
        work,
        "EXTENSION",
        select,
        &options,
        &[("schema", "SET SCHEMA"), ("ext_version", "UPDATE TO")],
    )
}
