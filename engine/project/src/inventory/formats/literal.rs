//! Python literals, which is how INI inventories spell values that are not plain text.

use converge_lang::{Node, NodeMap, Span, Value, escapes};

const MAX_DEPTH: usize = 64;

/// The literal that the whole text spells, perhaps before a `#` comment.
pub fn parse(text: &str, span: &Span) -> Option<Node> {
    let mut reader = Reader { rest: text, span };
    let node = reader.tuple_or_value("", 0)?;
    (!text.trim_start().starts_with('#') && !text.trim().is_empty()).then_some(node)
}

struct Reader<'a> {
    rest: &'a str,
    span: &'a Span,
}

impl Reader<'_> {
    /// Takes the token if it comes next. The empty token stands for the end.
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        if token.is_empty() {
            return self.rest.is_empty() || self.rest.starts_with('#');
        }
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// The items up to `close`, and whether there was a comma.
    fn items<T>(
        &mut self,
        close: &str,
        item: impl Fn(&mut Self) -> Option<T>,
    ) -> Option<(Vec<T>, bool)> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                let has_comma = items.len() > 1;
                return self.eat(close).then_some((items, has_comma));
            }
        }
        Some((items, true))
    }

    fn tuple_or_value(&mut self, close: &str, depth: usize) -> Option<Node> {
        match self.items(close, |reader| reader.value(depth + 1))? {
            (items, true) => Some(Node::list(items, self.span)),
            (mut items, false) => items.pop(),
        }
    }

    /// A set becomes a list.
    fn mapping_or_set(&mut self, depth: usize) -> Option<Node> {
        let (entries, _) = self.items("}", |reader| {
            let key = reader.value(depth + 1).filter(|key| key.as_map().is_none())?;
            let value = if reader.eat(":") { Some(reader.value(depth + 1)?) } else { None };
            Some((key, value))
        })?;
        if !entries.is_empty() && entries.iter().all(|(_, value)| value.is_none()) {
            let members: NodeMap = entries.into_iter().map(|(key, _)| (key.clone(), key)).collect();
            let members: Vec<_> = members.entries().map(|(member, _)| member.clone()).collect();
            return Some(Node::list(members, self.span));
        }
        let entries = entries.into_iter().map(|(key, value)| Some((key, value?)));
        Some(Node::map(entries.collect::<Option<_>>()?, self.span))
    }

    fn value(&mut self, depth: usize) -> Option<Node> {
        if depth > MAX_DEPTH {
            None
        } else if self.eat("(") {
            self.tuple_or_value(")", depth)
        } else if self.eat("[") {
            Some(Node::list(self.items("]", |reader| reader.value(depth + 1))?.0, self.span))
        } else if self.eat("{") {
            self.mapping_or_set(depth)
        } else if let Some(mut text) = self.string() {
            while let Some(more) = self.string() {
                text.push_str(&more);
            }
            Some(Node::text(text, self.span))
        } else {
            Some(Node::data(self.word()?).at(self.span))
        }
    }

    /// Consumes nothing unless a whole string comes next.
    fn string(&mut self) -> Option<String> {
        let start = self.rest.trim_start();
        let (prefix, quoted) = start.split_at(start.find(|c: char| !c.is_ascii_alphabetic())?);
        let prefix = prefix.to_lowercase();
        let quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(|q| quoted.starts_with(q))?;
        ["", "u", "b", "r", "br", "rb"].contains(&prefix.as_str()).then_some(())?;
        let (mut rest, mut text) = (&quoted[quote.len()..], String::new());
        while !rest.starts_with(quote) {
            match take(&mut rest)? {
                '\\' if prefix.contains('r') => text.extend(['\\', take(&mut rest)?]),
                '\\' if rest.starts_with(['x', 'u', 'U']) => {
                    text.push(escapes::hexadecimal(&mut rest)?);
                }
                '\\' if rest.starts_with(['\\', '\'', '"']) => text.push(take(&mut rest)?),
                '\\' => {
                    let escaped = escapes::control(&mut rest).or_else(|| escapes::octal(&mut rest));
                    text.push(escaped.unwrap_or('\\'));
                }
                character => text.push(character),
            }
        }
        self.rest = &rest[quote.len()..];
        Some(text)
    }

    fn word(&mut self) -> Option<Value> {
        let end = self.rest.find([',', ':', ')', ']', '}', '#']).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        match word.trim() {
            "True" => Some(true.into()),
            "False" => Some(false.into()),
            "None" => Some(Value::Null),
            word => number(word),
        }
    }
}

fn take(rest: &mut &str) -> Option<char> {
    let character = rest.chars().next()?;
    *rest = &rest[character.len_utf8()..];
    Some(character)
}

fn number(word: &str) -> Option<Value> {
    let sign = if word.starts_with('-') { -1 } else { 1 };
    let written = word.strip_prefix(['-', '+']).unwrap_or(word).trim_start().to_lowercase();
    let digits = written.replace('_', "");
    let is_misplaced = |part: &str| {
        let is_digit = |c: char| c.is_ascii_alphanumeric();
        !part.starts_with(is_digit) || !part.ends_with(is_digit)
    };
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        || (written.contains('_') && written.split('_').any(is_misplaced))
    {
        return None;
    }
    let radix = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|r| digits.starts_with(r.0));
    if let Some((prefix, radix)) = radix {
        let digits = Some(&digits[prefix.len()..]).filter(|d| !d.starts_with(['+', '-']))?;
        return Some((i128::from_str_radix(digits, radix).ok()? * sign).into());
    }
    if digits.contains(['.', 'e']) {
        return Some((digits.parse::<f64>().ok()? * sign as f64).into());
    }
    // Python refuses leading zeros, so a mode such as 0644 stays text.
    let whole = digits.parse::<i128>().ok().filter(|n| *n == 0 || !digits.starts_with('0'))?;
    Some((whole * sign).into())
}

#[cfg(test)]
mod tests {
    use converge_lang::Map;
    use proptest::prelude::*;

    use super::*;

    fn values() -> impl Strategy<Value = Value> {
        let scalar = prop_oneof![
            any::<Option<bool>>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            (-1e30..1e30).prop_map(Value::Float),
            "[ -~\t\n\u{1}é]{0,8}".prop_map(Value::from),
        ];
        scalar.prop_recursive(3, 12, 3, |inner| {
            let entries = prop::collection::vec(("[a-c#]{0,2}", inner.clone()), 0..3);
            prop_oneof![
                prop::collection::vec(inner, 0..3).prop_map(Value::from),
                entries.prop_map(|entries| Map::from_iter(entries).into()),
            ]
        })
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn reads_what_python_prints(value in values()) {
            let node = parse(&format!("{value:?} # comment"), &Span::default());
            prop_assert_eq!(node.map(|node| node.unrendered()), Some(value));
        }
    }
}
