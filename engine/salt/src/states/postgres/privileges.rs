//! `postgres_privileges`.

use converge_contract::Result;

use super::{ACCESS, look, named, quoted, settle};
use crate::states::{State, Verdict, Work};

const OBJECT: &str = "object_name object_type privileges prepend";

pub const STATES: &[State] = &[
    State::new("postgres_privileges.present", &[ACCESS, OBJECT, "grant_option"], |work| {
        grant(work, true)
    }),
    State::new("postgres_privileges.absent", &[ACCESS, OBJECT], |work| grant(work, false)),
];

/// Each type with what `ALL` stands for, and a query for its objects' `name` and `acl`.
const TYPES: [[&str; 3]; 6] = [
    ["database", "CREATE,CONNECT,TEMPORARY", "datname AS name, datacl AS acl FROM pg_database"],
    ["schema", "CREATE,USAGE", "nspname AS name, nspacl AS acl FROM pg_namespace"],
    ["tablespace", "CREATE", "spcname AS name, spcacl AS acl FROM pg_tablespace"],
    ["language", "USAGE", "lanname AS name, lanacl AS acl FROM pg_language"],
    [
        "table",
        "SELECT,INSERT,UPDATE,DELETE,TRUNCATE,REFERENCES,TRIGGER",
        "relname AS name, relacl AS acl FROM pg_class WHERE relkind IN ('r', 'v', 'm', 'p', 'f')",
    ],
    [
        "sequence",
        "USAGE,SELECT,UPDATE",
        "relname AS name, relacl AS acl FROM pg_class WHERE relkind = 'S'",
    ],
];

fn grant(work: &Work, is_wanted: bool) -> Result<Verdict> {
    let (step, role) = (work.step, named(&work.step.name));
    let (kind, object) = (step.required("object_type")?, step.required("object_name")?);
    if kind == "group" {
        return membership(work, &object, is_wanted);
    }
    let known = TYPES.iter().find(|known| known[0] == kind);
    let [_, all, objects] = known.ok_or_else(|| {
        step.wrong(
            "object_type",
            "database, schema, tablespace, language, table, sequence or group",
        )
    })?;
    let rights = step.texts("privileges").join(",").to_uppercase().replace(' ', "");
    let rights = if rights.split(',').any(|right| right == "ALL") { all } else { &*rights };
    let rights = Vec::from_iter(
        rights.split(',').map(|right| if right == "TEMP" { "TEMPORARY" } else { right }),
    );
    if !rights.iter().all(|right| all.split(',').any(|known| known == *right)) {
        return Err(step.wrong("privileges", &format!("`ALL`, or among {all}")).into());
    }
    let schema =
        objects.contains("pg_class").then(|| step.text("prepend").unwrap_or("public".into()));
    let (target, chosen) = match (&schema, &*object) {
        (Some(schema), "ALL") => {
            (format!("ALL {kind}S IN SCHEMA {}", named(schema)), "true".into())
        }
        (Some(schema), _) => (
            format!("{kind} {}.{}", named(schema), named(&object)),
            format!("name = {}", quoted(&object)),
        ),
        (None, _) => (format!("{kind} {}", named(&object)), format!("name = {}", quoted(&object))),
    };
    let within = schema
        .map(|schema| format!(" AND relnamespace = to_regnamespace({})", quoted(&named(&schema))));
    let passes_on = step.flag("grant_option", false);
    let held = format!(
        "SELECT count(DISTINCT privilege_type) FROM aclexplode(acl) WHERE grantee = to_regrole({}) \
         AND privilege_type IN ('{}') AND (is_grantable OR NOT {passes_on})",
        quoted(&role),
        rights.join("', '"),
    );
    let (count, within) = (if is_wanted { rights.len() } else { 0 }, within.unwrap_or_default());
    let sql = format!(
        "SELECT bool_and(({held}) = {count}) FROM (SELECT {objects}{within}) o WHERE {chosen}"
    );
    // With no object at all, only a grant on one that was named has something to fail at.
    let is_settled = match look(work, &sql)?.unwrap_or_default().concat().as_str() {
        "" => !is_wanted || object == "ALL",
        verdict => verdict == "t",
    };
    let option = if passes_on { " WITH GRANT OPTION" } else { "" };
    conclude(work, is_settled, is_wanted, &format!("{} ON {target}", rights.join(", ")), option)
}

fn membership(work: &Work, group: &str, is_wanted: bool) -> Result<Verdict> {
    let passes_on = work.step.flag("grant_option", false);
    let sql = format!(
        "SELECT 1 FROM pg_auth_members WHERE roleid = to_regrole({}) AND member = to_regrole({}) \
         AND (admin_option OR NOT {passes_on})",
        quoted(&named(group)),
        quoted(&named(&work.step.name)),
    );
    let option = if passes_on { " WITH ADMIN OPTION" } else { "" };
    conclude(work, look(work, &sql)?.is_some() == is_wanted, is_wanted, &named(group), option)
}

fn conclude(
    work: &Work,
    is_settled: bool,
    is_wanted: bool,
    what: &str,
    option: &str,
) -> Result<Verdict> {
    let role = named(&work.step.name);
    let (statement, outcome) = match is_wanted {
        true => (format!("GRANT {what} TO {role}{option}"), "Present"),
        false => (format!("REVOKE {what} FROM {role}"), "Absent"),
    };
    settle(work, &Vec::from_iter((!is_settled).then_some(statement)), outcome)
}
