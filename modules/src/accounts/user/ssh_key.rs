//! The key pair that `generate_ssh_key` makes.

use converge_host::read::ProbeQuery;
use converge_host::{Command, HostError, Output};

use crate::accounts::home::{Home, find_home};
use crate::accounts::openssh_keypair::keygen::keygen;
use crate::prelude::*;
use converge_contract::Subject;

/// USER HOME FILE
const LOOK: &str = concat!(
    find_home!(),
    r#"case $3 in /*) file=$3 ;; *) file=${home%/}/$3 ;; esac
printf '%s\0' "$file"
if [ -e "$file" ] || [ -e "$file.pub" ]; then printf 'there\0'; else printf '\0\0'; exit; fi
ssh-keygen -l -f "$file" 2>&1
printf '\0'
cat -- "$file.pub""#
);

/// USER FILE COMMENT OPTION...
const GENERATE: &str = concat!(
    keygen!(),
    r#"owner=$(id -u -- "$1"):$(id -g -- "$1") file=$2 folder=${2%/*}
comment=${3:-ansible-generated on $(uname -n)}
shift 3
[ -d "$folder" ] || { mkdir -m 700 -- "$folder" && chown -h "$owner" "$folder"; } || exit
new=$(_cv_scratch) || exit
trap 'rm -rf "$new"' EXIT
keygen -q -C "$comment" -f "$new/key" "$@" >/dev/null &&
    chown "$owner" "$new/key" "$new/key.pub" &&
    mv -fT "$new/key" "$file" && mv -fT "$new/key.pub" "$file.pub" || exit
! command -v restorecon >/dev/null || restorecon "$folder" "$file" "$file.pub""#
);

#[derive(Params, Clone)]
pub struct KeyOptions {
    /// Give the user an SSH key pair, unless there is one.
    generate_ssh_key: bool,
    /// The key's type, as `ssh-keygen -t` takes it.
    #[param(default = "rsa")]
    ssh_key_type: String,
    /// The key's size.
    ssh_key_bits: Option<u32>,
    /// The private key's path, absolute or from the home folder. `.ssh/id_TYPE` unless given.
    ssh_key_file: Option<HostPath>,
    /// The key's comment. Unless given, it names the host.
    ssh_key_comment: Option<String>,
    /// The passphrase that protects the key.
    #[param(secret)]
    ssh_key_passphrase: Option<String>,
}

#[derive(Clone)]
pub struct KeyOf {
    home: Home,
    file: String,
}

pub struct Key {
    query: KeyOf,
    path: String,
    exists: bool,
    fingerprint: String,
    public: Option<String>,
}

impl ProbeQuery for KeyOf {
    type Answer = Key;

    fn command(&self) -> Command {
        self.home.probe(LOOK).arg(&self.file)
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Key> {
        let text = output.stdout_text();
        let [path, exists, fingerprint, public] = text.split('\0').collect::<Vec<_>>()[..] else {
            return Err(HostError::garbled("an SSH key"));
        };
        Ok(Key {
            query: KeyOf { home: self.home.clone(), file: self.file.clone() },
            path: path.into(),
            exists: !exists.is_empty(),
            fingerprint: fingerprint.trim().into(),
            public: Some(public.trim().to_owned()).filter(|public| !public.is_empty()),
        })
    }
}

impl Key {
    fn describe(&self, outcome: &mut Outcome) {
        outcome.values.extend(map! {
            "ssh_fingerprint" => &self.fingerprint,
            "ssh_key_file" => &self.path,
            "ssh_public_key" => self.public.clone(),
        });
    }
}

impl KeyOptions {
    pub fn query(&self, home: Home) -> Option<KeyOf> {
        let usual = || format!(".ssh/id_{}", self.ssh_key_type);
        let file = self.ssh_key_file.as_ref().map_or_else(usual, |file| file.0.clone());
        self.generate_ssh_key.then_some(KeyOf { home, file })
    }

    /// Comes after the account's own steps, since those decide where its home is.
    pub fn plan(&self, plan: &mut Plan, key: Key, user: &str, replace: bool) {
        let is_new_user = !plan.predicted.values.contains_key("uid");
        if !is_new_user {
            key.describe(&mut plan.predicted);
        }
        if key.exists && !replace && !is_new_user {
            return;
        }
        let before = key.exists.then(|| map! { "fingerprint" => &key.fingerprint });
        let after = Some(map! { "type" => &self.ssh_key_type });
        let effect = Effect::state(Subject::Other("SSH key of"), user, before, after);
        let (options, user) = (self.clone(), user.to_owned());
        plan.predicted.changed = true;
        let query = key.query.clone();
        let generate = Step::deferred(move |host, outcome| async move {
            let (key, mut plan) = (host.read(query).await?, Plan::new(outcome));
            if replace || !key.exists {
                let action = format!("make the key {}", key.path);
                plan.add([], Run::required(options.generate(&user, &key.path), action));
            }
            Ok(plan)
        });
        plan.add([effect], generate);
        plan.report(|host, mut outcome| async move {
            host.read(key.query).await?.describe(&mut outcome);
            Ok(outcome)
        });
    }

    fn generate(&self, user: &str, path: &str) -> Command {
        let comment = self.ssh_key_comment.as_deref().unwrap_or_default();
        let command =
            (Command::script(GENERATE).args([user, path, comment, "-t", &self.ssh_key_type]))
                .option("-b", self.ssh_key_bits.filter(|bits| *bits > 0));
        match &self.ssh_key_passphrase {
            Some(passphrase) => command.stdin_text(&format!("{passphrase}\n{passphrase}\n")),
            None => command.args(["-N", ""]),
        }
    }
}
