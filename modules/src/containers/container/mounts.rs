//! The parameters `mounts` and `volumes`.

use converge_host::read::RealPath;

use crate::containers::engine::{Json, json};
use crate::files::paths;
use crate::prelude::*;

const MODES: &[&str] = &[
    "ro",
    "rw",
    "z",
    "Z",
    "nocopy",
    "consistent",
    "delegated",
    "cached",
    "private",
    "rprivate",
    "shared",
    "rshared",
    "slave",
    "rslave",
];

#[derive(Params)]
pub struct Mount {
    /// The path in the container.
    target: String,
    /// A path on the host, or a volume's name. Without it, a volume is anonymous.
    source: Option<String>,
    /// What is mounted.
    #[param(default = "volume")]
    r#type: Kind,
    /// Mount it read-only.
    read_only: Option<bool>,
    /// How closely the two sides must agree.
    consistency: Option<Consistency>,
    /// For `bind`: how mounts below it spread.
    propagation: Option<Propagation>,
    /// For `bind`: leave out the mounts below it.
    non_recursive: Option<bool>,
    /// For `bind`: make a missing source.
    create_mountpoint: Option<bool>,
    /// For `bind`: leave the mounts below it writable.
    read_only_non_recursive: Option<bool>,
    /// For `bind`: fail unless the mounts below it can be read-only too.
    read_only_force_recursive: Option<bool>,
    /// For `volume`: do not fill a new one from the image.
    no_copy: Option<bool>,
    /// For `volume`: its labels.
    labels: Option<Map>,
    /// For `volume`: its driver.
    volume_driver: Option<String>,
    /// For `volume`: that driver's options.
    volume_options: Option<Map>,
    /// For `volume` and `image`: the folder in it to mount.
    subpath: Option<String>,
    /// For `tmpfs`: its size.
    tmpfs_size: Option<String>,
    /// For `tmpfs`: its mode, in octal digits.
    tmpfs_mode: Option<String>,
    /// For `tmpfs`: more options, each a mapping with one entry. Needs Docker 27.
    tmpfs_options: Option<Vec<Map>>,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Bind,
    Npipe,
    Tmpfs,
    Volume,
    Cluster,
    Image,
}

#[derive(Choice)]
enum Consistency {
    Cached,
    Consistent,
    Default,
    Delegated,
}

#[derive(Choice)]
enum Propagation {
    Private,
    Rprivate,
    Shared,
    Rshared,
    Slave,
    Rslave,
}

pub fn settings(mounts: Vec<Mount>) -> Result<Vec<Map>, String> {
    mounts.into_iter().map(Mount::settings).collect()
}

impl Mount {
    fn settings(self) -> Result<Map, String> {
        let (kind, target) = (self.r#type, &self.target);
        if self.source.is_none() && ![Kind::Tmpfs, Kind::Volume].contains(&kind) {
            return Err(format!("needs a `source` for {target}"));
        }
        let octal = |digits: &String| {
            u32::from_str_radix(digits, 8)
                .map_err(|_| format!("has `{digits}` for a mode; write one such as \"1770\""))
        };
        let pairs = |option: &Map| -> Vec<String> {
            option
                .iter()
                .flat_map(|(name, value)| [name, value])
                .filter(|part| !part.is_null())
                .map(json::spell)
                .collect()
        };
        let subpath =
            if kind == Kind::Image { "ImageOptions.Subpath" } else { "VolumeOptions.Subpath" };
        let mount = json::given(map! {
            "Type" => kind.to_string(),
            "Source" => self.source,
            "Target" => target,
            "ReadOnly" => self.read_only,
            "Consistency" => self.consistency.map(|choice| choice.to_string()),
            "BindOptions.Propagation" => self.propagation.map(|choice| choice.to_string()),
            "BindOptions.NonRecursive" => self.non_recursive,
            "BindOptions.CreateMountpoint" => self.create_mountpoint,
            "BindOptions.ReadOnlyNonRecursive" => self.read_only_non_recursive,
            "BindOptions.ReadOnlyForceRecursive" => self.read_only_force_recursive,
            "VolumeOptions.NoCopy" => self.no_copy,
            "VolumeOptions.Labels" => self.labels.as_ref().map(json::spell_all),
            "VolumeOptions.DriverConfig.Name" => self.volume_driver,
            "VolumeOptions.DriverConfig.Options" => self.volume_options.as_ref().map(json::spell_all),
            subpath => self.subpath,
            "TmpfsOptions.SizeBytes" => self.tmpfs_size.as_deref().map(json::size).transpose()?,
            "TmpfsOptions.Mode" => self.tmpfs_mode.as_ref().map(octal).transpose()?,
            "TmpfsOptions.Options" => self.tmpfs_options.map(|options| Value::from_iter(options.iter().map(pairs))),
        });
        let groups = mount.keys().filter_map(|key| key.as_str()?.strip_suffix("Options"));
        match groups.map(str::to_lowercase).find(|group| *group != kind.to_string()) {
            Some(other) => {
                Err(format!("gives {target}, of type `{kind}`, an option that is for `{other}`"))
            }
            None => Ok(mount),
        }
    }
}

/// `volumes`, sorted by whether they have a source.
#[derive(Default)]
pub struct Volumes {
    /// As `source:path:modes`.
    pub binds: Vec<String>,
    pub anonymous: Vec<String>,
}

impl Volumes {
    pub async fn new(task: &Task, written: &[Value], mounts: &[Value]) -> Result<Self> {
        let are_modes = |text: &str| text.split(',').all(|mode| MODES.contains(&mode));
        let mut targets: Vec<_> =
            mounts.iter().map(|mount| mount.text("Target").to_owned()).collect();
        let mut volumes = Self::default();
        for text in written.iter().map(Value::to_string) {
            let (source, target, modes) = match text.split(':').collect::<Vec<_>>()[..] {
                [target] => (None, target, ""),
                [target, modes] if are_modes(modes) => (None, target, modes),
                [source, target] => (Some(source), target, "rw"),
                [source, target, modes] if are_modes(modes) => (Some(source), target, modes),
                _ => {
                    return Err(Failure::new(format!(
                        "the volume `{text}` is not `[source:]path[:modes]`, with modes such as `ro,z`"
                    )));
                }
            };
            targets.push(target.into());
            match source {
                Some(source) => volumes
                    .binds
                    .push(format!("{}:{target}:{modes}", absolute(task, source).await?)),
                None => volumes.anonymous.push(text.clone()),
            }
        }
        targets.sort();
        match targets.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => {
                Err(Failure::new(format!("{} is mounted twice in `mounts` and `volumes`", pair[0])))
            }
            None => Ok(volumes),
        }
    }
}

/// A source that begins with `~` or `.` is a path, which the engine wants in full.
async fn absolute(task: &Task, source: &str) -> Result<String> {
    let path = match source.chars().next() {
        Some('~') => HostPath::expand(&task.host, source).await?.0,
        Some('.') => {
            paths::join(&task.host.read(RealPath(".".into())).await?.unwrap_or_default(), source)
        }
        _ => return Ok(source.into()),
    };
    Ok(converge_lang::library::paths::normalize(&path))
}
