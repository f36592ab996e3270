//! The fleet's status as metrics.

use converge_report::prometheus::{Metrics, Sample};

use super::row::Row;

/// Each metric's name, the list that it counts, and its help.
const COUNTS: [(&str, &str, &str); 3] = [
    ("converge_pending_handlers", "pending_handlers", "Notifications whose handlers have not run."),
    ("converge_edited_files", "edited", "Paths that are not as a run left them."),
    ("converge_unreadable_journals", "unreadable", "Accounts whose journal could not be read."),
];

pub(super) fn of(rows: &[Row]) -> Metrics {
    let mut metrics = Metrics::default();
    let sample = |row: &Row, value: f64| Sample::new(value).label("host", &row.host);
    let flag = |row: &Row, is_so: bool| sample(row, u8::from(is_so).into());
    let answered = || rows.iter().filter(|row| row.trouble.is_none());
    let applied = || answered().filter(|row| row.is_applied());
    metrics.gauge(
        "converge_status_timestamp_seconds",
        "When the hosts were asked.",
        [Sample::new(chrono::Utc::now().timestamp() as f64)],
    );
    metrics.gauge(
        "converge_host_up",
        "Whether the host told its status.",
        rows.iter().map(|row| flag(row, row.trouble.is_none())),
    );
    metrics.gauge(
        "converge_last_run_info",
        "The run that was last applied.",
        applied().map(|row| labelled(flag(row, true), row)),
    );
    metrics.gauge(
        "converge_last_run_timestamp_seconds",
        "When that run ended, or else began.",
        applied().filter_map(|row| Some(sample(row, row.time()?.timestamp() as f64))),
    );
    metrics.gauge(
        "converge_last_run_success",
        "Whether there is such a run, and its result is ok.",
        answered().map(|row| flag(row, row.applied("result") == "ok")),
    );
    for (name, list, help) in COUNTS {
        metrics.gauge(name, help, answered().map(|row| sample(row, row.list(list).len() as f64)));
    }
    metrics.gauge(
        "converge_reboot_required",
        "Whether the host is waiting for a reboot.",
        answered().map(|row| flag(row, !row.list("reboot").is_empty())),
    );
    metrics
}

fn labelled(sample: Sample, row: &Row) -> Sample {
    sample
        .label("commit", row.applied("commit"))
        .label("dirty", row.is_dirty())
        .label("playbook", row.applied("command"))
        .label("by", row.applied("by"))
        .label("result", row.applied("result"))
}
