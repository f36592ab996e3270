//! The logins and secrets that a run has had. They are global, since lookups know no run.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use converge_host::Endpoint;
use parking_lot::Mutex;
use url::Url;

use super::Location;
use super::login::Credentials;
use crate::prelude::*;

/// Who asks whom: the host, the server, the namespace and the credentials.
pub(super) type Identity = (Option<Endpoint>, Url, Option<String>, Credentials);

type Slots<K, T> = LazyLock<Mutex<HashMap<K, Arc<Slot<T>>>>>;

static TOKENS: Slots<Identity, Option<String>> = LazyLock::new(Mutex::default);
/// The first answer for each place, with the host that it was read for.
static SECRETS: Slots<(Identity, Location), (Value, String)> = LazyLock::new(Mutex::default);
/// What Vault has made for one host alone, such as a database's account.
static MADE: Slots<(Identity, Location, String), Value> = LazyLock::new(Mutex::default);

/// The last attempt to get something, and when it ended.
#[derive(Default)]
pub(super) struct Slot<T>(tokio::sync::Mutex<Option<(Result<T>, Instant)>>);

impl<T: Clone> Slot<T> {
    /// One caller fetches while the others wait. They share its failure too, or each host would wait
    /// in turn for a silent server. Whoever has `asked` after a failure tries again.
    pub async fn get(
        &self,
        asked: Instant,
        is_good: impl Fn(&T) -> bool,
        fetch: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let mut last = self.0.lock().await;
        match &*last {
            Some((Ok(kept), _)) if is_good(kept) => Ok(kept.clone()),
            // What is there may yet be good for others, so only a success replaces it.
            Some((Ok(_), _)) => {
                fetch.await.inspect(|new| *last = Some((Ok(new.clone()), Instant::now())))
            }
            Some((Err(failure), ended)) if *ended > asked => Err(failure.clone()),
            _ => last.insert((fetch.await, Instant::now())).0.clone(),
        }
    }
}

pub(super) fn login(identity: Identity) -> Arc<Slot<Option<String>>> {
    TOKENS.lock().entry(identity).or_default().clone()
}

pub(super) fn secret(identity: Identity, location: Location) -> Arc<Slot<(Value, String)>> {
    SECRETS.lock().entry((identity, location)).or_default().clone()
}

pub(super) fn made_for(identity: Identity, location: Location, host: &str) -> Arc<Slot<Value>> {
    MADE.lock().entry((identity, location, host.into())).or_default().clone()
}

/// Whether it is from a KV engine, and so the same at each read.
pub(super) fn is_stored(answer: &Value) -> bool {
    let is_set = |key| answer.get(key).is_some_and(Value::is_truthy);
    let is_versioned = answer.get("data").is_some_and(|data| data.get("metadata").is_some());
    !is_set("lease_id") && (is_versioned || is_set("lease_duration"))
}

pub fn forget_stored() {
    SECRETS.lock().retain(|_, slot| {
        let last = slot.0.try_lock();
        last.is_ok_and(|last| matches!(&*last, Some((Ok((answer, _)), _)) if !is_stored(answer)))
    });
}

/// After a write. One path can change its engine's others, as `kv/delete/a` does `kv/data/a`, and a
/// server can have several addresses. Other engines' secrets stay, since a read may make a new one.
pub(super) fn forget_near(written: &Location) {
    let engine = written.path.split('/').next();
    SECRETS.lock().retain(|(_, kept), _| kept.path.split('/').next() != engine);
    MADE.lock().retain(|(_, kept, _), _| kept.path.split('/').next() != engine);
}

pub fn forget() {
    SECRETS.lock().clear();
    MADE.lock().clear();
}
