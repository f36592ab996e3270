//! Statements, rewritten so that minijinja prints nothing and sees only plain names.

use std::ops::Range;

use minijinja::machinery::Span;
use minijinja::machinery::ast::{self, Expr, Stmt};

use super::literals::with_line_ends;
use super::{Form, Problem, Rewriter, Rewritten};
use crate::template::run::{Inclusion, LoopStep, Operation, Signature};

/// Stands for the names that a macro must capture, which are known only at the end.
const CAPTURED_NAMES: &str = "\0";

/// What encloses the part that is being rewritten.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    pub in_print: bool,
    pub in_lookup: bool,
    /// Whether `break` would leave nothing but a loop.
    may_break: bool,
    /// Whether output goes to a macro, block or `set`, rather than to the template's result.
    is_captured: bool,
    /// Whether an `extends` came before, after which the template's own output is dropped.
    may_extend: bool,
}

impl Rewriter<'_> {
    pub(super) fn template(&mut self, tree: &Stmt) -> Rewritten {
        self.statement(tree)?;
        self.assigned_names.sort();
        self.assigned_names.dedup();
        // minijinja misses some of the names that a macro uses, so each macro mentions them all.
        let mentions: String =
            self.assigned_names.iter().map(|name| format!("{{{{{name}}}}}")).collect();
        let start = if self.surroundings.may_extend { "{% set extended = false %}" } else { "" };
        Ok(start.to_owned() + &self.out.replace(CAPTURED_NAMES, &mentions))
    }

    fn tag(&mut self, content: impl AsRef<str>) {
        self.out.extend(["{% ", content.as_ref(), " %}"]);
    }

    /// Runs an operation for its effect.
    fn perform(&mut self, operation: Operation, range: Range<usize>, operands: &[&str]) {
        let call = self.operation(operation, range, operands);
        self.tag(format!("if {call} %}}{{% endif"));
    }

    fn new_name(&mut self) -> String {
        self.temporaries += 1;
        format!("t{}", self.temporaries)
    }

    /// Evaluates now, and gives a name for the result.
    fn temporary(&mut self, value: &str) -> String {
        let name = self.new_name();
        self.tag(format!("set {name} = {value}"));
        name
    }

    fn set(&mut self, name: &str, value: &str) {
        self.assigned_names.push(self.local(name));
        self.tag(format!("set {} = {value}", self.local(name)));
    }

    fn statements(&mut self, body: &[Stmt]) -> Rewritten<()> {
        body.iter().try_for_each(|statement| self.statement(statement))
    }

    /// A body whose locals end with it.
    fn scoped(&mut self, write: impl FnOnce(&mut Self) -> Rewritten<()>) -> Rewritten<()> {
        let may_break = std::mem::take(&mut self.surroundings.may_break);
        self.tag("with");
        write(self)?;
        self.tag("endwith");
        self.surroundings.may_break = may_break;
        Ok(())
    }

    /// A body whose output is not the template's own.
    fn captured(&mut self, write: impl FnOnce(&mut Self) -> Rewritten<()>) -> Rewritten<()> {
        let outer = self.surroundings;
        self.surroundings = Surroundings { is_captured: true, ..Surroundings::default() };
        write(self)?;
        self.surroundings = outer;
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt) -> Rewritten<()> {
        match statement {
            Stmt::Template(template) => self.statements(&template.children)?,
            Stmt::EmitRaw(raw) => self.raw_text(raw.span()),
            Stmt::EmitExpr(emit) => {
                self.surroundings.in_print = true;
                let value = self.expression(&emit.expr)?;
                self.surroundings.in_print = false;
                let is_bare = matches!(self.reading.form, Form::Expression | Form::Condition);
                let operation = if is_bare { Operation::Give } else { Operation::Print };
                self.output(operation, self.range(emit.span()), &[&value]);
            }
            Stmt::IfCond(branch) => self.branches(branch)?,
            Stmt::ForLoop(each) => self.for_loop(each)?,
            Stmt::Break(jump) => self.jump("break", jump.span())?,
            Stmt::Continue(jump) => self.jump("continue", jump.span())?,
            Stmt::Set(set) => {
                let value = self.expression(&set.expr)?;
                self.assign(&set.target, &value);
            }
            Stmt::SetBlock(set) => {
                let value = self.filtered_block(&set.body, set.filter.as_ref())?;
                self.assign(&set.target, &value);
            }
            Stmt::FilterBlock(block) => {
                let value = self.filtered_block(&block.body, Some(&block.filter))?;
                self.output(Operation::Print, self.range(block.filter_span), &[&value]);
            }
            Stmt::WithBlock(with) => self.with_block(with)?,
            // It has no effect in Ansible.
            Stmt::AutoEscape(block) => self.scoped(|this| this.statements(&block.body))?,
            Stmt::Do(action) => {
                let value = self.call(&action.call, None)?;
                self.temporary(&value);
            }
            Stmt::Macro(definition) => {
                let value = self.define_macro(definition)?;
                self.set(definition.name, &value);
            }
            Stmt::CallBlock(block) => {
                let caller = self.define_macro(&block.macro_decl)?;
                let value = self.call(&block.call, Some(caller))?;
                self.output(Operation::Print, self.range(block.call_expr_span), &[&value]);
            }
            _ => self.composition(statement)?,
        }
        Ok(())
    }

    fn output(&mut self, operation: Operation, range: Range<usize>, operands: &[&str]) {
        let is_conditional = self.surroundings.may_extend && !self.surroundings.is_captured;
        self.out.push_str(if is_conditional { "{% if not extended %}" } else { "" });
        self.perform(operation, range, operands);
        self.out.push_str(if is_conditional { "{% endif %}" } else { "" });
    }

    fn raw_text(&mut self, span: Span) {
        let (mut start, source) = (span.start_offset as usize, &self.text.text);
        let before = source.get(..start).unwrap_or_default();
        // Unlike minijinja, Jinja keeps the line end after `{% raw %}`.
        let tag = before.strip_suffix('\n').map(|tag| tag.strip_suffix('\r').unwrap_or(tag));
        let word = tag.and_then(|tag| tag.strip_suffix(&self.options.block_end_string));
        if let Some(opening) = word.and_then(|word| word.trim_end().strip_suffix("raw"))
            && opening
                .trim_end()
                .trim_end_matches(['-', '+'])
                .ends_with(&self.options.block_start_string)
        {
            start = tag.map_or(start, str::len);
        }
        let text = source.get(start..span.end_offset as usize).unwrap_or_default();
        if !text.is_empty() {
            let text = with_line_ends(text, &self.options.newline_sequence);
            self.output(Operation::Text(text.into()), self.range(span), &[]);
        }
    }

    fn branches(&mut self, first: &ast::IfCond) -> Rewritten<()> {
        let (mut word, mut branch) = ("if", first);
        loop {
            let test = self.truth(&branch.expr)?;
            self.tag(format!("{word} {test}"));
            self.statements(&branch.true_body)?;
            let [Stmt::IfCond(next)] = &branch.false_body[..] else { break };
            (word, branch) = ("elif", next);
        }
        self.tag("else");
        self.statements(&branch.false_body)?;
        self.tag("endif");
        Ok(())
    }

    fn jump(&mut self, word: &str, span: Span) -> Rewritten<()> {
        if !self.surroundings.may_break {
            let message = format!("only `if` may stand between `{word}` and its loop");
            return Err(Problem::syntax(message, self.range(span)));
        }
        self.tag(word);
        Ok(())
    }

    fn assign(&mut self, target: &Expr, value: &str) {
        let range = self.range(target.span());
        match target {
            Expr::Var(variable) => self.set(variable.id, value),
            Expr::GetAttr(field) if let Expr::Var(owner) = &field.expr => {
                let owner = self.variable(owner.id, self.range(owner.span()));
                self.perform(Operation::SetAttribute(field.name.into()), range, &[&owner, value]);
            }
            Expr::List(list) => {
                let items =
                    self.operation(Operation::Unpack(list.items.len()), range.clone(), &[value]);
                let items = self.temporary(&items);
                for (index, target) in list.items.iter().enumerate() {
                    let item = self.operation(
                        Operation::Item,
                        range.clone(),
                        &[&items, &index.to_string()],
                    );
                    self.assign(target, &item);
                }
            }
            // Fails when it is reached, as null is no namespace.
            _ => self.perform(Operation::SetAttribute("".into()), range, &["none", value]),
        }
    }

    fn with_block(&mut self, with: &ast::WithBlock) -> Rewritten<()> {
        let mut values = vec![];
        for (target, value) in &with.assignments {
            let value = self.expression(value)?;
            values.push((target, self.temporary(&value)));
        }
        self.scoped(|this| {
            for (target, value) in &values {
                this.assign(target, value);
            }
            this.statements(&with.body)
        })
    }

    /// Runs the body, and gives the expression that takes its output.
    fn filtered_block(&mut self, body: &[Stmt], filter: Option<&Expr>) -> Rewritten {
        self.perform(Operation::BeginCapture, 0..0, &[]);
        self.captured(|this| this.scoped(|this| this.statements(body)))?;
        let value = match filter {
            Some(filter) => self.expression(filter)?,
            None => self.operation(Operation::EndCapture, 0..0, &[]),
        };
        Ok(self.temporary(&value))
    }

    /// Rewrites a body out of turn, and tells which variables it reads.
    fn aside(
        &mut self,
        write: impl FnOnce(&mut Self) -> Rewritten<()>,
    ) -> Rewritten<(String, Vec<String>)> {
        let (outer, first_name) = (std::mem::take(&mut self.out), self.read_names.len());
        write(self)?;
        Ok((std::mem::replace(&mut self.out, outer), self.read_names[first_name..].to_vec()))
    }

    fn write_macro(&mut self, name: &str, parameters: &[String], body: &str) {
        self.recurses = true;
        self.tag(format!("macro {name}({})", parameters.join(",")));
        self.out.extend(["{% if false %}", CAPTURED_NAMES, "{% endif %}", body, "{% endmacro %}"]);
    }

    fn define_macro(&mut self, definition: &ast::Spanned<ast::Macro>) -> Rewritten {
        let names: Vec<_> = definition.args.iter().map(variable_name).collect();
        let required = names.len().saturating_sub(definition.defaults.len());
        let (body, read) = self.aside(|this| {
            for (name, default) in names[required..].iter().zip(&definition.defaults) {
                let is_unset = this.operation(Operation::IsUnset, 0..0, &[&this.local(name)]);
                let default = this.expression(default)?;
                this.tag(format!("if {is_unset}"));
                this.set(name, &default);
                this.tag("endif");
            }
            this.captured(|this| this.statements(&definition.body))
        })?;
        let signature = Signature::new(definition.name, &names, required, &read);
        let parameters: Vec<_> = signature.all_names().map(|name| self.local(name)).collect();
        self.assigned_names.extend(parameters.iter().cloned());
        let name = self.new_name();
        self.write_macro(&name, &parameters, &body);
        Ok(self.operation(
            Operation::DefineMacro(signature.into()),
            self.range(definition.span()),
            &[&name],
        ))
    }

    fn for_loop(&mut self, each: &ast::ForLoop) -> Rewritten<()> {
        let range = self.range(each.iter.span());
        let items = self.expression(&each.iter)?;
        if !each.recursive {
            let state = self.operation(Operation::Loop(LoopStep::Start), range, &[&items]);
            let state = self.temporary(&state);
            return self.iterations(each, &state);
        }
        // A recursive loop is a macro that takes the loop's state.
        let (name, state) = (self.new_name(), self.new_name());
        let (body, _) = self.aside(|this| this.captured(|this| this.iterations(each, &state)))?;
        self.write_macro(&name, &[state], &body);
        let result =
            self.operation(Operation::Loop(LoopStep::Recurse), range.clone(), &[&items, &name]);
        self.output(Operation::Print, range, &[&result]);
        Ok(())
    }

    fn iterations(&mut self, each: &ast::ForLoop, state: &str) -> Rewritten<()> {
        let range = self.range(each.iter.span());
        let may_break = std::mem::replace(&mut self.surroundings.may_break, true);
        let (body, read) = self.aside(|this| this.statements(&each.body))?;
        self.surroundings.may_break = may_break;
        let step =
            |this: &mut Self, step| this.operation(Operation::Loop(step), range.clone(), &[state]);
        let open = |this: &mut Self| {
            let item = step(this, LoopStep::Item);
            this.tag(format!("for _ in {state}"));
            this.assign(&each.target, &item);
        };
        open(self);
        let mut close = "endfor";
        if let Some(filter) = &each.filter_expr {
            let test = self.truth(filter)?;
            self.tag(format!("if {test}"));
            // The filter runs along with the body, unless the loop has to count its items first.
            if each.else_body.is_empty() && !read.iter().any(|name| name == "loop") {
                close = "endif %}{% endfor";
            } else {
                let (keep, restart) = (step(self, LoopStep::Keep), step(self, LoopStep::Restart));
                self.temporary(&keep);
                self.tag(format!("endif %}}{{% endfor %}}{{% set {state} = {restart}"));
                open(self);
            }
        }
        self.set("loop", state);
        self.out.push_str(&body);
        self.tag(close);
        if !each.else_body.is_empty() {
            let is_empty = step(self, LoopStep::IsEmpty);
            self.tag(format!("if {is_empty}"));
            self.scoped(|this| this.statements(&each.else_body))?;
            self.tag("endif");
        }
        Ok(())
    }

    /// The statements that put a template together from blocks and other files.
    fn composition(&mut self, statement: &Stmt) -> Rewritten<()> {
        self.recurses = true;
        match statement {
            Stmt::Block(block) => {
                self.tag(format!(
                    "block {} {}",
                    block.name,
                    if block.required { "required" } else { "" }
                ));
                self.captured(|this| {
                    this.statements(if block.required { &[] } else { &block.body })
                })?;
                self.tag("endblock");
            }
            Stmt::Extends(extends) => {
                let name =
                    self.find(&extends.name, Inclusion { has_context: true, is_optional: false })?;
                self.tag(format!("extends {name} %}}{{% set extended = true"));
                self.surroundings.may_extend = true;
            }
            Stmt::Include(include) => {
                let has_context = !self.ends_with(include.span(), ["without", "context"]);
                let name = self.find(
                    &include.name,
                    Inclusion { has_context, is_optional: include.ignore_missing },
                )?;
                self.tag(format!("with %}}{{% include {name} %}}{{% endwith"));
            }
            Stmt::Import(import) => {
                let module = self.import(&import.expr, import.span())?;
                self.assign(&import.name, &module);
            }
            Stmt::FromImport(import) => {
                let module = self.import(&import.expr, import.span())?;
                for (name, alias) in &import.names {
                    let operation = Operation::Attribute(variable_name(name).into());
                    let value = self.operation(operation, self.range(name.span()), &[&module]);
                    self.assign(alias.as_ref().unwrap_or(name), &value);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The expression for the name under which minijinja has a file.
    fn find(&mut self, name: &Expr, inclusion: Inclusion) -> Rewritten {
        let (range, name) = (self.range(name.span()), self.expression(name)?);
        Ok(self.operation(Operation::Find(inclusion), range, &[&name]))
    }

    fn import(&mut self, name: &Expr, span: Span) -> Rewritten {
        let inclusion = Inclusion {
            has_context: self.ends_with(span, ["with", "context"]),
            is_optional: false,
        };
        let (name, locals) = (self.find(name, inclusion)?, self.new_name());
        self.perform(Operation::BeginCapture, 0..0, &[]);
        self.tag(format!("import {name} as {locals}"));
        let module = self.operation(Operation::Module(inclusion), self.range(span), &[&locals]);
        Ok(self.temporary(&module))
    }

    /// The parser reads `with context` and `without context`, but does not keep them.
    fn ends_with(&self, span: Span, words: [&str; 2]) -> bool {
        let written = self.text.text.get(span.start_offset as usize..span.end_offset as usize);
        let last = written.unwrap_or_default().rsplit(|c: char| !c.is_alphanumeric() && c != '_');
        last.filter(|word| !word.is_empty()).take(2).eq(words.into_iter().rev())
    }
}

/// The parser allows nothing else where this is used.
fn variable_name<'a>(expression: &Expr<'a>) -> &'a str {
    if let Expr::Var(variable) = expression { variable.id } else { "_" }
}
