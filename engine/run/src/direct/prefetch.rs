//! Prefetching for a caller that knows the first reads of all its steps beforehand.

use std::ops::Range;
use std::sync::Arc;

use converge_contract::{Arguments, Declaration, Task};
use converge_host::prefetch::{Guesses, Nearness, Prefetching, Upcoming};
use converge_host::read::{Query, Read, Replies};
use converge_host::{HostError, Reader, Writer};
use converge_lang::{Map, NodeMap};
use futures::FutureExt;
use futures::future::BoxFuture;

use super::Direct;

/// The first reads of all steps, and the places of those that are worth asking early.
#[derive(Clone, Default)]
pub struct UpcomingReads {
    pub reads: Arc<[Vec<Read>]>,
    /// What the running step and the next will ask besides, should they change something.
    pub for_changes: Arc<[Read]>,
    pub next: Range<usize>,
}

impl Direct {
    /// What a module would ask first, as far as that may be asked early.
    pub fn first_reads(&self, module: &Declaration, arguments: &Map) -> Vec<Read> {
        let (name, given) = (module.short_name(), NodeMap::from_data(arguments));
        let plan = |host| async move {
            let task = Task { host, warned: Arc::default(), ..self.task.clone() };
            if let Ok(bound) = Arguments::bind(&module.signature, name, &given, task.warnings()) {
                _ = module.plan(bound, &task).await;
            }
        };
        if !module.about.prefetchable {
            return Vec::new();
        }
        let host = self.plain.with_environment(Vec::new());
        let reads =
            converge_lang::warnings::muted(|| self.runtime.block_on(host.first_reads(plan)));
        reads.unwrap_or_default()
    }

    /// It gives its back end back when it is dropped.
    pub(super) fn prefetching(&self, host: &Writer, coming: UpcomingReads) -> Writer {
        if !self.runner.options.prefetches {
            return host.as_account(host.account().clone());
        }
        host.with_prefetching(Prefetching {
            cache: self.runner.connections.cache(&self.host),
            upcoming: Box::new(Expected(
                self.forecasting(self.plain.with_environment(Vec::new())),
                coming,
            )),
            // Other minions may spoil a guess behind a write, which then only wastes a few reads.
            is_alone: true,
            is_one_command: false,
        })
    }
}

struct Expected(Writer, UpcomingReads);

impl Upcoming for Expected {
    fn guess<'a>(&'a self, count: usize, guesses: &'a Guesses) -> BoxFuture<'a, ()> {
        let Self(access, UpcomingReads { reads, for_changes, next }) = self;
        async move {
            let coming = reads.iter().skip(next.start).take(count.min(next.len()));
            for step in [&**for_changes].into_iter().chain(coming.map(Vec::as_slice)) {
                let plan = async |host: Reader| drop(host.read(Listed(step)).await);
                access.record(guesses, Nearness::LaterTask, plan).await;
            }
        }
        .boxed()
    }
}

struct Listed<'a>(&'a [Read]);

impl Query for Listed<'_> {
    type Answer = ();

    fn list_reads(&self, reads: &mut Vec<Read>) {
        reads.extend_from_slice(self.0);
    }

    fn answer(&self, _: &Replies) -> Result<(), HostError> {
        Ok(())
    }
}
