//! Images: their names, their platforms, and pulling them.

use std::fmt;

use converge_host::{Command, Reader};

use super::{Docker, Json, Object};
use crate::prelude::*;
use converge_contract::Subject;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImageName {
    Id(String),
    /// The tag may be a digest, such as `sha256:…`.
    Tagged {
        repository: String,
        tag: String,
    },
}

impl ImageName {
    /// `tag` counts only if the name has neither a tag nor a digest.
    pub fn new(name: &str, tag: &str) -> Result<Self> {
        let is_id =
            |digits: &str| digits.len() == 64 && digits.bytes().all(|b| b.is_ascii_hexdigit());
        if name.strip_prefix("sha256:").is_some_and(is_id) {
            return Ok(Self::Id(name.into()));
        }
        let own_tag = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
        let (repository, tag) = name.rsplit_once('@').or(own_tag).unwrap_or((name, tag));
        let is_plain = |text: &str, others: &str| {
            text.starts_with(|c: char| c.is_ascii_alphanumeric() || "_[".contains(c))
                && text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
        };
        let tag = if tag.is_empty() { "latest" } else { tag };
        if !is_plain(repository, "_.-:/[]") || !is_plain(tag, "_.-:") {
            return Err(Failure::new(format!(
                "`{repository}:{tag}` is not an image's name; write one such as `example.com/web:1.2`"
            )));
        }
        Ok(Self::Tagged { repository: repository.into(), tag: tag.into() })
    }

    pub fn object(&self) -> Object {
        Object::Image(self.to_string())
    }

    /// The repository and the tag. `purpose` completes "an image's id cannot be ...".
    pub fn parts(&self, purpose: &str) -> Result<(&str, &str)> {
        match self {
            Self::Tagged { repository, tag } => Ok((repository, tag)),
            Self::Id(_) => {
                Err(Failure::new(format!("an image's id cannot be {purpose}; give its name")))
            }
        }
    }

    /// The effect of a `verb` such as "pulls": sure for a missing image, unknown for one that is there.
    pub fn arrival(&self, verb: &str, before: Option<&Value>) -> Effect {
        match before {
            Some(_) => Effect::unknown(format!("{verb} the image {self} again")),
            None => {
                Effect::state(Subject::Other("image"), self.to_string(), None, Some(Map::new()))
            }
        }
    }

    /// The name as `docker` prints it, without what Docker Hub's images have in common.
    pub fn familiar(&self) -> String {
        self.to_string().trim_start_matches("docker.io/").trim_start_matches("library/").into()
    }

    pub fn with_registry(&self) -> String {
        let name = self.to_string();
        let is_host = |(first, _): (&str, &str)| first.contains(['.', ':']) || first == "localhost";
        if name.split_once('/').is_some_and(is_host) { name } else { format!("docker.io/{name}") }
    }

    /// The name in the `actions` of a result, where a digest follows a colon too.
    pub fn in_actions(&self) -> String {
        self.to_string().replace('@', ":")
    }
}

impl fmt::Display for ImageName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => f.write_str(id),
            Self::Tagged { repository, tag } if tag.contains(':') => {
                write!(f, "{repository}@{tag}")
            }
            Self::Tagged { repository, tag } => write!(f, "{repository}:{tag}"),
        }
    }
}

/// `os/architecture/variant`, in one spelling.
#[derive(Debug, PartialEq, Eq)]
pub struct Platform(String);

impl Platform {
    /// What is left out is taken from the engine's [version](Object::Version).
    pub fn wanted(text: &str, version: Option<&Value>) -> Self {
        let own = |key| version.map_or("", |version| version.text(key));
        match text.to_lowercase().splitn(3, '/').collect::<Vec<_>>()[..] {
            [os, architecture, variant] => Self::new(os, architecture, variant),
            [os, architecture] => Self::new(os, architecture, ""),
            [os @ ("linux" | "windows")] => Self::new(os, own("Arch"), ""),
            _ => Self::new(own("Os"), &text.to_lowercase(), ""),
        }
    }

    pub fn of(image: &Value) -> Self {
        Self::new(image.text("Os"), image.text("Architecture"), image.text("Variant"))
    }

    fn new(os: &str, architecture: &str, variant: &str) -> Self {
        let (architecture, level) = match (architecture, variant.trim_start_matches('v')) {
            ("i386", _) => ("386", ""),
            ("x86_64" | "x86-64" | "amd64", level) => {
                ("amd64", if level == "1" { "" } else { level })
            }
            ("aarch64" | "arm64", level) => ("arm64", if level == "8" { "" } else { level }),
            ("armhf", _) | ("arm", "") => ("arm", "7"),
            ("armel", _) => ("arm", "6"),
            other => other,
        };
        let variant = if level.is_empty() { String::new() } else { format!("/v{level}") };
        Self(format!("{os}/{architecture}{variant}"))
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Docker {
    /// `docker` itself pulls, since it knows the credentials.
    pub fn pull_command(&self, name: &ImageName, platform: Option<&str>) -> Command {
        self.command(["pull", "--quiet"]).option("--platform", platform).arg(name.to_string())
    }

    /// Pulls an image, and describes it.
    pub fn pull(&self, name: &ImageName, platform: Option<&str>) -> Run {
        let action = format!("pull {name}");
        Run::new(self.pull_command(name, platform), move |output, outcome| {
            Self::require(output, &action).map(|()| outcome)
        })
    }

    /// Describes an image that must exist.
    pub async fn image(&self, host: &Reader, name: &ImageName) -> Result<Value> {
        let found = self.find(host, name.object()).await?;
        found.ok_or_else(|| Failure::new(format!("Docker has no image {name}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_is_not_a_tag() {
        let full = |name| ImageName::new(name, "x").unwrap().to_string();
        assert_eq!(full("host:5000/web"), "host:5000/web:x");
        assert_eq!(full("host:5000/web:1"), "host:5000/web:1");
        assert_eq!(full("web:1@sha256:ab"), "web:1@sha256:ab");
        assert!(
            ["", "--all", "a b", "a:b?c"].iter().all(|name| ImageName::new(name, "x").is_err())
        );
    }

    #[test]
    fn platforms_have_one_spelling() {
        let version = map! { "Os" => "linux", "Arch" => "arm64" }.into();
        for text in ["linux", "aarch64", "Linux/arm64/v8"] {
            assert_eq!(Platform::wanted(text, Some(&version)).to_string(), "linux/arm64");
        }
    }
}
