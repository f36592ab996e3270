//! The operations that a rewritten template calls.

use std::sync::Arc;

use minijinja::{State, Value};

use super::bridge::{Silence, carry, is_silence, receive, receive_all};
use super::loops::Loop;
use super::macros::Macro;
use super::{Inclusion, LoopStep, Signature, Step};
use crate::scope::Binding;
use crate::template::builtins::{self, Context, Filter, Function, Namespace, Test};
use crate::template::object::{
    Args, Comparison, Dict, Hole, List, Object, Operator, Outcome, Shape, Stop, fail,
};
use crate::template::{PluginKind, authorship, dialect, python, secrecy};
use crate::{Diagnostic, NodeKind};

pub enum Operation {
    Constant(Object),
    /// Quoted text that is itself a template.
    Embedded(Arc<str>),
    /// Its operand is the local of that name, if there is one.
    Variable(Arc<str>),
    /// The operand of these three is a list of minijinja's, which has no limit on its length.
    List,
    Tuple,
    Dict,
    Attribute(Arc<str>),
    Item,
    Slice,
    Negate,
    Not,
    /// Gives its operand, unless that is a hole.
    Present,
    Calculate(Operator),
    /// A chain, as in `a < b < c`.
    Compare(Vec<Comparison>),
    /// An unknown name is an error only when it is reached.
    Filter(Option<Filter>, Arc<str>, Vec<Passing>),
    Test(Option<Test>, Arc<str>, Vec<Passing>),
    Call(Vec<Passing>),
    Text(Arc<str>),
    Print,
    /// Makes its operand the result of a bare expression.
    Give,
    BeginCapture,
    EndCapture,
    Unpack(usize),
    SetAttribute(Arc<str>),
    Loop(LoopStep),
    DefineMacro(Arc<Signature>),
    /// Whether a macro's parameter was given no argument.
    IsUnset,
    Block(Arc<str>),
    Find(Inclusion),
    Module(Inclusion),
}

/// How an argument is written.
pub enum Passing {
    Position,
    Keyword(Arc<str>),
    Spread,
    SpreadKeywords,
}

impl Step<'_> {
    /// Operations that need minijinja's own values. The rest work on objects.
    pub(super) fn perform(
        &self,
        state: &mut State,
        first: &Value,
        rest: &[Value],
    ) -> Outcome<Value> {
        let result = match &self.site.operation {
            Operation::Variable(name) if first.is_undefined() => return Ok(self.variable(name)),
            Operation::Variable(_) => return Ok(first.clone()),
            Operation::IsUnset => first.is_undefined().into(),
            Operation::DefineMacro(signature) => Object::special(Macro::new(signature, first)),
            Operation::Loop(step) => self.step_loop(*step, state, &receive(first), rest.first())?,
            Operation::Find(inclusion) => return self.find(&receive(first), *inclusion),
            Operation::Module(inclusion) => self.module(first, *inclusion)?,
            Operation::List => List::literal(Shape::List, receive_all(first)).into(),
            Operation::Tuple => List::literal(Shape::Tuple, receive_all(first)).into(),
            Operation::Dict => {
                let items = receive_all(first);
                let entries =
                    items.as_chunks().0.iter().map(|[key, value]| Ok((key.key()?, value.clone())));
                Dict::literal(entries.collect::<Outcome<_>>()?).into()
            }
            _ if is_silence(first) || rest.iter().any(is_silence) => {
                self.on_silence(state, first, rest)?
            }
            _ => self.on_objects(state, receive(first), rest.iter().map(receive).collect())?,
        };
        // Ansible copies a literal whenever it is passed on. Salt's is one object from the start.
        Ok(self.carried(if self.is_salt() { result.handed_over()? } else { result }))
    }

    pub(super) fn is_salt(&self) -> bool {
        self.render.templar.engine().is_salt()
    }

    fn carried(&self, result: Object) -> Value {
        if let Object::Hole(hole) = &result {
            hole.locate(|| self.place());
        }
        carry(result)
    }

    /// Tries null, and if that fails, the empty text that older versions had in its place.
    fn on_silence(&self, state: &mut State, first: &Value, rest: &[Value]) -> Outcome<Object> {
        let mut attempt = |silence: Object| {
            let read = |value| if is_silence(value) { silence.clone() } else { receive(value) };
            self.on_objects(state, read(first), rest.iter().map(read).collect())
        };
        let outcome = attempt(Object::Null);
        let is_method = |name: &str| python::has_method(&"".into(), name);
        let has_failed = matches!(outcome, Err(Stop::Error(_)))
            || matches!(&self.site.operation, Operation::Attribute(name) if is_method(name));
        if !has_failed {
            return outcome;
        }
        let form = Diagnostic::invalid(
            "a variable whose template printed nothing is null, not empty text",
        )
        .hint("add `| default('', true)`");
        match attempt("".into()) {
            Ok(result) if self.context(|context| context.legacy(form)).is_ok() => Ok(result),
            _ => outcome,
        }
    }

    fn on_objects(&self, state: &mut State, first: Object, rest: Vec<Object>) -> Outcome<Object> {
        let output = &self.render.output;
        let second = rest.first().unwrap_or(&Object::Null);
        let done = |()| Object::Null;
        match &self.site.operation {
            Operation::Constant(constant) => {
                if let Object::Str(text) = constant {
                    authorship::note_part(text);
                }
                Ok(constant.clone())
            }
            Operation::Embedded(text) => Ok(self
                .render
                .templar
                .render_text(text, &self.span())
                .unwrap_or_else(Stop::deferred)),

            Operation::Attribute(name) => self.attribute(&first, name),
            Operation::Item => first.item(second),
            Operation::Slice => secrecy::watch(first, Args::default(), |all, _| all.slice(&rest)),
            Operation::Negate => first.negated(),
            Operation::Not => Ok((!first.is_truthy()?).into()),
            Operation::Present => first.present().cloned(),
            Operation::Calculate(operator) => calculate(*operator, &first, second),
            Operation::Compare(comparisons) => compare(comparisons, &first, &rest),
            Operation::Filter(filter, name, passing) => self.context(|context| {
                let is_usual = !self.is_salt() && !context.is_replaced(PluginKind::Filter, name);
                let filter =
                    filter.filter(|_| is_usual).map_or_else(|| context.filter(name), Ok)?;
                filter.apply(name, first.handed_over()?, arguments(passing, rest)?, context)
            }),
            Operation::Test(test, name, passing) => self.context(|context| {
                let is_usual = !context.is_replaced(PluginKind::Test, name);
                let test = test.filter(|_| is_usual).map_or_else(|| context.test(name), Ok)?;
                test.apply(name, first, arguments(passing, rest)?, context)
            }),
            // Jinja fails at once. A hole that was handed on would get lost in `do`.
            Operation::Call(passing) if self.is_salt() => self
                .call(state, &first, arguments(passing, rest)?)
                .map_err(|stop| Stop::Error(stop.diagnostic())),
            Operation::Call(passing) => self
                .call(state, &first, arguments(passing, rest)?)
                .and_then(Object::handed_over)
                .or_else(Stop::passed_on),
            Operation::Text(text) => {
                authorship::note_part(text);
                output.push(Object::Str(text.clone())).map(done)
            }
            Operation::Print if first.is_null() && !self.is_salt() => Ok(first),
            Operation::Print => output.push(first.handed_over()?).map(done),
            Operation::Give => output.push(first).map(done),
            Operation::BeginCapture => Ok(output.begin_capture().into()),
            Operation::EndCapture => output.finish(),
            Operation::Unpack(count) => first.unpack(*count).map(Object::List),
            Operation::SetAttribute(name) => Namespace::set(&first, name, second.clone()).map(done),
            Operation::Block(name) => self.capture(|| state.render_block(name)),
            _ => Ok(first),
        }
    }

    fn context<T>(&self, work: impl FnOnce(&Context) -> T) -> T {
        work(&Context { templar: &self.render.templar, span: &|| self.span() })
    }

    fn variable(&self, name: &Arc<str>) -> Value {
        let templar = &self.render.templar;
        if self.is_salt() {
            if let Some(own) = self.import_variable(name) {
                return carry(own.into());
            }
        } else if self.unit.program.reading.isolation > 0 {
            return self.carried(
                builtins::global(name).unwrap_or_else(|| Hole::variable(name.clone(), None)),
            );
        }
        if let Some(known) = self.render.variables.lock().get(name) {
            return known.clone();
        }
        let value = match templar.scope().get(name) {
            Some(binding) => {
                let has_statements = matches!(&binding, Binding::Node(node)
                    if matches!(&node.kind, NodeKind::Text(text) if text.contains("{%")));
                match templar.bound(binding) {
                    Object::Null if has_statements => Value::from_object(Silence),
                    found => self.carried(found),
                }
            }
            None if self.is_salt() => {
                let undefined = || Hole::variable(name.clone(), Some(templar.scope().clone()));
                return self.carried(dialect::global(templar, name).unwrap_or_else(undefined));
            }
            None if &**name == "vars" => carry(Dict::of_variables(templar.clone()).into()),
            None => {
                let undefined = || Hole::variable(name.clone(), Some(templar.scope().clone()));
                return self.carried(builtins::global(name).unwrap_or_else(undefined));
            }
        };
        self.render.variables.lock().insert(name.clone(), value.clone());
        value
    }

    fn import_variable(&self, name: &str) -> Option<crate::Value> {
        let file = self.unit.origin.file().filter(|_| self.unit.program.reading.isolation > 0)?;
        self.render.templar.lookups().import_variable(file.path(), name)
    }

    fn attribute(&self, owner: &Object, name: &Arc<str>) -> Outcome<Object> {
        let found = owner.attribute(name);
        if found.is_undefined()
            && let Some(inner) = python::inner_attribute(owner, name)
        {
            let form =
                Diagnostic::invalid(format!("Python's `{name}` is not for use in templates"));
            return self.context(|context| context.legacy(form)).map(|()| inner);
        }
        Ok(found)
    }

    fn call(&self, state: &mut State, callee: &Object, args: Args) -> Outcome<Object> {
        if let Some(function) = callee.downcast::<Function>() {
            self.context(|context| function.call(args, context))
        } else if let Some(definition) = callee.downcast::<Macro>() {
            self.call_macro(state, definition, args)
        } else if let Some(outer) = callee.downcast::<Loop>() {
            self.recurse(state, outer, args)
        } else if let Object::Method(method) = callee {
            let (owner, name) = &**method;
            // Jinja's containers take an undefined value like any other.
            if !(self.is_salt() && matches!(owner, Object::Dict(_) | Object::List(_))) {
                args.present()?;
            }
            let call = |owner: Object, args| python::call_method(&owner, name, args);
            match owner {
                // The methods of other types may change their owner.
                Object::Str(_) | Object::Markup(_) | Object::Bytes(_) => {
                    secrecy::watch(owner.clone(), args, call)
                }
                _ => call(owner.clone(), args),
            }
        } else if let Object::Special(special) = callee
            && special.is_callable()
        {
            special.call_method("", args)
        } else {
            fail(format!("{} cannot be called", callee.present()?.describe()))
        }
    }
}

fn calculate(operator: Operator, left: &Object, right: &Object) -> Outcome<Object> {
    let result = operator.apply(left, right)?;
    let operand = Args { positional: vec![right.clone()], ..Args::default() };
    secrecy::follow(left, operand, &result, |left, operand| {
        operator.apply(&left, operand.positional.first()?).ok()
    });
    if let (Operator::Add | Operator::Concatenate, Object::Str(text)) = (operator, &result) {
        authorship::note_assembled(text, [left, right]);
    }
    Ok(result)
}

fn compare(comparisons: &[Comparison], first: &Object, rest: &[Object]) -> Outcome<Object> {
    let mut left = first;
    for (comparison, right) in comparisons.iter().zip(rest) {
        if !comparison.holds(left, right)? {
            return Ok(false.into());
        }
        left = right;
    }
    Ok(true.into())
}

fn arguments(passing: &[Passing], values: Vec<Object>) -> Outcome<Args> {
    let mut args = Args::default();
    for (how, value) in passing.iter().zip(values) {
        let value = value.handed_over()?;
        match how {
            Passing::Position => args.positional.push(value),
            Passing::Keyword(name) => args.add_keyword(name.clone(), value)?,
            Passing::Spread => args.positional.extend(value.iterate()?.iter()),
            Passing::SpreadKeywords => {
                for (name, value) in value.expect_dict()?.iter() {
                    args.add_keyword(Object::from(name).expect_str()?.into(), value)?;
                }
            }
        }
    }
    Ok(args)
}
