//! What the current thread is in the middle of rendering: for cycles and the depth limit.
//!
//! Rendering never yields, but it leaves through lookups and comes back through another
//! [`Templar`](super::Templar), so the trail belongs to the thread.

use std::cell::{Cell, RefCell};

use super::object::Outcome;
use crate::Diagnostic;

const MAX_DEPTH: usize = 200;
/// Enough for one level of rendering in a build without optimisation, a lookup included.
const STACK_RESERVE: usize = 512 << 10;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    /// Stays set until the outermost level ends, or a tree of variables would try every branch.
    static IS_TOO_DEEP: Cell<bool> = const { Cell::new(false) };
    static ACTIVE: RefCell<Vec<Identity>> = const { RefCell::new(Vec::new()) };
    static IS_IN_LOOP: Cell<bool> = const { Cell::new(false) };
}

/// The addresses of a template's text and of the scope that it is rendered in.
pub type Identity = (usize, usize);

pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    with_stack_of(STACK_RESERVE, work)
}

/// Moves to a new stack if this one has less than `bytes` left.
pub fn with_stack_of<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(bytes, bytes.saturating_add(8 << 20), work)
}

/// Every recursion that a template or its data can drive goes through here.
pub fn deeper<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let depth = DEPTH.get();
    IS_TOO_DEEP.set(depth >= MAX_DEPTH || (depth > 0 && IS_TOO_DEEP.get()));
    if IS_TOO_DEEP.get() {
        return Err(too_deep().into());
    }
    DEPTH.set(depth + 1);
    let _restore = OnLeaving(|| DEPTH.set(depth));
    with_stack(work)
}

pub fn too_deep() -> Diagnostic {
    Diagnostic::invalid("templates or values are nested too deeply")
        .hint("look for a variable, macro or file that refers to itself")
}

/// Runs `work`, or gives `None` if that same rendering is already under way.
pub fn once<T>(identity: Identity, work: impl FnOnce() -> T) -> Option<T> {
    if ACTIVE.with_borrow(|active| active.contains(&identity)) {
        return None;
    }
    ACTIVE.with_borrow_mut(|active| active.push(identity));
    let _restore = OnLeaving(|| ACTIVE.with_borrow_mut(|active| active.truncate(active.len() - 1)));
    Some(work())
}

/// Marks `work` as making the items of a task's loop.
pub fn in_loop<T>(work: impl FnOnce() -> T) -> T {
    let before = IS_IN_LOOP.replace(true);
    let _restore = OnLeaving(|| IS_IN_LOOP.set(before));
    work()
}

pub fn is_in_loop() -> bool {
    IS_IN_LOOP.get()
}

/// Puts the thread's state back, also when a lookup panics.
pub struct OnLeaving<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for OnLeaving<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
