//! What `verify` found, for Prometheus.

use converge_report::prometheus::{Metrics, Sample};
use converge_run::{Recap, Tally};

use crate::exit::Exit;

pub(super) fn of(exit: Exit, recap: &Recap) -> Metrics {
    let mut metrics = Metrics::default();
    metrics.gauge(
        "converge_verify_exit_code",
        "0 if there is no drift, 6 if there is, and 7 if that is unknown.",
        [Sample::new(exit.code())],
    );
    let now = chrono::Utc::now().timestamp() as f64;
    metrics.gauge("converge_verify_timestamp_seconds", "When verify ended.", [Sample::new(now)]);

    let mut by_host = |name, help, value: &dyn Fn(&converge_project::HostName, Tally) -> usize| {
        let sample = |host| {
            let tally = recap.tallies.get(host).copied().unwrap_or_default();
            Sample::new(value(host, tally) as f64).label("host", host)
        };
        metrics.gauge(name, help, recap.hosts.keys().map(sample));
    };
    by_host(
        "converge_verify_drifted_tasks",
        "Tasks that would change the host, and are not accepted.",
        &|host, _| recap.drift(host),
    );
    by_host(
        "converge_verify_unknown_tasks",
        "Tasks that may change the host, and are not accepted.",
        &|_, tally| tally.unjudged,
    );
    by_host("converge_verify_accepted_tasks", "Tasks that converge.yaml accepts.", &|_, tally| {
        tally.accepted_changes + tally.accepted_unknowns
    });
    by_host("converge_verify_failed_tasks", "Tasks that would fail.", &|host, _| {
        recap.hosts[host].failed as usize
    });
    by_host("converge_verify_unreachable", "1 if the host could not be reached.", &|host, _| {
        usize::from(recap.hosts[host].unreachable > 0)
    });
    metrics
}
