//! What is mounted at a path now.

use converge_host::read::{Attempt, Content, Query, Read, RealPath, Replies, StatOf};
use converge_host::{HostError, Result};
use converge_lang::utf8;

use super::fstab::unescape;

pub struct Point {
    pub exists: bool,
    pub is_mounted: bool,
    /// Whether what is mounted there is the source that was asked about.
    pub has_source: bool,
    /// The same as Ansible sees it, which knows a device only by the name that the kernel gives.
    pub has_source_by_name: bool,
}

type Place = (Attempt<StatOf>, RealPath);

pub struct PointOf {
    source: Option<String>,
    reads: (Content, Attempt<StatOf>, RealPath, Option<Place>),
}

impl PointOf {
    pub fn new(path: &str, source: Option<&str>) -> Self {
        let stat = |path: &str| Attempt(StatOf::target(path));
        let device = source.map(device_path).map(|device| (stat(&device), RealPath(device)));
        let reads =
            (Content("/proc/self/mounts".into()), stat(path), RealPath(path.into()), device);
        Self { source: source.map(String::from), reads }
    }
}

impl Query for PointOf {
    type Answer = Point;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.reads.list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> Result<Point> {
        let (table, stat, real, device) = self.reads.answer(replies)?;
        let table = table.ok_or_else(|| HostError::failed("the host has no /proc/self/mounts"))?;
        let table = utf8::decode(&table);
        let mut rows = table.lines().filter_map(|line| {
            let mut fields = line.split(' ').map(unescape);
            fields.next().zip(fields.next())
        });
        let mounted = rows.rfind(|(_, path)| Some(path) == real.as_ref()).map(|row| row.0);
        // A dead network mount cannot be looked at, and must still be found.
        let exists = !matches!(stat, Ok(None));
        let (source_stat, real_source) = device.unzip();
        let source_stat = source_stat.and_then(|stat| stat.ok().flatten());
        let both = stat.ok().flatten().zip(source_stat);
        let is_bound = both.as_ref().is_some_and(|(at, of)| at.identity() == of.identity());
        let is_on_device = both.is_some_and(|(at, of)| at.lies_on(&of));
        let is_mounted = mounted.is_some();
        let has_source_by_name = is_mounted && (is_bound || mounted == self.source);
        let has_source =
            has_source_by_name || is_mounted && (is_on_device || mounted == real_source.flatten());
        Ok(Point { exists, is_mounted, has_source, has_source_by_name })
    }
}

/// udev's link for a source such as `UUID=...`.
fn device_path(source: &str) -> String {
    match source.split_once('=') {
        Some((tag @ ("UUID" | "LABEL" | "PARTUUID" | "PARTLABEL"), value)) => {
            format!("/dev/disk/by-{}/{}", tag.to_lowercase(), value.trim_matches('"'))
        }
        _ => source.into(),
    }
}
