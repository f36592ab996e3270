//! Makes a text fit for minijinja's parser, where its grammar is narrower than Jinja's.

use std::borrow::Cow;
use std::ops::Range;

use minijinja::machinery::{Token, tokenize};
use minijinja::syntax::SyntaxConfig;

use super::{Form, Problem, Rewritten};
use crate::template::Dialect;

/// The most tokens in one tag, and branches in one template.
const MAX_DEPTH: usize = 20_000;

/// Words after which an operand is expected.
const OPERATOR_WORDS: &[&str] = &["and", "or", "not", "in", "if", "elif", "else"];

pub struct Prepared {
    /// What the parser reads. Its text and strings are spoilt, and are taken from `text`.
    pub masked: String,
    /// The same, byte for byte, but for the masks.
    pub text: String,
    /// A bound on the depth of the tree.
    pub depth: usize,
    /// The length of the header, which is not part of `text`.
    start: usize,
    /// Where text was added, and how much.
    insertions: Vec<(usize, usize)>,
}

type Spanned<'a> = (Token<'a>, Range<usize>);

/// Replaces a range with text that is at least as long.
type Edit = (Range<usize>, Cow<'static, str>);

impl Prepared {
    /// The range in the text as the author wrote it.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let place = |offset: usize| {
            let added =
                self.insertions.iter().map(|(at, length)| offset.saturating_sub(*at).min(*length));
            self.start + offset - added.sum::<usize>()
        };
        place(range.start)..place(range.end)
    }

    pub fn locate(&self, problem: Problem) -> Problem {
        Problem(problem.0, self.original(problem.1))
    }

    fn edit(&mut self, mut edits: Vec<Edit>) {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut shift = 0;
        for (range, replacement) in edits {
            let range = range.start + shift..range.end + shift;
            let added = replacement.len() - range.len();
            self.masked.replace_range(range.clone(), &replacement);
            self.text.replace_range(range.clone(), &replacement);
            // Positions within earlier additions move too.
            self.insertions
                .iter_mut()
                .filter(|(at, _)| *at >= range.end)
                .for_each(|(at, _)| *at += added);
            self.insertions.push((range.end, added));
            shift += added;
        }
    }
}

/// `start` is where the template begins, after any header.
pub fn prepare(
    whole: &str,
    start: usize,
    form: Form,
    dialect: Dialect,
    syntax: &SyntaxConfig,
) -> Rewritten<Prepared> {
    let is_bare = matches!(form, Form::Expression | Form::Condition);
    let body = &whole[start..];
    let text = if is_bare { format!("{{{{ {body} }}}}") } else { body.to_owned() };
    let insertions = if is_bare { vec![(0, 3), (3 + body.len(), 3)] } else { vec![] };
    let mut prepared = Prepared { masked: mask(&text, syntax), text, depth: 0, start, insertions };
    let (edits, depth) =
        survey(&prepared.masked, is_bare, dialect, syntax).map_err(|p| prepared.locate(p))?;
    prepared.depth = depth;
    prepared.edit(edits);
    Ok(prepared)
}

/// Hides escapes, since minijinja's are not Python's, and turns no-break spaces into spaces.
fn mask(text: &str, syntax: &SyntaxConfig) -> String {
    let delimiters =
        [syntax.block_delimiters(), syntax.variable_delimiters(), syntax.comment_delimiters()];
    let text = text.replace('\u{a0}', "  ");
    if delimiters.iter().any(|(start, end)| start.contains('\\') || end.contains('\\')) {
        return text;
    }
    text.replace(r"\\", "\0\0").replace(r"\'", "\0\0").replace("\\\"", "\0\0").replace('\\', "\0")
}

fn survey(
    masked: &str,
    is_bare: bool,
    dialect: Dialect,
    syntax: &SyntaxConfig,
) -> Rewritten<(Vec<Edit>, usize)> {
    let (mut edits, mut tag) = (vec![], Vec::<Spanned>::new());
    let (mut longest, mut branches) = (0, 0);
    for token in tokenize(masked, false, syntax.clone()) {
        let (token, span) = token.map_err(|error| Problem::from_parser(&error))?;
        let range = span.start_offset as usize..span.end_offset as usize;
        match token {
            Token::VariableEnd if is_bare && range.end < masked.len() => {
                return Err(Problem::syntax("invalid expression: unexpected `}}`", range));
            }
            Token::TemplateData(_) => continue,
            Token::VariableEnd | Token::BlockEnd => {
                if dialect == Dialect::Salt {
                    translate_salt_tag(&tag, &mut edits);
                }
                widen_tag(&std::mem::take(&mut tag), &mut edits);
                continue;
            }
            Token::Int(_) | Token::Float(_) => check_number(masked, range.clone())?,
            Token::Ident("elif") => branches += 1,
            _ => {}
        }
        tag.push((token, range.clone()));
        longest = longest.max(tag.len());
        if longest + branches + edits.len() > MAX_DEPTH {
            return Err(Problem::syntax("the expression is too long", range));
        }
    }
    Ok((edits, longest + branches))
}

/// minijinja would read `0644` as six hundred and forty-four.
fn check_number(masked: &str, range: Range<usize>) -> Rewritten<()> {
    let written = masked.get(range.clone()).unwrap_or_default();
    let is_decimal = written.bytes().all(|byte| byte.is_ascii_digit());
    if is_decimal && written.starts_with('0') && written.bytes().any(|byte| byte != b'0') {
        let Problem(error, range) = Problem::syntax("a number cannot start with a zero", range);
        return Err(Problem(error.hint("put a file mode in quotes"), range));
    }
    if written.ends_with('.') {
        return Err(Problem::syntax("a digit must follow the point", range));
    }
    Ok(())
}

/// `tag` holds the opening delimiter and what follows it.
fn widen_tag(tag: &[Spanned], edits: &mut Vec<Edit>) {
    let mut tag = tag;
    if let [(Token::BlockStart, _), rest @ .., (Token::Colon, colon)] = tag {
        edits.push((colon.clone(), " ".into()));
        tag = &tag[..=rest.len()];
    }
    match tag {
        [(Token::VariableStart, _), expression @ ..]
        | [_, (Token::Ident("if" | "elif"), _), expression @ ..] => {
            enclose_tuple(expression, edits);
        }
        [_, (Token::Ident("for"), _), rest @ ..] => {
            let mut parts = rest.splitn(2, |(token, _)| matches!(token, Token::Ident("in")));
            let iterable = parts.nth(1).unwrap_or_default();
            let end = outermost(iterable)
                .find(|(_, token)| matches!(token, Token::Ident("if" | "recursive")));
            enclose_tuple(&iterable[..end.map_or(iterable.len(), |(index, _)| index)], edits);
        }
        // minijinja's `do` takes only calls.
        [_, (Token::Ident("do"), word), ..] => edits.push((word.clone(), "set _done =".into())),
        _ => {}
    }
    for (index, (token, range)) in tag.iter().enumerate() {
        match (token, &tag[..index]) {
            // A sign after the name of a test would be read as the start of its argument.
            (
                Token::Plus | Token::Minus,
                [.., (Token::Ident("is"), _), (Token::Ident(_), _)]
                | [.., (Token::Ident("is"), _), (Token::Ident("not"), _), (Token::Ident(_), _)],
            ) => edits.push((range.start..range.start, "()".into())),
            (Token::Plus, [.., (before, _)]) if !ends_operand(before) => {
                edits.push((range.clone(), "--".into()))
            }
            _ => {}
        }
    }
}

/// Spells `import_yaml`, `load_yaml` and their kin with Jinja's own tags and Salt's filters.
fn translate_salt_tag(tag: &[Spanned], edits: &mut Vec<Edit>) {
    let [(Token::BlockStart, _), (Token::Ident(word), range), rest @ ..] = tag else { return };
    let pad =
        |text: &str, range: Range<usize>| (range.clone(), format!("{text:0$}", range.len()).into());
    let target = rest.windows(2).rev().find_map(|pair| match pair {
        [(Token::Ident("as"), start), (Token::Ident(name), _)] => Some((start.end, name)),
        _ => None,
    });
    let end = rest.last().map_or(range.end, |(_, last)| last.end);
    match (word.split_once('_'), target) {
        (None, _) if *word == "endload" => edits.push(pad("endset", range.clone())),
        (None, _) if *word == "profile" => edits.push(pad("if 1", range.start..end)),
        (None, _) if *word == "endprofile" => edits.push(pad("endif", range.clone())),
        (Some(("load", format @ ("yaml" | "json" | "text"))), Some((after_as, _))) => {
            edits.push(pad("set", range.start..after_as));
            edits.push((end..end, format!("|load_{format}").into()));
        }
        (Some(("import", format @ ("yaml" | "json" | "text"))), Some((_, name))) => {
            edits.push(pad("import", range.clone()));
            edits.push((end..end, format!(" %}}{{% set {name} = {name}|load_{format}").into()));
        }
        _ => {}
    }
}

fn ends_operand(token: &Token) -> bool {
    match token {
        Token::Ident(word) => !OPERATOR_WORDS.contains(word),
        Token::Str(_) | Token::String(_) | Token::Int(_) | Token::Int128(_) | Token::Float(_) => {
            true
        }
        _ => matches!(token, Token::ParenClose | Token::BracketClose | Token::BraceClose),
    }
}

/// The tokens that are within no bracket, with their positions.
fn outermost<'a>(tokens: &'a [Spanned<'a>]) -> impl Iterator<Item = (usize, &'a Token<'a>)> {
    let mut depth = 0;
    tokens.iter().map(|(token, _)| token).enumerate().filter(move |(_, token)| {
        match token {
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => depth += 1,
            Token::ParenClose | Token::BracketClose | Token::BraceClose => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

fn enclose_tuple(expression: &[Spanned], edits: &mut Vec<Edit>) {
    let is_tuple = outermost(expression).any(|(_, token)| matches!(token, Token::Comma));
    if let (true, Some((_, first)), Some((_, last))) =
        (is_tuple, expression.first(), expression.last())
    {
        edits.extend([(first.start..first.start, "(".into()), (last.end..last.end, ")".into())]);
    }
}
