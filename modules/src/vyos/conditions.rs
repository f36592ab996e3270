//! The conditions of `wait_for`, such as `result[0] not contains down`.

use std::cmp::Ordering;

use converge_lang::regex::{Flags, Regex};
use converge_lang::shell;

#[derive(Clone)]
pub struct Condition {
    pub text: String,
    command: usize,
    is_negated: bool,
    test: Test,
}

#[derive(Clone)]
enum Test {
    Contains(String),
    Matches(Regex),
    Equals(String),
    Compares(f64, &'static [Ordering]),
}

impl Condition {
    /// The error continues a sentence that starts with the condition.
    pub fn parse(text: &str, commands: usize) -> Result<Self, String> {
        let words = shell::split(text).map_err(|error| format!("is wrong: {error}"))?;
        let (subject, mut is_negated, operator, value) = match &words[..] {
            [subject, not, operator, value @ ..] if not == "not" => {
                (subject, true, operator, value)
            }
            [subject, operator, value @ ..] => (subject, false, operator, value),
            _ => return Err("must be like `result[0] contains up`".into()),
        };
        let index =
            subject.strip_prefix("result[").and_then(|rest| rest.strip_suffix(']')?.parse().ok());
        let command = index.filter(|index| *index < commands);
        let command =
            command.ok_or(format!("must start with `result[N]`, where N is below {commands}"))?;
        let value = Some(value.join(" ")).filter(|_| !value.is_empty()).ok_or("has no value")?;
        let compares = |orders| {
            value.parse().map(|number| Test::Compares(number, orders)).map_err(|_| "needs a number")
        };
        is_negated ^= ["neq", "ne", "!="].contains(&operator.as_str());
        let test = match operator.as_str() {
            "contains" => Test::Contains(value),
            "matches" => Test::Matches(
                Regex::new(&value, Flags::MULTILINE)
                    .map_err(|e| format!("is wrong: {}", e.message))?,
            ),
            "eq" | "==" | "neq" | "ne" | "!=" => Test::Equals(value),
            "gt" | ">" => compares(&[Ordering::Greater])?,
            "ge" | ">=" => compares(&[Ordering::Greater, Ordering::Equal])?,
            "lt" | "<" => compares(&[Ordering::Less])?,
            "le" | "<=" => compares(&[Ordering::Less, Ordering::Equal])?,
            _ => {
                return Err(
                    "needs `contains`, `matches`, `eq`, `neq`, `gt`, `ge`, `lt` or `le`".into()
                );
            }
        };
        Ok(Self { text: text.into(), command, is_negated, test })
    }

    pub fn command(&self) -> usize {
        self.command
    }

    /// An output that cannot be tested meets neither the condition nor its negation.
    pub fn holds(&self, output: &str) -> bool {
        let verdict = match &self.test {
            Test::Contains(text) => Some(output.contains(text)),
            Test::Matches(pattern) => pattern.is_found(output).ok(),
            Test::Equals(text) => Some(output == text),
            Test::Compares(bound, orders) => {
                let order = output.parse().ok().and_then(|number: f64| number.partial_cmp(bound));
                order.map(|order| orders.contains(&order))
            }
        };
        verdict == Some(!self.is_negated)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_are_checked_and_then_tested() {
        let holds = |text: &str, output| Condition::parse(text, 1).map(|test| test.holds(output));
        assert_eq!(holds("result[0] ge 10", "10"), Ok(true));
        assert_eq!(holds("result[0] lt 10", "9.5"), Ok(true));
        assert_eq!(holds("result[0] not gt 10", "error"), Ok(false));
        assert_eq!(holds("result[0] != 'a b'", "a b"), Ok(false));
        for wrong in
            ["", "result[1] eq a", "result[0] is a", "result[0] gt a", "result[0] contains"]
        {
            assert!(holds(wrong, "").is_err(), "{wrong}");
        }
    }
}
