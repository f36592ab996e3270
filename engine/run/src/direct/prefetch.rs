//! Prefetching for a caller that knows the first reads of all its steps beforehand.

use std::ops::Range;
use std::sync::Arc;

use converge_contract::{Arguments, Declaration, Task};
use converge_host::ahead::{Foresight, Guesses, LookAhead};
use converge_host::read::{Query, Read, Replies};
use converge_host::{HostError, Writer};
use converge_lang::{Map, NodeMap};
use futures::FutureExt;
use futures::future::BoxFuture;

use super::Direct;

/// The first reads of all steps, and the places of those that are worth asking early.
#[derive(Clone, Default)]
pub struct Coming {
    pub reads: Arc<[Vec<Read>]>,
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
        if !module.about.foreseeable {
            return Vec::new();
        }
        let host = self.plain.with_environment(Vec::new());
        let reads =
            converge_lang::warnings::muted(|| self.runtime.block_on(host.first_reads(plan)));
        reads.unwrap_or_default()
    }

    /// It gives its back end back when it is dropped.
    pub(super) fn prefetching(&self, host: &Writer, coming: Coming) -> Writer {
        let coming = if self.runner.options.looks_ahead { coming } else { Coming::default() };
        host.looking_ahead(LookAhead {
            cache: self.runner.connections.cache(&self.host),
            foresight: Box::new(Expected(self.plain.clone(), coming)),
            rides: false,
        })
    }
}

struct Expected(Writer, Coming);

impl Foresight for Expected {
    fn foresee<'a>(&'a self, count: usize, guesses: &'a Guesses) -> BoxFuture<'a, ()> {
        let Self(access, Coming { reads, next }) = self;
        async move {
            for step in reads.iter().skip(next.start).take(count.min(next.len())) {
                access.rehearse(guesses, async |host| drop(host.read(Listed(step)).await)).await;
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
