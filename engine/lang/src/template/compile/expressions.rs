//! Expressions, rewritten as calls of operations. Every result can stand before a filter.

use std::ops::Range;
use std::sync::Arc;

use minijinja::machinery::Span;
use minijinja::machinery::ast::{self, BinOpKind, CallArg, CompareOpKind, Expr, UnaryOpKind};
use minijinja::value::ValueKind;

use super::{Form, Notice, Problem, Rewriter, Rewritten, string_literal};
use crate::Diagnostic;
use crate::node::has_template;
use crate::template::builtins::{self, LOOKUP_FUNCTIONS};
use crate::template::object::{Comparison, Object, Operator};
use crate::template::run::{Operation, Passing};

impl Rewriter<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) -> Rewritten {
        // Only these positions hand a quoted template on to a lookup unchanged.
        let in_lookup = self.surroundings.in_lookup;
        self.surroundings.in_lookup &= match expression {
            Expr::Const(_) | Expr::List(_) | Expr::Tuple(_) | Expr::Map(_) | Expr::IfExpr(_) => {
                true
            }
            Expr::Filter(filter) => matches!(filter.name, "default" | "d" | "ternary"),
            _ => false,
        };
        let rewritten = self.any_expression(expression);
        self.surroundings.in_lookup = in_lookup;
        rewritten
    }

    fn any_expression(&mut self, expression: &Expr) -> Rewritten {
        let range = self.range(expression.span());
        match expression {
            Expr::Const(constant) => self.constant(&constant.value, expression.span()),
            Expr::Var(variable) => Ok(self.variable(variable.id, range)),
            Expr::List(list) => self.apply(Operation::List, range, &list.items),
            Expr::Tuple(tuple) => self.apply(Operation::Tuple, range, &tuple.items),
            Expr::Map(map) => {
                let entries =
                    map.keys.iter().zip(&map.values).flat_map(|(key, value)| [key, value]);
                self.apply(Operation::Dict, range, entries)
            }
            Expr::GetAttr(get) => {
                let operation = Operation::Attribute(get.name.into());
                self.member(operation, name_at_end(&range, get.name), &get.expr, None)
            }
            Expr::GetItem(get) => {
                let range = self.range(get.subscript_expr.span());
                self.member(Operation::Item, range, &get.expr, Some(&get.subscript_expr))
            }
            Expr::Slice(slice) => self.slice(slice, range),
            Expr::UnaryOp(unary) => match unary.op {
                UnaryOpKind::Not => self.apply(Operation::Not, range, [&unary.expr]),
                UnaryOpKind::Neg => self.apply(Operation::Negate, range, [&unary.expr]),
            },
            Expr::BinOp(binary) => self.binary(binary, range.end),
            Expr::Compare(chain) => {
                let comparisons = chain.ops.iter().map(|link| comparison(link.op)).collect();
                let operands =
                    [&chain.expr].into_iter().chain(chain.ops.iter().map(|link| &link.expr));
                self.apply(
                    Operation::Compare(comparisons),
                    self.start(&chain.expr)..range.end,
                    operands,
                )
            }
            Expr::IfExpr(choice) => Ok(format!("({})", self.choice(choice)?)),
            Expr::Filter(filter) => self.filter(filter, range.start),
            Expr::Test(test) => {
                let name = plugin_name(test.name);
                let range = range.start..range.start + test.name.len();
                let mut operands = vec![self.expression(&test.expr)?];
                let passing = self.arguments(&test.args, &mut operands)?;
                Ok(self.operation_on(
                    Operation::Test(builtins::test(&name), name, passing),
                    range,
                    &operands,
                ))
            }
            Expr::Call(call) => self.call(call, None),
        }
    }

    fn apply<'e>(
        &mut self,
        operation: Operation,
        range: Range<usize>,
        operands: impl IntoIterator<Item = &'e Expr<'e>>,
    ) -> Rewritten {
        let operands = operands.into_iter().map(|operand| self.expression(operand));
        let mut operands = operands.collect::<Rewritten<Vec<_>>>()?;
        if matches!(operation, Operation::List | Operation::Tuple | Operation::Dict) {
            operands = vec![format!("[{}]", operands.join(","))];
        }
        Ok(self.operation_on(operation, range, &operands))
    }

    fn operation_on(
        &mut self,
        operation: Operation,
        range: Range<usize>,
        operands: &[String],
    ) -> String {
        self.operation(operation, range, &Vec::from_iter(operands.iter().map(String::as_str)))
    }

    pub(super) fn variable(&mut self, name: &str, range: Range<usize>) -> String {
        self.read_names.push(name.to_owned());
        self.operation(Operation::Variable(name.into()), range, &[&self.local(name)])
    }

    /// An expression whose truth minijinja is about to test.
    pub(super) fn truth(&mut self, expression: &Expr) -> Rewritten {
        self.apply(Operation::Present, self.range(expression.span()), [expression])
    }

    fn constant(&mut self, value: &minijinja::Value, span: Span) -> Rewritten {
        let range = self.range(span);
        let operation = match value.kind() {
            ValueKind::None => return Ok("none".into()),
            ValueKind::Bool => return Ok(value.is_true().to_string()),
            ValueKind::String => self.string(span)?,
            _ if value.is_integer() => match i128::try_from(value.clone()) {
                Ok(number) => return Ok(number.to_string()),
                Err(_) => return Err(Problem::syntax("the number is too large", range)),
            },
            _ => Operation::Constant(Object::Float(value.clone().try_into().unwrap_or(f64::NAN))),
        };
        Ok(self.operation(operation, range, &[]))
    }

    fn string(&mut self, span: Span) -> Rewritten<Operation> {
        let text = self.string_value(span)?;
        let is_rendered = self.surroundings.in_lookup || self.reading.form == Form::Condition;
        if !(is_rendered && has_template(&text)) {
            return Ok(Operation::Constant(text.into()));
        }
        let warning =
            Diagnostic::invalid("a template within quotes in an expression is deprecated")
                .hint("join the parts with `~`, as in `'/home/' ~ user`");
        self.notices.push(Notice::Deprecated(Problem(warning, self.range(span))));
        Ok(Operation::Embedded(text.into()))
    }

    fn string_value(&self, span: Span) -> Rewritten {
        let written = self.text.text.get(span.start_offset as usize..span.end_offset as usize);
        let reads_escapes = !(self.reading.form == Form::Inline && self.surroundings.in_print);
        string_literal(written.unwrap_or_default(), reads_escapes, &self.options.newline_sequence)
            .map_err(|error| Problem(error, self.range(span)))
    }

    /// The argument at `index`, if it is a string as it stands.
    fn quoted_argument(&self, args: &[CallArg], index: usize) -> Option<(String, Range<usize>)> {
        let CallArg::Pos(Expr::Const(constant)) = args.get(index)? else { return None };
        constant.value.as_str()?;
        let text = self.string_value(constant.span()).ok().filter(|text| !has_template(text))?;
        Some((text, self.range(constant.span())))
    }

    fn member(
        &mut self,
        operation: Operation,
        range: Range<usize>,
        owner: &Expr,
        key: Option<&Expr>,
    ) -> Rewritten {
        let rewritten = self.apply(operation, range, [owner].into_iter().chain(key))?;
        self.name_subject(owner);
        Ok(rewritten)
    }

    /// Notes the text of `owner` with the last operation, if it is short and has only names and keys.
    fn name_subject(&mut self, owner: &Expr) {
        let is_path = left_spine(owner).take(12).try_fold(false, |_, part| match part {
            Expr::Var(_) => Some(true),
            Expr::GetAttr(_) | Expr::GetItem(_) => Some(false),
            _ => None,
        });
        let (Some(true), Some(root)) = (is_path, left_spine(owner).take(12).last()) else { return };
        let written = root.span().start_offset as usize..owner.span().end_offset as usize;
        if let Some(site) = self.sites.last_mut() {
            site.subject = self.text.text.get(written).map(Arc::from);
        }
    }

    /// Where an expression starts. The parser's own spans often start at its last part.
    fn start(&self, expression: &Expr) -> usize {
        self.range(left_spine(expression).take(50).last().unwrap_or(expression).span()).start
    }

    fn slice(&mut self, slice: &ast::Slice, range: Range<usize>) -> Rewritten {
        let mut operands = vec![self.expression(&slice.expr)?];
        for bound in [&slice.start, &slice.stop, &slice.step] {
            operands
                .push(bound.as_ref().map_or(Ok("none".into()), |bound| self.expression(bound))?);
        }
        Ok(self.operation_on(Operation::Slice, self.start(&slice.expr)..range.end, &operands))
    }

    fn binary(&mut self, binary: &ast::BinOp, end: usize) -> Rewritten {
        let compare = |comparison| Operation::Compare(vec![comparison]);
        let operation = match binary.op {
            BinOpKind::ScAnd | BinOpKind::ScOr => return self.logical(binary),
            BinOpKind::Eq => compare(Comparison::Equal),
            BinOpKind::Ne => compare(Comparison::Unequal),
            BinOpKind::Lt => compare(Comparison::Less),
            BinOpKind::Lte => compare(Comparison::AtMost),
            BinOpKind::Gt => compare(Comparison::Greater),
            BinOpKind::Gte => compare(Comparison::AtLeast),
            BinOpKind::In => compare(Comparison::In),
            BinOpKind::Add => Operation::Calculate(Operator::Add),
            BinOpKind::Sub => Operation::Calculate(Operator::Subtract),
            BinOpKind::Mul => Operation::Calculate(Operator::Multiply),
            BinOpKind::Div => Operation::Calculate(Operator::Divide),
            BinOpKind::FloorDiv => Operation::Calculate(Operator::FloorDivide),
            BinOpKind::Rem => Operation::Calculate(Operator::Remainder),
            BinOpKind::Pow => Operation::Calculate(Operator::Power),
            BinOpKind::Concat => Operation::Calculate(Operator::Concatenate),
        };
        self.apply(operation, self.start(&binary.left)..end, [&binary.left, &binary.right])
    }

    /// A run of `and`, or of `or`, in one pair of brackets: the parser limits their depth.
    fn logical(&mut self, binary: &ast::BinOp) -> Rewritten {
        let mut tested = vec![&binary.left];
        while let Some(Expr::BinOp(inner)) = tested.last().copied()
            && inner.op as u8 == binary.op as u8
        {
            tested.pop();
            tested.extend([&inner.right, &inner.left]);
        }
        let tested = tested.into_iter().rev().map(|operand| self.truth(operand));
        let mut operands = tested.collect::<Rewritten<Vec<_>>>()?;
        operands.push(self.expression(&binary.right)?);
        let word = if matches!(binary.op, BinOpKind::ScAnd) { " and " } else { " or " };
        Ok(format!("({})", operands.join(word)))
    }

    fn choice(&mut self, choice: &ast::IfExpr) -> Rewritten {
        let (value, test) = (self.expression(&choice.true_expr)?, self.truth(&choice.test_expr)?);
        let otherwise = match &choice.false_expr {
            Some(Expr::IfExpr(next)) => self.choice(next)?,
            Some(otherwise) => self.expression(otherwise)?,
            None => self.operation(Operation::Constant(Object::Blank), 0..0, &[]),
        };
        Ok(format!("{value} if {test} else {otherwise}"))
    }

    fn filter(&mut self, filter: &ast::Filter, start: usize) -> Rewritten {
        let (name, range) = (plugin_name(filter.name), start..start + filter.name.len());
        let named = |index| self.quoted_argument(&filter.args, index);
        let notice = match builtins::short_name(&name) {
            "map" => named(0).map(|(name, range)| Notice::FilterName(name, range)),
            "select" | "reject" => named(0).map(|(name, range)| Notice::TestName(name, range)),
            "selectattr" | "rejectattr" => {
                named(1).map(|(name, range)| Notice::TestName(name, range))
            }
            _ => None,
        };
        self.notices.extend(notice);
        // The first filter of a block has no input of its own, and takes the block's output.
        let mut operands = vec![match &filter.expr {
            Some(input) => self.expression(input)?,
            None => self.operation(Operation::EndCapture, range.clone(), &[]),
        }];
        let passing = self.arguments(&filter.args, &mut operands)?;
        Ok(self.operation_on(
            Operation::Filter(builtins::filter(&name), name, passing),
            range,
            &operands,
        ))
    }

    /// `caller` is the body of a `{% call %}` block.
    pub(super) fn call(
        &mut self,
        call: &ast::Spanned<ast::Call>,
        caller: Option<String>,
    ) -> Rewritten {
        let callee_range = self.range(call.expr.span());
        let range = match &call.expr {
            Expr::Var(variable) if variable.id == "super" => {
                let begin = self.operation(Operation::BeginCapture, callee_range.clone(), &[]);
                return Ok(self.operation(
                    Operation::EndCapture,
                    callee_range,
                    &[&begin, "super()"],
                ));
            }
            Expr::GetAttr(get) if matches!(&get.expr, Expr::Var(owner) if owner.id == "self") => {
                return Ok(self.operation(Operation::Block(get.name.into()), callee_range, &[]));
            }
            Expr::GetAttr(get) => name_at_end(&callee_range, get.name),
            _ => callee_range,
        };
        let mut operands = vec![self.expression(&call.expr)?];
        if matches!(&call.expr, Expr::Var(function) if LOOKUP_FUNCTIONS.contains(&function.id)) {
            let name = self.quoted_argument(&call.args, 0);
            self.notices.extend(name.map(|(name, range)| Notice::Lookup(name, range)));
            self.surroundings.in_lookup = true;
        }
        let mut passing = self.arguments(&call.args, &mut operands)?;
        passing.extend(caller.iter().map(|_| Passing::Keyword("caller".into())));
        operands.extend(caller);
        Ok(self.operation_on(Operation::Call(passing), range, &operands))
    }

    fn arguments(
        &mut self,
        args: &[CallArg],
        operands: &mut Vec<String>,
    ) -> Rewritten<Vec<Passing>> {
        let in_lookup = self.surroundings.in_lookup;
        let mut passing = vec![];
        for argument in args {
            let (how, value) = match argument {
                CallArg::Pos(value) => (Passing::Position, value),
                CallArg::Kwarg(name, value) => (Passing::Keyword((*name).into()), value),
                CallArg::PosSplat(value) => (Passing::Spread, value),
                CallArg::KwargSplat(value) => (Passing::SpreadKeywords, value),
            };
            self.surroundings.in_lookup = in_lookup && matches!(how, Passing::Position);
            operands.push(self.expression(value)?);
            passing.push(how);
        }
        Ok(passing)
    }
}

/// An expression, its first operand, that one's first operand, and so on.
fn left_spine<'e>(expression: &'e Expr<'e>) -> impl Iterator<Item = &'e Expr<'e>> {
    std::iter::successors(Some(expression), |expression| match expression {
        Expr::GetAttr(get) => Some(&get.expr),
        Expr::GetItem(get) => Some(&get.expr),
        Expr::Slice(slice) => Some(&slice.expr),
        Expr::Call(call) => Some(&call.expr),
        Expr::Filter(filter) => filter.expr.as_ref(),
        Expr::Test(test) => Some(&test.expr),
        Expr::BinOp(binary) => Some(&binary.left),
        _ => None,
    })
}

fn name_at_end(range: &Range<usize>, name: &str) -> Range<usize> {
    range.end.saturating_sub(name.len())..range.end
}

/// There may be spaces around the dots of a full name.
fn plugin_name(written: &str) -> Arc<str> {
    String::from_iter(written.split_whitespace()).into()
}

fn comparison(kind: CompareOpKind) -> Comparison {
    match kind {
        CompareOpKind::Eq => Comparison::Equal,
        CompareOpKind::Ne => Comparison::Unequal,
        CompareOpKind::Lt => Comparison::Less,
        CompareOpKind::Lte => Comparison::AtMost,
        CompareOpKind::Gt => Comparison::Greater,
        CompareOpKind::Gte => Comparison::AtLeast,
        CompareOpKind::In => Comparison::In,
        CompareOpKind::NotIn => Comparison::NotIn,
    }
}
