//! The state of a `for` loop, which is also its `loop` variable.

use std::sync::atomic::{AtomicUsize, Ordering};

use minijinja::{State, Value};
use parking_lot::Mutex;

use super::Step;
use super::bridge::carry;
use crate::template::object::{
    Args, Dict, Hole, List, Object, Outcome, Shape, Special, fail, list_size,
};

#[derive(Clone, Copy)]
pub enum LoopStep {
    Start,
    /// Starts a recursive loop, whose body is the macro in the second operand.
    Recurse,
    Item,
    /// The current item passed the loop's filter.
    Keep,
    /// Starts again, with the items that were kept.
    Restart,
    IsEmpty,
}

pub struct Loop {
    /// The list itself, so that what the body adds to it is reached too.
    items: List,
    mapping: Option<Dict>,
    /// The number of the current item, from 1.
    count: AtomicUsize,
    depth: usize,
    body: Option<Value>,
    kept: Mutex<Vec<Object>>,
    last_seen: Mutex<Option<Object>>,
}

impl Loop {
    fn start(iterable: &Object, depth: usize, body: Option<Value>) -> Outcome<Object> {
        let (items, mapping) = (iterable.iterate()?, iterable.expect_dict().ok().cloned());
        let (count, kept, last_seen) = Default::default();
        Ok(Object::special(Self { items, mapping, count, depth, body, kept, last_seen }))
    }

    pub fn advance(&self) -> bool {
        let has_more = self.count() < self.items.len();
        self.count.fetch_add(usize::from(has_more), Ordering::Relaxed);
        has_more
    }

    fn count(&self) -> usize {
        self.count.load(Ordering::Relaxed)
    }

    /// The item with a number that is counted from 1.
    fn item(&self, number: usize) -> Object {
        let item = number.checked_sub(1).and_then(|index| self.items.get(index));
        item.unwrap_or_else(|| Hole::undefined("the loop has no item there"))
    }

    fn current(&self) -> Outcome<Object> {
        if self.mapping.as_ref().is_some_and(|mapping| mapping.len() != self.items.len()) {
            return fail("the mapping changed its size during the loop");
        }
        list_size(self.count() as i128)?;
        Ok(self.item(self.count()))
    }
}

impl Special for Loop {
    fn type_name(&self) -> &'static str {
        "LoopContext"
    }

    fn attribute(&self, name: &str) -> Option<Object> {
        let (count, length) = (self.count(), self.items.len());
        Some(match name {
            "index" => count.into(),
            "index0" => count.saturating_sub(1).into(),
            "revindex" => (length + 1).saturating_sub(count).into(),
            "revindex0" => length.saturating_sub(count).into(),
            "first" => (count == 1).into(),
            "last" => (count >= length).into(),
            "length" => length.into(),
            "depth" => (self.depth + 1).into(),
            "depth0" => self.depth.into(),
            "previtem" => self.item(count.saturating_sub(1)),
            "nextitem" => self.item(count + 1),
            _ => return None,
        })
    }

    fn methods(&self) -> &'static [&'static str] {
        &["cycle", "changed"]
    }

    fn call_method(&self, name: &str, mut args: Args) -> Outcome<Object> {
        let mut values = args.take_positional();
        args.none()?;
        if name == "cycle" {
            let index = self.count().saturating_sub(1).checked_rem(values.len());
            return index.map_or_else(
                || fail("`cycle` needs values"),
                |index| Ok(values.swap_remove(index)),
            );
        }
        let values = Object::tuple(values);
        let before = self.last_seen.lock().replace(values.clone());
        Ok(before.map_or(Ok(true), |before| before.equals(&values).map(|same| !same))?.into())
    }
}

impl Step<'_> {
    pub(super) fn step_loop(
        &self,
        step: LoopStep,
        state: &mut State,
        operand: &Object,
        body: Option<&Value>,
    ) -> Outcome<Object> {
        match (step, operand.downcast::<Loop>(), body) {
            (LoopStep::Recurse, _, Some(body)) => self.run_body(state, body, operand, 0),
            (LoopStep::Item, Some(each), _) => each.current(),
            (LoopStep::IsEmpty, Some(each), _) => Ok((each.count() == 0).into()),
            (LoopStep::Keep, Some(each), _) => {
                let item = each.current()?;
                each.kept.lock().push(item);
                Ok(Object::Null)
            }
            (LoopStep::Restart, Some(each), _) => {
                let kept = List::shaped(Shape::List, std::mem::take(&mut *each.kept.lock()));
                Loop::start(&kept.into(), each.depth, each.body.clone())
            }
            _ => Loop::start(operand, 0, None),
        }
    }

    /// `loop(items)`.
    pub(super) fn recurse(&self, state: &mut State, outer: &Loop, args: Args) -> Outcome<Object> {
        let [items] = args.require(["iterable"])?;
        let Some(body) = &outer.body else { return fail("only a `recursive` loop can be called") };
        self.run_body(state, body, &items, outer.depth + 1)
    }

    fn run_body(
        &self,
        state: &mut State,
        body: &Value,
        items: &Object,
        depth: usize,
    ) -> Outcome<Object> {
        let each = carry(Loop::start(items, depth, Some(body.clone()))?);
        self.capture(|| body.call(state, &[each]))
    }
}
