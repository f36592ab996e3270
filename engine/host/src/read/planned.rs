//! What a dry run has planned that is no file, by noun and name.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use converge_lang::Map;
use parking_lot::Mutex;

/// Numbers from here on stand for those that the host has yet to choose.
const FIRST_INVENTED: u32 = 2_000_000_000;

#[derive(PartialEq)]
pub enum Planned {
    Gone,
    /// With the properties that would be set.
    Present(Map),
}

/// `None` is a thing that would be gone.
#[derive(Default)]
pub struct PlannedThings {
    states: Mutex<HashMap<(&'static str, String), Option<Map>>>,
    hits: AtomicU64,
}

impl PlannedThings {
    pub fn thing(&self, noun: &'static str, name: &str) -> Option<Planned> {
        let state = self.states.lock().get(&(noun, name.to_owned())).cloned()?;
        self.note_hit();
        Some(state.map_or(Planned::Gone, Planned::Present))
    }

    /// What would be set on a thing that is planned to be there.
    pub fn properties(&self, noun: &'static str, name: &str) -> Option<Map> {
        match self.thing(noun, name)? {
            Planned::Present(properties) => Some(properties),
            Planned::Gone => None,
        }
    }

    pub fn things(&self, noun: &str) -> Vec<(String, Option<Map>)> {
        let things = self.states.lock();
        let of_noun = things.iter().filter(|(key, _)| key.0 == noun).inspect(|_| self.note_hit());
        of_noun.map(|(key, state)| (key.1.clone(), state.clone())).collect()
    }

    /// Properties that are not given stay as they were planned before.
    pub fn plan(&self, noun: &'static str, name: &str, after: Option<Map>) {
        let mut things = self.states.lock();
        let earlier = things.remove(&(noun, name.to_owned())).flatten().unwrap_or_default();
        let state = after.map(|after| earlier.into_iter().chain(after).collect());
        things.insert((noun, name.to_owned()), state);
    }

    pub fn planned_gid(&self, group: &str) -> u32 {
        let planned = self.properties("group", group);
        let given = planned.and_then(|group| group.get("gid")?.to_whole_number());
        given.and_then(|gid| gid.try_into().ok()).unwrap_or_else(|| Self::invented_number(group))
    }

    pub(crate) fn invented_number(name: &str) -> u32 {
        let mix = |hash: u32, byte: u8| hash.wrapping_mul(31).wrapping_add(byte.into());
        FIRST_INVENTED + name.bytes().fold(0, mix) % 100_000_000
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.states.lock().is_empty()
    }

    /// How often an answer may have come from a plan, and not from the host.
    pub fn hits(&self) -> u64 {
        self.hits.load(Ordering::Relaxed)
    }

    pub(crate) fn note_hit(&self) {
        self.hits.fetch_add(1, Ordering::Relaxed);
    }
}
