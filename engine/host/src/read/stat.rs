//! A file's metadata, as both GNU and BusyBox `stat` print it.

/// Tab-separated. The readable times are the only portable source of fractions of a second.
pub(super) const FORMAT: &str =
    "%f\t%u\t%g\t%U\t%G\t%s\t%h\t%i\t%d\t%b\t%o\t%t\t%T\t%X\t%x\t%Y\t%y\t%Z\t%z";
/// The same fields without names and readable times, on which `stat` spends most of its time.
pub(super) const BRIEF_FORMAT: &str =
    "%f\t%u\t%g\t\t\t%s\t%h\t%i\t%d\t%b\t%o\t%t\t%T\t%X\t\t%Y\t\t%Z\t";
pub(super) const FIELDS: usize = 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Directory,
    Link,
    BlockDevice,
    CharacterDevice,
    Pipe,
    Socket,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stat {
    pub kind: FileKind,
    /// The permission bits, with set-user-id, set-group-id and sticky.
    pub mode: u32,
    pub uid: u32,
    pub gid: u32,
    /// The names, where the numbers have one. A brief [`Glance`](super::Glance) may lack them.
    pub owner: Option<String>,
    pub group: Option<String>,
    pub size: u64,
    pub links: u64,
    pub inode: u64,
    pub device: u64,
    pub blocks: u64,
    pub block_size: u64,
    /// The major and minor number of a device file.
    pub special_device: (u32, u32),
    /// Seconds since the epoch.
    pub accessed: f64,
    pub modified: f64,
    pub changed: f64,
}

impl Stat {
    pub fn is_file(&self) -> bool {
        self.kind == FileKind::File
    }

    pub fn is_directory(&self) -> bool {
        self.kind == FileKind::Directory
    }

    pub fn is_link(&self) -> bool {
        self.kind == FileKind::Link
    }

    /// The kind and the permissions in one number, as the kernel keeps them.
    pub(crate) fn raw_mode(&self) -> u32 {
        let kind = (0..16).map(|bits| bits << 12).find(|bits| kind(*bits) == Some(self.kind));
        kind.unwrap_or(0) | self.mode
    }

    /// In the form that [`Self::parse`] reads.
    pub(crate) fn line(&self) -> String {
        let Self {
            uid,
            gid,
            size,
            links,
            inode,
            device,
            blocks,
            block_size,
            special_device: (major, minor),
            ..
        } = self;
        let mode = self.raw_mode();
        let [owner, group] =
            [&self.owner, &self.group].map(|name| name.as_deref().unwrap_or("UNKNOWN"));
        let times = [self.accessed, self.modified, self.changed]
            .map(|time| format!("{time}\t-"))
            .join("\t");
        format!(
            "{mode:x}\t{uid}\t{gid}\t{owner}\t{group}\t{size}\t{links}\t{inode}\t{device}\t{blocks}\t{block_size}\t{major:x}\t{minor:x}\t{times}"
        )
    }

    /// Parses one line of [`FORMAT`]; anything after its fields is ignored.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let mut fields = line.trim_end_matches('\n').split('\t');
        let mut next = || fields.next();
        let hexadecimal = |text| u32::from_str_radix(text, 16).ok();
        let name = |text: &str| (!["UNKNOWN", ""].contains(&text)).then(|| text.to_owned());
        let raw_mode = hexadecimal(next()?)?;
        Some(Self {
            kind: kind(raw_mode)?,
            mode: raw_mode & 0o7777,
            uid: next()?.parse().ok()?,
            gid: next()?.parse().ok()?,
            owner: name(next()?),
            group: name(next()?),
            size: next()?.parse().ok()?,
            links: next()?.parse().ok()?,
            inode: next()?.parse().ok()?,
            device: next()?.parse().ok()?,
            blocks: next()?.parse().ok()?,
            block_size: next()?.parse().ok()?,
            special_device: (hexadecimal(next()?)?, hexadecimal(next()?)?),
            accessed: time(next()?, next()?)?,
            modified: time(next()?, next()?)?,
            changed: time(next()?, next()?)?,
        })
    }
}

fn kind(raw_mode: u32) -> Option<FileKind> {
    Some(match raw_mode >> 12 {
        0o01 => FileKind::Pipe,
        0o02 => FileKind::CharacterDevice,
        0o04 => FileKind::Directory,
        0o06 => FileKind::BlockDevice,
        0o10 => FileKind::File,
        0o12 => FileKind::Link,
        0o14 => FileKind::Socket,
        _ => return None,
    })
}

fn time(seconds: &str, readable: &str) -> Option<f64> {
    let nanoseconds = readable.split_once('.').and_then(|(_, rest)| rest.get(..9)?.parse().ok());
    Some(seconds.parse::<f64>().ok()? + nanoseconds.unwrap_or(0.0) * 1e-9)
}
