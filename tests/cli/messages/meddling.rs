//! Runs in which another program acts at a chosen moment of a write.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::project::{CONVERGE, Project, Ran};

pub const BACKENDS: [Backend; 2] = [Backend::Native, Backend::Shell];

#[derive(Clone, Copy, Debug)]
pub enum Backend {
    Native,
    Shell,
}

#[derive(Clone, Copy, Debug)]
pub enum Moment {
    /// After a file was read, and before it is checked and replaced.
    Staging,
    /// Before each step that may change a staged file's attributes.
    Dressing,
    Replaced,
    Linking,
}

static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let library =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("meddle-{}.so", std::process::id()));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/messages/meddle.c");
    let mut compiler = Command::new("cc");
    assert!(
        compiler.args(["-shared", "-fPIC", source, "-o"]).arg(&library).status().unwrap().success()
    );
    library
});

impl Project {
    /// The script finds converge's process number in the file `pid`.
    pub fn run_meddled(
        &self,
        (backend, moment): (Backend, Moment),
        script: &str,
        arguments: &[&str],
    ) -> Ran {
        let mut command = self.command("sh");
        command
            .args(["-c", "echo $$ >pid; LD_PRELOAD=$MEDDLER exec \"$@\"", "sh", CONVERGE])
            .args(arguments);
        match backend {
            Backend::Native => {
                command
                    .env("CONVERGE_HELPER", "true")
                    .env("MEDDLER", &*LIBRARY)
                    .env("MEDDLE", script)
                    .env("MEDDLE_AT", format!("{moment:?}"));
            }
            Backend::Shell => {
                self.wrap_programs(moment, script);
                command.env("CONVERGE_HELPER", "false").env("PATH", self.search_path());
            }
        }
        self.ran(command.output().unwrap())
    }

    fn wrap_programs(&self, moment: Moment, script: &str) {
        let programs: &[&str] = match moment {
            Moment::Staging => &["sync"],
            Moment::Dressing => &["chmod", "chown", "cp", "rm", "sync"],
            Moment::Linking => &["ln"],
            Moment::Replaced => {
                return self.add_program("mv", &format!("/bin/mv \"$@\" && {script}"));
            }
        };
        for program in programs {
            self.precede(program, script);
        }
    }
}
