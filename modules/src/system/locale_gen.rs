use converge_host::Command;
use converge_host::read::Probe;

use crate::accounts::sbin;
use crate::files::{FileContent, ManagedFile, Presence, text};
use crate::prelude::*;
use converge_contract::Subject;

const SELECTION: &str = "/etc/locale.gen";

/// Three lists, apart by NULs: the locales that work, those that were built here, those that can be.
const LOOK: &str = r"
locale -a; printf '\0'
localedef --list-archive; printf '\0'
cat /usr/share/i18n/SUPPORTED /usr/local/share/i18n/SUPPORTED";

/// Builds or removes locales, through `/etc/locale.gen` and `locale-gen`.
#[derive(Params)]
#[module(name = "community.general.locale_gen", returns("mechanism", "name", "ubuntu_mode"))]
#[module(prefetchable, has_source)]
pub struct LocaleGen {
    /// The locales, such as `en_GB.UTF-8`.
    #[param(required)]
    name: Vec<String>,
    /// Whether they should be there.
    #[param(default = "present")]
    state: Presence,
}

impl Module for LocaleGen {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let query = (ManagedFile::new(SELECTION).read(), Probe(Command::script(LOOK)));
        let (selection, lists) = task.host.read(query).await?;
        let locales = Locales::parse(&lists.stdout_text());
        let mut plan = Plan::new(Outcome::new(map! {
            "mechanism" => "glibc",
            "name" => self.name.iter().collect::<Value>(),
            "ubuntu_mode" => false,
        }));
        let Some(old) = selection.text() else {
            plan.lacks(Failure::new(format!(
                "{SELECTION} is missing; install the package `locales`"
            )));
            return Ok(plan);
        };
        self.check_names(task, &locales)?;
        let effects: Vec<_> = self.pending(&locales).map(|name| self.effect(name)).collect();
        if effects.is_empty() {
            return Ok(plan);
        }
        let new = self.name.iter().fold(old, |text, name| self.select(&text, name, &locales));
        selection.write(task, &mut plan, FileContent::text(&new)).await?;
        plan.run(effects, sbin("locale-gen"));
        // locale-gen succeeds even if it could not build a locale.
        plan.report(|host, outcome| async move {
            let lists = host.read(Probe(Command::script(LOOK))).await?;
            match self.pending(&Locales::parse(&lists.stdout_text())).next() {
                None => Ok(outcome),
                Some(name) => Err(Failure::new(format!(
                    "locale-gen ran, but `{name}` is still not {}; look at {SELECTION}",
                    self.state
                ))
                .with_outcome(outcome)),
            }
        });
        Ok(plan)
    }
}

impl LocaleGen {
    fn check_names(&self, task: &Task, locales: &Locales) -> Result<()> {
        let mut unknown = Vec::new();
        for name in &self.name {
            let is_usable = has(&locales.usable, name);
            if !is_usable && locales.supported_line(name).is_none() {
                unknown.push(name.as_str());
            } else if is_usable && self.state == Presence::Absent && !has(&locales.built, name) {
                task.warn(format!("the locale `{name}` stays, since it comes with a package"));
            }
        }
        if unknown.is_empty() {
            return Ok(());
        }
        let unknown = unknown.join(", ");
        Err(Failure::new(format!(
            "/usr/share/i18n/SUPPORTED does not list these locales: {unknown}"
        )))
    }

    fn pending<'a>(&'a self, locales: &'a Locales) -> impl Iterator<Item = &'a String> {
        self.name.iter().filter(|name| match self.state {
            Presence::Present => !has(&locales.usable, name),
            Presence::Absent => has(&locales.built, name),
        })
    }

    fn effect(&self, name: &str) -> Effect {
        let [before, after] =
            [Presence::Absent, Presence::Present].map(|state| (self.state == state).then(Map::new));
        Effect::state(Subject::Other("locale"), name, before, after)
    }

    /// Comments the locale's lines in or out, or adds one.
    fn select(&self, selection: &str, name: &str, locales: &Locales) -> String {
        let mark = if self.state == Presence::Absent { "# " } else { "" };
        let (mut lines, mut is_listed) = (text::lines(selection), false);
        for line in &mut lines {
            let entry = line.trim_start_matches(['#', ' ', '\t']);
            if entry.split_once([' ', '\t']).is_some_and(|(own, _)| normal(own) == normal(name)) {
                (*line, is_listed) = (format!("{mark}{entry}"), true);
            }
        }
        let is_needed = !is_listed && self.state == Presence::Present;
        if let Some(line) = locales.supported_line(name).filter(|_| is_needed) {
            let end = lines.len();
            text::insert(&mut lines, end, vec![format!("{line}\n")], "\n");
        }
        lines.concat()
    }
}

struct Locales {
    usable: Vec<String>,
    built: Vec<String>,
    /// Lines of a name and a character set.
    supported: Vec<String>,
}

impl Locales {
    fn parse(lists: &str) -> Self {
        let mut lists = lists.split('\0').map(|list| list.lines().map(String::from).collect());
        let mut next = || lists.next().unwrap_or_default();
        Self { usable: next(), built: next(), supported: next() }
    }

    fn supported_line(&self, name: &str) -> Option<&str> {
        let mut lines = self.supported.iter().map(|line| line.trim());
        lines.find(|line| line.split_once(' ').is_some_and(|(own, _)| own == name))
    }
}

fn has(list: &[String], name: &str) -> bool {
    list.iter().any(|listed| normal(listed) == normal(name))
}

/// The name as the C library keeps it: `en_US.UTF-8` is `en_US.utf8`.
fn normal(name: &str) -> String {
    let Some((language, rest)) = name.split_once('.') else { return name.to_owned() };
    let (charset, modifier) = rest.split_at(rest.find('@').unwrap_or(rest.len()));
    let charset: String = charset.chars().filter(char::is_ascii_alphanumeric).collect();
    format!("{language}.{}{modifier}", charset.to_lowercase())
}
