//! The templates in keywords, and the literal values that a keyword cannot take.

use converge_contract::{ParamType, choose};
use converge_lang::{Diagnostic, Node, Result, Span, Value};

use super::{Linter, place};
use crate::playbook::{Keyword, Strategy, Transport, become_method};

const ORDERS: [&str; 5] = ["inventory", "reverse_inventory", "sorted", "reverse_sorted", "shuffle"];

impl Linter<'_> {
    /// What the settings choose for plays and hosts that choose nothing.
    pub(super) fn settings(&mut self) {
        let (settings, warnings) = (&self.project.settings, self.project.warnings());
        if !settings.without_effect.is_empty() {
            let names = settings.without_effect.join(", ");
            warnings.warn(Diagnostic::invalid(format!("settings without effect here: {names}")));
        }
        let refusals = [
            Transport::named(&settings.transport).err(),
            become_method(&settings.become_method).err(),
            Strategy::named(&settings.strategy, &Span::default(), warnings).err(),
        ];
        let origin = |error: Diagnostic| error.hint("`ansible.cfg` or the environment chooses it");
        self.found.errors.extend(refusals.into_iter().flatten().map(origin));
    }

    pub(super) fn keywords(&mut self, keywords: &[(Keyword, Node)]) {
        for (keyword, node) in keywords.iter().filter(|(_, node)| !node.is_null()) {
            if self.seen.keywords.insert(place(&node.span)) {
                self.keyword(*keyword, node);
            }
        }
    }

    fn keyword(&mut self, keyword: Keyword, node: &Node) {
        use Keyword::*;
        match (keyword, node.as_map()) {
            // These are checked as the tasks, arguments and loops that they hold.
            (Block | Rescue | Always | PreTasks | Tasks | PostTasks | Handlers | Roles, _) => {}
            (Action | LocalAction | Args | Loop, _) => {}
            (When | ChangedWhen | FailedWhen | Until, _) => self.conditions(node),
            (Vars, Some(vars)) => self.variables(&vars),
            (LoopControl, Some(control)) => {
                for (key, value) in control.entries() {
                    match key.as_str() {
                        Some("break_when") => self.conditions(value),
                        _ => self.templates_in(value),
                    }
                }
            }
            // A name that cannot be rendered is shown as it is.
            (Name, _) => {
                for e in self.project.engine.check_node(node).errors {
                    self.warn(e);
                }
            }
            _ if node.is_literal() => {
                self.noting(self.literal(keyword, node).map_err(|error| error.at(&node.span)));
            }
            _ => self.templates_in(node),
        }
    }

    fn literal(&self, keyword: Keyword, node: &Node) -> Result<()> {
        use Keyword::*;
        let text = || node.unrendered().to_string();
        let amount = |node: &Node| {
            let value = node.unrendered();
            let number = value.as_str().map(|text| Value::from(text.trim_end_matches('%')));
            f64::convert(&Node::data(number.unwrap_or(value))).err()
        };
        let problem = match keyword {
            Connection => return Transport::named(&text()).map(drop),
            BecomeMethod => return become_method(&text()).map(drop),
            Strategy => {
                return self::Strategy::named(&text(), &node.span, self.project.warnings())
                    .map(drop);
            }
            AnyErrorsFatal | Become | CheckMode | DelegateFacts | Diff | ForceHandlers
            | GatherFacts | IgnoreErrors | IgnoreUnreachable | NoLog | RunOnce => {
                bool::convert(node).err()
            }
            Async | GatherTimeout | Poll | Port | Retries | Throttle | Timeout => {
                i64::convert(node).err()
            }
            Delay => f64::convert(node).err(),
            MaxFailPercentage | Serial => node.one_or_many().iter().find_map(amount),
            Order => choose(node, &ORDERS).err(),
            Environment | ModuleDefaults => (node.one_or_many().iter())
                .find(|part| part.as_map().is_none() && part.unrendered().is_truthy())
                .map(|part| format!("must be a mapping, not {}", part.describe())),
            _ => None,
        };
        let error =
            |problem| Diagnostic::syntax(format!("`{}` {problem}", keyword.name()), &node.span);
        problem.map(error).map_or(Ok(()), Err)
    }
}
