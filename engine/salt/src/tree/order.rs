//! Requisites as links between steps, and the order that follows from them.

use std::collections::BTreeSet;
use std::sync::Arc;

use converge_lang::regex::fnmatch;
use converge_lang::{Diagnostic, Node, Result, Span, Value};

use super::Step;
use super::sls::High;

const LAST: i64 = 1 << 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Requisite {
    Require,
    RequireAny,
    Watch,
    WatchAny,
    OnChanges,
    OnFail,
    OnFailAll,
    /// The target runs later, and is tried first.
    Prereq,
    /// The target has a `prereq` on this step.
    Prerequired,
    Listen,
    Use,
}

const NAMES: [(&str, Requisite); 12] = [
    ("require", Requisite::Require),
    ("require_any", Requisite::RequireAny),
    ("watch", Requisite::Watch),
    ("watch_any", Requisite::WatchAny),
    ("onchanges", Requisite::OnChanges),
    ("onchanges_any", Requisite::OnChanges),
    ("onfail", Requisite::OnFail),
    ("onfail_any", Requisite::OnFail),
    ("onfail_all", Requisite::OnFailAll),
    ("prereq", Requisite::Prereq),
    ("listen", Requisite::Listen),
    ("use", Requisite::Use),
];

#[derive(Clone)]
pub(crate) struct Link {
    pub kind: Requisite,
    pub target: usize,
    span: Span,
}

/// The kind, and whether it is the reverse `_in` form.
fn kind_of(name: &str) -> Option<(Requisite, bool)> {
    let plain = name.strip_suffix("_in").unwrap_or(name);
    NAMES.iter().find(|(known, _)| *known == plain).map(|(_, kind)| (*kind, plain != name))
}

pub(crate) fn is_requisite(name: &str) -> bool {
    kind_of(name).is_some()
}

impl Link {
    /// Whether the target runs first.
    pub fn orders(&self) -> bool {
        ![Requisite::Prereq, Requisite::Listen, Requisite::Use].contains(&self.kind)
    }
}

pub(super) fn arrange(mut steps: Vec<Step>, high: &High) -> Result<Vec<Step>, Vec<Diagnostic>> {
    connect(&mut steps, high)?;
    inherit(&mut steps);
    let sorted = sort(&steps)?;
    let mut places = vec![0; steps.len()];
    for (place, index) in sorted.iter().enumerate() {
        places[*index] = place;
    }
    steps
        .iter_mut()
        .flat_map(|step| &mut step.links)
        .for_each(|link| link.target = places[link.target]);
    Ok(sorted.into_iter().map(|index| steps[index].clone()).collect())
}

fn connect(steps: &mut [Step], high: &High) -> Result<(), Vec<Diagnostic>> {
    let mut errors = Vec::new();
    for own in 0..steps.len() {
        for (key, list) in steps[own].arguments.clone().entries() {
            let Some((kind, is_reverse)) = key.as_str().and_then(kind_of) else { continue };
            for entry in list.one_or_many().iter() {
                let found = targets(steps, own, entry, high, is_reverse).unwrap_or_else(|error| {
                    // Salt lets `use` name what is not there.
                    errors.extend((kind != Requisite::Use).then_some(error));
                    vec![]
                });
                for other in found {
                    let (from, target) = if is_reverse { (other, own) } else { (own, other) };
                    steps[from].links.push(Link { kind, target, span: entry.span.clone() });
                    if kind == Requisite::Prereq {
                        steps[target].links.push(Link {
                            kind: Requisite::Prerequired,
                            target: from,
                            span: entry.span.clone(),
                        });
                    }
                }
            }
        }
    }
    for step in steps.iter().filter(|step| step.state.reaction.is_none()) {
        let message =
            || format!("`{}` cannot listen, since `{}` has no reaction", step.id, step.state.name);
        let listened = step.links.iter().find(|link| link.kind == Requisite::Listen);
        errors.extend(
            listened.map(|link| Diagnostic::syntax(message(), &link.span).hint("use `onchanges`")),
        );
    }
    errors.dedup_by_key(|error| error.to_string());
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// `sls:` takes in what the file includes, but not in a reverse requisite.
fn targets(
    steps: &[Step],
    own: usize,
    entry: &Node,
    high: &High,
    is_reverse: bool,
) -> Result<Vec<usize>> {
    let written = entry.unrendered();
    let (scope, pattern) = match written.as_map() {
        Some(map) if map.len() == 1 => {
            map.iter().map(|(a, b)| (a.to_string(), b.to_string())).next().unwrap_or_default()
        }
        None if written.as_list().is_none() => ("id".into(), written.to_string()),
        _ => return Err(entry.mismatch("a requisite", "an ID or one `module: ID`")),
    };
    let (module, is_glob) =
        (scope.split('.').next().unwrap_or_default(), pattern.contains(['*', '?', '[']));
    let fits = |text: &str| text == pattern || (is_glob && fnmatch(&pattern, text));
    let files = if scope == "sls" { with_includes(high, &fits) } else { BTreeSet::new() };
    let is_target = |step: &Step| match module {
        "sls" => {
            files.contains(&*step.sls)
                && (fits(&step.sls) || (!is_reverse && step.sls != steps[own].sls))
        }
        _ => (module == "id" || module == step.module()) && (fits(&step.id) || fits(&step.name)),
    };
    let found: Vec<_> = (0..steps.len())
        .filter(|index| is_target(&steps[*index]) && !(is_glob && *index == own))
        .collect();
    if found.is_empty() && files.is_empty() {
        let message = format!(
            "`{}` has the requisite `{scope}: {pattern}`, and there is no such state",
            steps[own].id
        );
        let error = Diagnostic::syntax(message, &entry.span)
            .suggest(&pattern, steps.iter().map(|step| &step.id));
        return Err(error.hint("`include` the file that declares it"));
    }
    Ok(found)
}

/// The files that fit, and all that they include.
fn with_includes<'a>(high: &'a High, fits: &dyn Fn(&str) -> bool) -> BTreeSet<&'a str> {
    let mut waiting: Vec<_> = high.includes.keys().filter(|sls| fits(sls)).collect();
    let mut all = BTreeSet::new();
    while let Some(sls) = waiting.pop() {
        if all.insert(sls.as_str()) {
            waiting.extend(high.includes.get(sls).into_iter().flatten());
        }
    }
    all
}

/// `use`: a step gets the arguments that it lacks, but no requisites and no name.
fn inherit(steps: &mut [Step]) {
    let written: Vec<_> = steps.iter().map(|step| step.arguments.clone()).collect();
    for step in steps {
        for link in step.links.iter().filter(|link| link.kind == Requisite::Use) {
            for (key, value) in written[link.target].entries() {
                if key.as_str().is_some_and(|name| {
                    name != "name" && !is_requisite(name) && !step.arguments.contains(name)
                }) {
                    Arc::make_mut(&mut step.arguments).insert(key.clone(), value.clone());
                }
            }
        }
    }
}

/// The links to the steps that must run first. To try a `prereq`'s target, its own must have run.
fn before(steps: &[Step], index: usize) -> Vec<&Link> {
    let own = &steps[index].links;
    let tried = own
        .iter()
        .filter(|link| link.kind == Requisite::Prereq)
        .flat_map(|link| &steps[link.target].links);
    let tried = tried.filter(|link| link.kind != Requisite::Prerequired && link.target != index);
    own.iter().chain(tried).filter(|link| link.orders()).collect()
}

fn rank(step: &Step) -> i64 {
    match step.get("order") {
        Some(Value::Int(number)) if number < 0 => LAST + i64::try_from(number).unwrap_or(-LAST),
        Some(word) if word.as_str() == Some("first") => 0,
        Some(word) if word.as_str() == Some("last") => LAST,
        other => {
            other.and_then(|number| number.as_float()).map_or(LAST / 2, |number| number as i64)
        }
    }
}

/// Of the steps that can run, the next is the one that is itself, or that a step which names it
/// is, of the lowest rank.
fn sort(steps: &[Step]) -> Result<Vec<usize>> {
    let ranks: Vec<_> = steps.iter().map(rank).collect();
    let (mut urgency, mut waiters, mut waits) =
        (ranks.clone(), vec![vec![]; steps.len()], vec![0; steps.len()]);
    let mut first_name: Vec<usize> = (0..steps.len()).collect();
    for (index, step) in steps.iter().enumerate() {
        for link in before(steps, index) {
            urgency[link.target] = urgency[link.target].min(ranks[index]);
            waiters[link.target].push(index);
            waits[index] += 1;
        }
        if index > 0
            && (&steps[index - 1].id, steps[index - 1].module()) == (&step.id, step.module())
        {
            first_name[index] = first_name[index - 1];
        }
    }
    let key = |index: usize| {
        let step = &steps[index];
        (urgency[index], ranks[index], index - first_name[index], step.module(), &step.name, index)
    };
    let mut ready: BTreeSet<_> =
        (0..steps.len()).filter(|index| waits[*index] == 0).map(key).collect();
    let mut sorted = Vec::new();
    while let Some((.., index)) = ready.pop_first() {
        sorted.push(index);
        for &waiter in &waiters[index] {
            waits[waiter] -= 1;
            ready.extend((waits[waiter] == 0).then(|| key(waiter)));
        }
    }
    waits
        .iter()
        .position(|count| *count > 0)
        .map_or(Ok(sorted), |stuck| Err(cycle(steps, &waits, stuck)))
}

fn cycle(steps: &[Step], waits: &[usize], mut index: usize) -> Diagnostic {
    let mut chain: Vec<(usize, &Link)> = Vec::new();
    while !chain.iter().any(|(known, _)| *known == index) {
        let Some(link) = before(steps, index).into_iter().find(|link| waits[link.target] > 0)
        else {
            break;
        };
        chain.push((index, link));
        index = link.target;
    }
    let chain: Vec<_> = chain.into_iter().skip_while(|(known, _)| *known != index).collect();
    let ids: Vec<_> = chain
        .iter()
        .map(|(index, _)| index)
        .chain([&index])
        .map(|index| format!("`{}`", steps[*index].id))
        .collect();
    let error = Diagnostic::syntax(
        format!("the requisites form a cycle: {}", ids.join(" -> ")),
        &steps[index].span,
    );
    chain.iter().fold(error, |error, (from, link)| {
        error.note(
            format!("`{}` waits for `{}`", steps[*from].id, steps[link.target].id),
            &link.span,
        )
    })
}
