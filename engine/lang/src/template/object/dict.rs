//! Mappings. Reading one entry of a large one, such as `hostvars`, touches no other.

use std::sync::Arc;

use indexmap::IndexMap;
use parking_lot::Mutex;

use super::{Object, Outcome, Slot};
use crate::scope::Scopes;
use crate::template::{Templar, trail};
use crate::{Map, NodeMap, Value};

pub type Entries = IndexMap<Value, Slot>;

#[derive(Clone, Default)]
pub struct Dict(Arc<Shared>);

#[derive(Default)]
struct Shared {
    source: Source,
    state: Mutex<State>,
}

#[derive(Clone, Default)]
enum Source {
    #[default]
    None,
    /// Written within a template. See [`Object::handed_over`].
    Literal,
    Data(Arc<Map>),
    Nodes(Arc<NodeMap>, Templar),
    Variables(Templar),
    Scopes(Arc<dyn Scopes>, Templar),
}

#[derive(Clone, Default)]
struct State {
    /// Those that have been read, or all of them once `is_complete`.
    entries: Entries,
    is_complete: bool,
}

impl Source {
    fn slot(&self, key: &Value) -> Option<Slot> {
        match self {
            Self::None | Self::Literal => None,
            Self::Data(map) => map.get(key).cloned().map(Slot::Data),
            Self::Nodes(map, templar) => {
                Some(Slot::Node(map.get_by(key)?.clone(), templar.clone()))
            }
            Self::Variables(templar) => {
                let name = key.as_shared_str()?;
                templar.scope().get(name).map(|_| Slot::Variable(name.clone(), templar.clone()))
            }
            Self::Scopes(scopes, templar) => {
                let name = key.as_shared_str()?;
                scopes
                    .scope(name)
                    .map(|_| Slot::Scope(name.clone(), scopes.clone(), templar.clone()))
            }
        }
    }

    fn entries(&self) -> Entries {
        let named = |names: Vec<Arc<str>>, slot: &dyn Fn(Arc<str>) -> Slot| {
            names.into_iter().map(|name| (name.clone().into(), slot(name))).collect()
        };
        match self {
            Self::None | Self::Literal => Entries::new(),
            Self::Data(map) => {
                map.iter().map(|(k, v)| (k.clone(), Slot::Data(v.clone()))).collect()
            }
            Self::Nodes(map, templar) => {
                let slots =
                    map.entries().map(|(_, node)| Slot::Node(node.clone(), templar.clone()));
                map.keys().cloned().zip(slots).collect()
            }
            Self::Variables(templar) => {
                named(templar.scope().names(), &|name| Slot::Variable(name, templar.clone()))
            }
            Self::Scopes(scopes, templar) => {
                named(scopes.names(), &|name| Slot::Scope(name, scopes.clone(), templar.clone()))
            }
        }
    }
}

impl Dict {
    pub fn from_data(map: Arc<Map>) -> Self {
        Self::new(Source::Data(map), State::default())
    }

    pub fn from_nodes(map: Arc<NodeMap>, templar: Templar) -> Self {
        Self::new(Source::Nodes(map, templar), State::default())
    }

    pub fn literal(pairs: Vec<(Value, Object)>) -> Self {
        let entries = pairs.into_iter().map(|(key, value)| (key, Slot::Ready(value))).collect();
        Self::new(Source::Literal, State { entries, is_complete: true })
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.0.source, Source::Literal)
    }

    pub fn of_variables(templar: Templar) -> Self {
        Self::new(Source::Variables(templar), State::default())
    }

    pub fn of_scopes(scopes: Arc<dyn Scopes>, templar: Templar) -> Self {
        Self::new(Source::Scopes(scopes, templar), State::default())
    }

    fn new(source: Source, state: State) -> Self {
        Self(Arc::new(Shared { source, state: Mutex::new(state) }))
    }

    pub fn type_name(&self) -> &'static str {
        match self.0.source {
            Source::Variables(_) => "HostVarsVars",
            Source::Scopes(..) => "HostVars",
            _ => "dict",
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn len(&self) -> usize {
        self.data().map_or_else(|| self.change(|entries| entries.len()), |map| map.len())
    }

    pub fn contains(&self, key: &Value) -> bool {
        self.slot(key).is_some()
    }

    pub fn get(&self, key: &Value) -> Option<Object> {
        let slot = self.slot(key)?;
        let needs_storing = slot.needs_storing();
        let value = slot.read();
        let mut state = self.0.state.lock();
        // A scope may answer a name that it does not list, which must stay unlisted.
        if needs_storing && (!state.is_complete || state.entries.contains_key(key)) {
            state.entries.insert(key.clone(), Slot::Ready(value.clone()));
        }
        Some(value)
    }

    fn slot(&self, key: &Value) -> Option<Slot> {
        let state = self.0.state.lock();
        let asks_source = !state.is_complete || matches!(self.0.source, Source::Scopes(..));
        let stored = state.entries.get(key).cloned();
        drop(state);
        stored.or_else(|| asks_source.then(|| self.0.source.slot(key))?)
    }

    pub fn keys(&self) -> Vec<Value> {
        match self.data() {
            Some(map) => map.keys().cloned().collect(),
            None => self.change(|entries| entries.keys().cloned().collect()),
        }
    }

    /// Each entry as it is reached, holes included.
    pub fn iter(&self) -> impl Iterator<Item = (Value, Object)> + use<> {
        let dict = self.clone();
        self.keys().into_iter().filter_map(move |key| dict.get(&key).map(|value| (key, value)))
    }

    /// All entries. Only a mapping of variables may have some that are missing.
    pub fn pairs(&self) -> Outcome<Vec<(Value, Object)>> {
        let takes_holes = matches!(self.0.source, Source::Variables(_));
        let checked = |(key, value): (Value, Object)| {
            if !takes_holes {
                value.present()?;
            }
            Ok((key, value))
        };
        self.iter().map(checked).collect()
    }

    /// A key with the template in it rendered, if it has one.
    pub fn rendered_key(&self, key: &Value) -> Object {
        let written = match (&self.0.source, key.as_str()) {
            (Source::Nodes(map, templar), Some(name)) => map.key(name).map(|k| templar.object(k)),
            _ => None,
        };
        written.unwrap_or_else(|| Object::from_key(key.clone()))
    }

    /// The plain data behind the mapping, unless a template may have changed it.
    pub fn data(&self) -> Option<Arc<Map>> {
        let Source::Data(map) = &self.0.source else { return None };
        let state = self.0.state.lock();
        (!state.is_complete && state.entries.is_empty()).then(|| map.clone())
    }

    /// The slots of all entries but untouched data. `None` if its lazy entries are not even listed.
    pub fn known_slots(&self) -> Option<Vec<Slot>> {
        let state = self.0.state.lock();
        let is_listed = state.is_complete || matches!(self.0.source, Source::Data(_));
        is_listed.then(|| state.entries.values().cloned().collect())
    }

    pub fn copy(&self) -> Self {
        Self::new(self.0.source.clone(), self.0.state.lock().clone())
    }

    pub fn set(&self, key: Value, value: Object) {
        self.change(|entries| entries.insert(key, Slot::Ready(value)));
    }

    /// `change` runs under the lock, so it must not read any container.
    pub fn change<T>(&self, change: impl FnOnce(&mut Entries) -> T) -> T {
        let mut state = self.0.state.lock();
        if !state.is_complete {
            let mut entries = self.0.source.entries();
            for (key, read) in std::mem::take(&mut state.entries) {
                entries.entry(key).and_modify(|slot| *slot = read);
            }
            *state = State { entries, is_complete: true };
        }
        change(&mut state.entries)
    }
}

impl FromIterator<(Value, Object)> for Dict {
    fn from_iter<I: IntoIterator<Item = (Value, Object)>>(pairs: I) -> Self {
        let entries = pairs.into_iter().map(|(key, value)| (key, Slot::Ready(value))).collect();
        Self::new(Source::None, State { entries, is_complete: true })
    }
}

/// A loop can nest mappings without end, and they are dropped recursively.
impl Drop for Shared {
    fn drop(&mut self) {
        trail::with_stack(|| self.state.get_mut().entries.clear());
    }
}

impl From<Dict> for Object {
    fn from(dict: Dict) -> Self {
        Self::Dict(dict)
    }
}
