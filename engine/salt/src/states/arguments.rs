//! What becomes of an argument that a state does not take. As far as can be, it is what Salt does with it.

use converge_lang::{Diagnostic, Kind, Map, Span, Value};

use super::State;
use crate::tree::{Step, is_requisite};
use crate::{Salt, functions};

/// The parameters of a state that takes any argument.
pub(crate) const ANY: &[&str] = &["*"];

/// What every state takes, besides requisites. Those from `runas` on shape its guards' commands.
const COMMON: &str = "name order failhard unless onlyif creates retry check_cmd saltenv \
    runas cwd env shell timeout prepend_path success_retcodes output_loglevel use_vt";
const WITHOUT_EFFECT: &str = "parallel fire_event aggregate \
    reload_modules force_reload_modules";

/// The states that pass over what they do not know. For any other that is a mistake.
const LENIENT: &str = "archive.* cmd.* cron.absent debconf.* file.absent file.accumulated file.copy \
    file.directory file.exists file.hardlink file.managed file.missing file.patch file.recurse \
    file.rename file.serialize file.symlink file.tidied git.config_* git.detached git.latest \
    iptables.* mount.mounted mount.unmounted pip.installed pkg.* pkgrepo.* service.dead \
    service.disabled service.enabled service.running ssh_auth.manage ssh_auth.present test.nop \
    test.*_changes test.show_notification virtualenv*";

/// Those of them that hand it to their template.
const TEMPLATING: &str = "cmd.script cmd.wait_script debconf.set_file file.managed file.recurse";

/// What Salt honours and converge cannot, by state. Each may be given as its default, which is
/// false or empty unless it follows a `=`.
const LACKING: &[(&str, &str)] = &[
    ("*", "umask no_log runas_password cmd_opts_exclude reload_grains reload_pillar"),
    (
        "archive.extracted file.managed",
        "signature source_hash_sig signed_by_any signed_by_all keyring gnupghome",
    ),
    ("archive.extracted", "password clean_parent extract_perms=True"),
    ("cmd.*", "root password clean_env bg output_encoding python_shell=True"),
    ("file.managed", "attrs selinux ignore_ordering ignore_whitespace ignore_comment_characters"),
    ("file.symlink", "follow_symlinks=True inherit_user_and_group"),
    ("file.serialize", "deserializer_opts"),
    ("file.keyvalue", "search_only"),
    ("file.touch", "atime mtime"),
    ("file.patch", "reject_file"),
    ("file.tidied", "followlinks"),
    ("git.*", "password https_user https_pass output_encoding"),
    (
        "git.latest",
        "update_head=True mirror refspec_branch=* refspec_tag=* fetch_tags=True sync_tags=True",
    ),
    ("git.detached", "fetch_remote=True"),
    ("git.present", "force template separate_git_dir"),
    ("git.config_unset", "value_regex"),
    ("mount.*", "user match_on=auto mount_by not_change"),
    ("mount.unmounted", "device"),
    ("pip.* virtualenv*", "build download download_cache pip_download pip_download_cache"),
    ("pip.installed", "no_install no_download install_options global_options mirrors repo"),
    ("virtualenv*", "clear distribute"),
    (
        "pkg.*",
        "pkg_verify reinstall downloadonly download_only debconf setopt branch force_conf_new \
        diff_attr",
    ),
    ("pkg.held", "replace version"),
    ("pkg.unheld", "all version"),
    ("pkgrepo.*", "copr ppa_auth keyid_ppa consolidate signedby"),
    ("postgres_*", "owner_recurse options from_version"),
    ("service.*", "root force"),
    ("environ.setenv", "clear_all false_unsets"),
    ("test.configurable_test_state", "allow_test_mode_failure"),
    ("user.present", "date"),
];

enum Fate {
    Taken,
    WithoutEffect,
    Lacking,
    ForTemplate,
    Ignored,
    Invalid,
}

fn is_among(words: &str, name: &str) -> bool {
    words.split_whitespace().any(|word| word == name)
}

impl State {
    fn parameters(&self) -> impl Iterator<Item = &'static str> {
        self.parameters.iter().flat_map(|words| words.split_whitespace())
    }

    /// Whether it names this parameter.
    pub fn takes(&self, name: &str) -> bool {
        self.parameters().any(|known| known == name)
    }

    fn fits(&self, globs: &str) -> bool {
        globs.split_whitespace().any(|glob| converge_lang::regex::fnmatch(glob, self.name))
    }

    /// The default of an argument that converge lacks.
    fn lacks(&self, name: &str) -> Option<&'static str> {
        let rows = LACKING.iter().filter(|(states, _)| self.fits(states));
        let words = rows.flat_map(|(_, words)| words.split_whitespace());
        let mut pairs = words.map(|word| word.split_once('=').unwrap_or((word, "")));
        pairs.find(|(own, _)| *own == name).map(|(_, default)| default)
    }

    fn fate(&self, name: &str, value: &Value) -> Fate {
        if self.takes(name) || is_among(COMMON, name) || is_requisite(name) || value.is_null() {
            return Fate::Taken;
        }
        match self.lacks(name) {
            Some("") if !value.is_truthy() => Fate::Taken,
            Some(default) if value.to_string() == default => Fate::Taken,
            Some(_) => Fate::Lacking,
            None if is_among(WITHOUT_EFFECT, name) => Fate::WithoutEffect,
            None if self.parameters.starts_with(ANY) || name.starts_with("win_") => Fate::Taken,
            None if self.fits(TEMPLATING) => Fate::ForTemplate,
            None if self.fits(LENIENT) => Fate::Ignored,
            None => Fate::Invalid,
        }
    }

    fn unknown(&self, name: &str, span: &Span, message: String) -> Diagnostic {
        let known = self.parameters().chain(COMMON.split_whitespace());
        Diagnostic::invalid(message).at(span).suggest(name, known)
    }

    fn invalid(&self, name: &str, span: &Span) -> Diagnostic {
        let message = format!("`{name}` is an invalid argument for `{}`", self.name);
        self.unknown(name, span, message)
    }

    /// Refuses the arguments that Salt would honour and converge not, and warns of idle ones.
    pub fn check(&self, step: &Step, salt: &Salt) -> Vec<Diagnostic> {
        let (mut errors, state, warnings) = (Vec::new(), self.name, salt.warnings());
        for (name, value, span) in arguments(step) {
            match self.fate(&name, &value) {
                Fate::Taken if is_among("unless onlyif", &name) && !value.is_null() => {
                    let check = |one| check_condition(one, &name, salt, span).err();
                    errors.extend(value.one_or_many().iter().filter_map(check));
                }
                Fate::Taken => {}
                Fate::ForTemplate if step.flag("template", false) => {}
                Fate::ForTemplate | Fate::Ignored => {
                    let message = format!("`{state}` ignores `{name}`, in Salt too");
                    warnings.warn(self.unknown(&name, span, message));
                }
                Fate::WithoutEffect => warnings.warn(
                    Diagnostic::invalid(format!("`{name}` has no effect in converge")).at(span),
                ),
                Fate::Invalid => warnings.warn(self.invalid(&name, span)),
                Fate::Lacking => {
                    let message = format!("converge lacks `{name}` of `{state}`");
                    errors.push(Diagnostic::new(Kind::Unsupported, message).at(span));
                }
            }
        }
        errors
    }

    /// Fails a step whose turn has come if Salt could not call its function.
    pub fn admit(&self, step: &Step) -> Result<(), Diagnostic> {
        let mut all = arguments(step);
        let invalid = all.find(|(name, value, _)| matches!(self.fate(name, value), Fate::Invalid));
        invalid.map_or(Ok(()), |(name, _, span)| Err(self.invalid(&name, span)))
    }
}

fn arguments(step: &Step) -> impl Iterator<Item = (String, Value, &Span)> {
    let all = step.arguments.entries();
    all.map(|(key, value)| (key.unrendered().to_string(), value.unrendered(), &key.span))
}

/// Whether the argument is for Salt's scheduler or a guard, and not for the state's function.
pub(crate) fn is_common(name: &str) -> bool {
    is_among(COMMON, name) || is_among(WITHOUT_EFFECT, name) || is_requisite(name)
}

/// The arguments that mean nothing to the state, and that its template gets as variables.
pub(super) fn for_template(step: &Step) -> Map {
    let is_surplus = |name: &str| !step.state.takes(name) && !is_requisite(name) && name != "name";
    let all = arguments(step).filter(|(name, ..)| step.state.fits(TEMPLATING) && is_surplus(name));
    all.map(|(name, value, _)| (name, value)).collect()
}

fn check_condition(
    condition: &Value,
    keyword: &str,
    salt: &Salt,
    span: &Span,
) -> Result<(), Diagnostic> {
    if let Some(function) = condition.get("fun") {
        return functions::check(salt, &function.to_string()).map_err(|error| error.at(span));
    }
    if !matches!(condition, Value::Str(_) | Value::Map(_)) {
        let warning = Diagnostic::invalid(format!(
            "Salt passes over {} in `{keyword}`, and the state runs",
            condition.describe()
        ));
        salt.warnings().warn(warning.at(span).hint("put a command in quotes"));
    }
    Ok(())
}
