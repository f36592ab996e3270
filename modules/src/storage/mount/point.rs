//! What is mounted at a path now.

use converge_host::read::{Attempt, Content, Query, Read, RealPath, Replies, Stat, StatOf};
use converge_host::{HostError, Result};
use converge_lang::utf8;

use super::fstab::unescape;

pub struct Point {
    pub exists: bool,
    pub is_mounted: bool,
    /// Whether what is mounted there is the source that was asked about.
    pub has_source: bool,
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
        let is_same = stat.ok().flatten().zip(source_stat).is_some_and(|(at, of)| shows(&at, &of));
        let has_source = mounted.is_some()
            && (is_same || mounted == self.source || mounted == real_source.flatten());
        Ok(Point { exists, is_mounted: mounted.is_some(), has_source })
    }
}

/// Whether the mount point is a bind mount of the source, or lies on the device that it is.
fn shows(point: &Stat, source: &Stat) -> bool {
    let (major, minor) = (u64::from(source.special_device.0), u64::from(source.special_device.1));
    let device = (major << 8) | (minor & 0xff) | ((minor & !0xff) << 12);
    (point.device, point.inode) == (source.device, source.inode) || point.device == device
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
