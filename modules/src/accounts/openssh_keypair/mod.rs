mod design;
pub(super) mod keygen;

use converge_host::read::{Stat, StatOf};
use converge_host::write::Source;
use converge_host::{Command, Reader};

use self::design::{Design, Format};
use self::keygen::{Key, KeyFile, PublicKey};
use super::State;
use crate::files::{FileAttributes, FileContent, Found, ManagedFile, Mode, paths};
use crate::prelude::*;
use converge_contract::Subject;

const PRIVATE_MODE: u32 = 0o600;
const PUBLIC_MODE: u32 = 0o644;

/// Makes an SSH key pair on the host with `ssh-keygen`, or removes it.
///
/// The owner, mode and labels are given to both files.
#[derive(Params, Clone)]
#[module(name = "community.crypto.openssh_keypair")]
#[module(returns("comment", "filename", "fingerprint", "public_key", "size", "type"))]
#[module(domain = &domains::FILES)]
#[module(prefetchable, has_source)]
pub struct OpensshKeypair {
    /// The private key. The public one has `.pub` added.
    path: HostPath,
    /// Whether the pair should exist.
    #[param(default = "present")]
    state: State,
    #[param(flatten)]
    design: Design,
    /// The comment in the public key. It can change without a new key.
    comment: Option<String>,
    /// The passphrase that protects the private key.
    #[param(secret)]
    passphrase: Option<String>,
    /// What becomes of a key that is not as asked. `never` keeps it, `fail` fails,
    /// `partial_idempotence` replaces it, and `full_idempotence` also replaces one that cannot be
    /// read. `always` replaces any key.
    #[param(default = "partial_idempotence")]
    regenerate: Regenerate,
    /// The same as `regenerate: always`.
    force: bool,
    /// `opensshbin` rules out `passphrase` and `private_key_format`. ssh-keygen does the work anyway.
    #[param(default = "auto")]
    backend: Backend,
    #[param(flatten)]
    attributes: FileAttributes,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Regenerate {
    Never,
    Fail,
    PartialIdempotence,
    FullIdempotence,
    Always,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Backend {
    Auto,
    Cryptography,
    Opensshbin,
}

/// The two files as they are.
struct Pair {
    private: Found,
    public: Found,
    key: Option<Key>,
}

impl Pair {
    fn public_key(&self) -> Option<PublicKey> {
        PublicKey::parse(&self.public.text()?)
    }
}

impl Module for OpensshKeypair {
    async fn plan(self, task: &Task) -> Result<Plan> {
        self.objection().map_or(Ok(()), |problem| Err(Failure::new(problem)))?;
        let pair = self.look(&task.host).await?;
        let mut plan = Plan::new(Outcome::new(self.describe(&pair)));
        if self.state == State::Absent {
            pair.private.remove(&mut plan);
            pair.public.remove(&mut plan);
            return Ok(plan);
        }
        let (effect, command) = match self.key_to_keep(&pair)? {
            None => (self.new_key_effect(&pair), self.generate()),
            Some((key, derived)) => {
                match self.plan_public(task, &mut plan, &pair, derived).await? {
                    Some(comment) if Format::of(key) == Format::Ssh => {
                        let [before, after] =
                            [&derived.comment, comment].map(|c| map! { "comment" => c });
                        (self.effect(Some(before), after), self.key_file().relabel(comment))
                    }
                    _ => {
                        pair.private.keep(task, &mut plan).await?;
                        return Ok(self.described_afresh(plan));
                    }
                }
            }
        };
        self.attributes.resolve(task, &mut plan, &[]).await?;
        let has_written_public = std::mem::replace(&mut plan.predicted.changed, true);
        // The old private key is not to be fetched for a diff.
        let task = Task { wants_diff: false, ..task.clone() };
        let this = self.clone();
        let prepare = Run::followed_by(command, move |host, output, outcome| async move {
            let folder = output.require(format_args!("make the key {}", this.path))?.stdout_text();
            let removal = Run::unchecked(Command::new(["rm", "-rf", "--", &folder]));
            let folder = folder.into_owned();
            let install = Step::deferred(move |_, outcome| async move {
                let pair = match has_written_public {
                    true => Pair { public: this.look(&host).await?.public, ..pair },
                    false => pair,
                };
                this.plan_install(&task, pair, &folder, outcome).await
            });
            Ok(Plan::new(outcome).with(install.with_cleanup(removal)))
        });
        plan.add([effect], prepare);
        Ok(self.described_afresh(plan))
    }
}

impl OpensshKeypair {
    fn key_file(&self) -> KeyFile {
        let passphrase = self.passphrase.clone().filter(|text| !text.is_empty());
        KeyFile { path: self.path.0.clone(), passphrase }
    }

    fn objection(&self) -> Option<&'static str> {
        let has_passphrase = self.key_file().passphrase.is_some();
        let has_format = self.design.private_key_format != Format::Auto;
        let mut texts = self.comment.iter().chain(&self.passphrase);
        if has_passphrase && self.backend == Backend::Opensshbin {
            Some("`passphrase` cannot be used with `backend: opensshbin`")
        } else if has_format && !has_passphrase && self.backend != Backend::Cryptography {
            Some("`private_key_format` needs `backend: cryptography`")
        } else if texts.any(|text| text.contains(['\r', '\n'])) {
            Some("`comment` and `passphrase` cannot hold a line break")
        } else {
            self.design.objection()
        }
    }

    async fn look(&self, host: &Reader) -> Result<Pair> {
        let file = |path: String| ManagedFile::new(path).attributes(&self.attributes);
        let (private, public) = (file(self.path.0.clone()), file(format!("{}.pub", self.path)));
        let folder = paths::parent(&self.path);
        let query = (private.inspect(), public.read(), self.key_file(), StatOf::target(folder));
        let (private, public, key, parent) = host.read(query).await?;
        if !parent.is_some_and(|parent| parent.is_directory()) {
            return Err(
                Failure::new(format!("The directory {folder} does not exist")).with("name", folder)
            );
        }
        match [&private, &public].iter().find(|file| file.stat().is_some_and(Stat::is_directory)) {
            Some(file) => Err(Failure::new(format!("{} is a directory, not a key", file.path()))),
            None => Ok(Pair { private, public, key }),
        }
    }

    fn describe(&self, pair: &Pair) -> Map {
        let public = pair.public_key().unwrap_or_default();
        map! {
            "size" => self.design.size(),
            "type" => self.design.r#type.to_string(),
            "filename" => &*self.path,
            "fingerprint" => pair.key.as_ref().map_or("", |key| &key.fingerprint),
            "public_key" => public.text,
            "comment" => public.comment,
        }
    }

    fn described_afresh(self, mut plan: Plan) -> Plan {
        if plan.predicted.changed {
            plan.report(|host, outcome| async move {
                Ok(Outcome { values: self.describe(&self.look(&host).await?), ..outcome })
            });
        }
        plan
    }

    /// The key that stays, with the public key that it implies. `None` calls for a new one.
    fn key_to_keep<'a>(&self, pair: &'a Pair) -> Result<Option<(&'a Key, &'a PublicKey)>> {
        let is_forced = self.force || self.regenerate == Regenerate::Always;
        let Some(key) = pair.key.as_ref().filter(|_| !is_forced) else { return Ok(None) };
        let is_opened = key.is_locked == self.key_file().passphrase.is_some();
        let problem = match (key.public.as_ref().filter(|_| is_opened), self.regenerate) {
            _ if key.is_exposed => {
                "is open to other users, so ssh-keygen refuses it; tighten its mode"
            }
            (None, Regenerate::FullIdempotence) => return Ok(None),
            (None, _) => {
                "is broken, or does not have this passphrase; `force: true` would replace it"
            }
            (Some(public), Regenerate::Never) => return Ok(Some((key, public))),
            (Some(public), _) if self.design.fits(key) => return Ok(Some((key, public))),
            (Some(_), Regenerate::Fail) => {
                "has another type, size or format; `force: true` would replace it"
            }
            (Some(_), _) => return Ok(None),
        };
        Err(Failure::new(format!("the key {} {problem}", self.path)))
    }

    /// Plans the public file of a key that stays. Returns the comment, if that is new.
    async fn plan_public(
        &self,
        task: &Task,
        plan: &mut Plan,
        pair: &Pair,
        derived: &PublicKey,
    ) -> Result<Option<&String>> {
        let old = pair.public_key();
        let old_comment = old.as_ref().map(|old| &old.comment);
        let new_comment = self.comment.as_ref().filter(|new| Some(*new) != old_comment);
        if new_comment.is_none() && old.as_ref().is_some_and(|old| old.text == derived.text) {
            pair.public.keep(task, plan).await?;
            return Ok(None);
        }
        let comment = self.comment.clone().unwrap_or_default();
        let line = PublicKey { text: derived.text.clone(), comment }.line();
        let file = self.with_usual_mode(task, pair.public.clone(), PUBLIC_MODE).await?;
        file.write(task, plan, FileContent::text(&line)).await?;
        Ok(new_comment.filter(|new| !new.is_empty() && **new != derived.comment))
    }

    /// A new file starts from the mode that ssh-keygen gives it, whatever the umask.
    async fn with_usual_mode(&self, task: &Task, file: Found, usual: u32) -> Result<Found> {
        if file.exists() {
            return Ok(file);
        }
        let umask = task.host.login().await?.umask;
        let given =
            self.attributes.mode.as_ref().filter(|mode| **mode != Mode::Symbolic(String::new()));
        let bits = given.map_or(Ok(usual), |mode| mode.applied_to(usual, false, umask))?;
        Ok(file.with_mode(Some(Mode::Bits(bits))))
    }

    fn generate(&self) -> Command {
        let comment = self.comment.as_deref().unwrap_or_default();
        self.key_file().generate(|command| self.design.options(command).args(["-C", comment]))
    }

    fn new_key_effect(&self, pair: &Pair) -> Effect {
        let before = pair.key.as_ref().map(|key| {
            map! { "type" => &key.kind, "size" => key.size, "fingerprint" => &key.fingerprint }
        });
        let kind = self.design.r#type.to_string();
        self.effect(before, map! { "type" => kind, "size" => self.design.size() })
    }

    fn effect(&self, before: Option<Map>, after: Map) -> Effect {
        Effect::state(Subject::Other("SSH key"), &*self.path, before, Some(after))
    }

    /// Puts both files in place from the folder in which they were prepared.
    async fn plan_install(
        &self,
        task: &Task,
        pair: Pair,
        folder: &str,
        outcome: Outcome,
    ) -> Result<Plan> {
        let mut plan = Plan::new(outcome);
        let files = [(pair.private, "key", PRIVATE_MODE), (pair.public, "key.pub", PUBLIC_MODE)];
        for (file, name, mode) in files {
            let source = Source::Host(paths::join(folder, name));
            let content = FileContent { source, sha256: String::new() };
            self.with_usual_mode(task, file, mode).await?.write(task, &mut plan, content).await?;
        }
        Ok(plan)
    }
}
