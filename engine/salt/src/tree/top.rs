//! Top files: which SLS files a host gets from each environment.

use converge_lang::{Diagnostic, Map, Node, NodeMap, Result, Span};
use indexmap::IndexMap;

use crate::config::{BASE, Roots};
use crate::minion::Minion;
use crate::render::Renderer;

pub(crate) type Top = IndexMap<String, Vec<Choice>>;

pub(crate) struct Choice {
    pub sls: String,
    pub span: Span,
    /// `ignore_missing`, in a pillar's top file.
    pub is_optional: bool,
}

pub(crate) fn choose(minion: &Minion, is_pillar: bool, only: Option<&str>) -> Result<Top> {
    let mut top = Top::new();
    for (env, targets) in sections(minion, is_pillar, only)? {
        for (target, entries) in targets.expect_map("an environment's targets")?.entries() {
            let entries = entries.one_or_many();
            let options = entries.iter().filter_map(Node::as_map).flat_map(|map| map.unrendered());
            let options: Map = options.collect();
            let matcher = options.get("match").map_or("compound".into(), ToString::to_string);
            let verdict = minion.matches(&matcher, &target.unrendered().to_string());
            if verdict.map_err(|error| error.at(&target.span))? {
                entries
                    .iter()
                    .for_each(|entry| add(&mut top, &env, entry, options.flag("ignore_missing")));
            }
        }
    }
    Ok(top)
}

/// An entry is a name, `ENVIRONMENT: name`, or an option.
fn add(top: &mut Top, env: &str, entry: &Node, is_optional: bool) {
    let named: Vec<_> = match entry.as_map() {
        Some(map) => {
            map.unrendered().into_iter().map(|(env, sls)| (env.to_string(), sls)).collect()
        }
        None => vec![(env.into(), entry.unrendered())],
    };
    for (env, sls) in
        named.into_iter().filter(|(env, _)| !["match", "order", "ignore_missing"].contains(&&**env))
    {
        top.entry(env).or_default().push(Choice {
            sls: sls.to_string(),
            span: entry.span.clone(),
            is_optional,
        });
    }
}

/// The targets of each environment. By default `base` may speak for all, and others for themselves.
fn sections(minion: &Minion, is_pillar: bool, only: Option<&str>) -> Result<Vec<(String, Node)>> {
    let settings = &minion.salt.settings;
    let strategy = if is_pillar {
        Some("merge_all".into())
    } else {
        settings.text("top_file_merging_strategy")
    };
    let name = settings.text("state_top").filter(|_| !is_pillar).unwrap_or("top.sls".into());
    let roots = if is_pillar { &minion.salt.pillars } else { &minion.salt.files };
    let mut envs: Vec<_> =
        roots.environments().filter(|env| only.is_none_or(|only| only == *env)).collect();
    envs.sort_by_key(|env| *env != BASE);
    let mut sections: Vec<(String, Node)> = Vec::new();
    for own in envs {
        let Some(path) = roots.find(own, &name) else { continue };
        warn_of_hidden(minion, roots, own, &name);
        let renderer = Renderer { is_pillar, ..Renderer::new(minion, own) };
        let file: NodeMap =
            NodeMap::clone(&*renderer.data(&path, "", Map::new())?.expect_map("a top file")?);
        for (key, targets) in file.entries() {
            let env = key.unrendered().to_string();
            if env == "include" {
                return Err(Diagnostic::syntax(
                    "converge lacks `include` in a top file",
                    &key.span,
                )
                .hint("use Jinja's `include`"));
            }
            let counts = match strategy.as_deref() {
                _ if only.is_some() => env == own,
                Some("merge_all") => true,
                Some("same") => env == own,
                _ => {
                    own == BASE || (env == own && !sections.iter().any(|(known, _)| *known == env))
                }
            };
            if counts {
                sections.push((env, targets.clone()));
            } else if only.is_none() && env == own {
                let message = format!(
                    "the targets for `{env}` are not used, since the top file of `{BASE}` has some too"
                );
                minion.salt.warnings().warn(Diagnostic::invalid(message).at(&key.span));
            }
        }
    }
    Ok(sections)
}

fn warn_of_hidden(minion: &Minion, roots: &Roots, env: &str, name: &str) {
    let mut holders = roots.of(env).iter().filter(|root| root.folder.join(name).is_file());
    let Some(first) = holders.next() else { return };
    for hidden in holders {
        let message =
            format!("the `{name}` in `{}` hides the one in `{}`", first.name, hidden.name);
        let hint = "only the first root's is read, so hosts that only the other names get nothing";
        minion.salt.warnings().warn(Diagnostic::invalid(message).hint(hint));
    }
}
