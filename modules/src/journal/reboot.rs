//! Whether a host is waiting for a reboot.

use converge_host::read::{Attempt, Clock, Content, Entries, Entry, Query, Read, Replies, StatOf};

/// Debian's packages make it.
const MARKER: &str = "/run/reboot-required";

/// Gives the reasons in words. What cannot be read is no reason.
pub(super) struct PendingReboot;

type Kernels = (Content, Content, Clock, Entries);

fn parts() -> (Attempt<StatOf>, Attempt<Kernels>) {
    let [release, uptime] = ["/proc/sys/kernel/osrelease", "/proc/uptime"].map(String::from);
    let images = Entries { path: "/boot".into(), depth: Some(1), follow: false };
    (Attempt(StatOf::path(MARKER)), Attempt((Content(release), Content(uptime), Clock, images)))
}

impl Query for PendingReboot {
    type Answer = Vec<String>;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        parts().list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<Vec<String>> {
        let (marker, kernels) = parts().answer(replies)?;
        let marker = matches!(marker, Ok(Some(_))).then(|| format!("{MARKER} exists"));
        let kernel = kernels.ok().and_then(|(release, uptime, now, images)| {
            let uptime = String::from_utf8(uptime?).ok()?.split(' ').next()?.parse::<f64>().ok()?;
            newer_kernel(String::from_utf8(release?).ok()?.trim(), now - uptime, &images)
        });
        Ok(marker.into_iter().chain(kernel).collect())
    }
}

/// One that was there at the last boot has been passed over, as when another is pinned.
fn newer_kernel(running: &str, booted: f64, images: &[Entry]) -> Option<String> {
    let images = images.iter().filter(|it| it.stat.is_file() && it.stat.changed > booted);
    let releases = images.filter_map(|image| image.path.strip_prefix("vmlinuz-"));
    let newest = releases.max_by_key(|release| numbers(release))?;
    (numbers(newest) > numbers(running))
        .then(|| format!("kernel {newest} is installed, and {running} runs"))
}

fn numbers(release: &str) -> Vec<u64> {
    release.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
}
