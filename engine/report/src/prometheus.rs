//! Metrics in Prometheus's text format, as node_exporter's textfile collector reads them.

use std::fs::Permissions;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use converge_lang::{Diagnostic, Result, secrets};

use crate::console::harmless;

#[derive(Default)]
pub struct Metrics {
    text: String,
}

pub struct Sample {
    pub labels: Vec<(&'static str, String)>,
    pub value: f64,
}

impl Sample {
    pub fn new(value: impl Into<f64>) -> Self {
        Self { labels: Vec::new(), value: value.into() }
    }

    #[must_use]
    pub fn label(mut self, name: &'static str, value: impl ToString) -> Self {
        self.labels.push((name, value.to_string()));
        self
    }
}

impl Metrics {
    /// Call it once for each name. No two samples may have the same labels.
    pub fn gauge(&mut self, name: &str, help: &str, samples: impl IntoIterator<Item = Sample>) {
        self.text += &format!("# HELP {name} {}\n# TYPE {name} gauge\n", escaped(help));
        for Sample { labels, value } in samples {
            let label = |(name, text): &(&str, String)| {
                let text = escaped(&harmless(&secrets::mask(text))).replace('"', "\\\"");
                format!("{name}=\"{text}\"")
            };
            let labels = labels.iter().map(label).collect::<Vec<_>>().join(",");
            let labels = if labels.is_empty() { labels } else { format!("{{{labels}}}") };
            self.text += &format!("{name}{labels} {value}\n");
        }
    }

    /// The collector runs as another account, and must never see half a file.
    pub fn write(&self, path: &Path) -> Result<()> {
        let write = || {
            if path.metadata().is_ok_and(|old| !old.is_file()) {
                return std::fs::write(path, &self.text);
            }
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
            new.write_all(self.text.as_bytes())?;
            new.as_file().set_permissions(Permissions::from_mode(0o644))?;
            new.persist(&path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| Diagnostic::io("write", path, &error))
    }
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('\n', "\\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_stays_one_quoted_text() {
        let mut metrics = Metrics::default();
        metrics.gauge("up", "Is it?", [Sample::new(1).label("a", "\"}\n\\\x1b"), Sample::new(0.5)]);
        let samples = metrics.text.lines().skip(2).collect::<Vec<_>>();
        assert_eq!(samples, [r#"up{a="\"}\n\\\\u{1b}"} 1"#, "up 0.5"]);
    }
}
