//! Installing and removing packages by name.

use converge_host::read::{Query, Read, Replies};

use super::transaction::AptGet;
use super::wishes::{Goal, Wish};
use super::{Apt, State};
use crate::packages::debian::{Database, DpkgPackages, Offer, Offers};
use crate::prelude::*;

/// The query for all that it takes to find that nothing is to be done.
pub struct Look((DpkgPackages, Option<Offers>));

pub struct Survey {
    database: Database,
    /// Only if what is installed cannot settle the matter, since apt is slow to start.
    offers: Option<Vec<Offer>>,
}

impl Apt {
    pub(super) fn look(&self, wishes: &[Wish]) -> Option<Look> {
        let is_removal = self.state == State::Absent;
        let needs_offers = |wish: &Wish| {
            wish.is_pattern() || self.state == State::Latest || (wish.is_open() && !is_removal)
        };
        let release = self.options.default_release.clone();
        let offers = Offers { names: names(wishes), release };
        let offers = wishes.iter().any(needs_offers).then_some(offers);
        (!wishes.is_empty()).then(|| Look((DpkgPackages::named(&names(wishes)), offers)))
    }
}

impl Query for Look {
    type Answer = Survey;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.0.list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<Survey> {
        let (database, offers) = self.0.answer(replies)?;
        Ok(Survey { database, offers })
    }
}

fn names(wishes: &[Wish]) -> Vec<String> {
    wishes.iter().map(|wish| wish.name.clone()).collect()
}

impl Survey {
    pub(super) async fn install(
        mut self,
        apt_get: &AptGet,
        wishes: &[Wish],
        state: State,
        outcome: Outcome,
    ) -> Result<Plan> {
        let wishes = self.expand(wishes)?;
        if state == State::BuildDep {
            let sources: Vec<_> = wishes.iter().map(Wish::to_string).collect();
            return apt_get.build_dependencies(&sources, outcome).await;
        }
        let goal =
            Goal { newest: state == State::Latest, only_upgrade: apt_get.options.only_upgrade };
        let words = self.words(apt_get, &wishes, goal).await?;
        let mut plan = match state {
            State::Fixed => apt_get.fix(&words, outcome).await?,
            _ if words.is_empty() => outcome.into(),
            _ => apt_get.install(&words, outcome).await?,
        };
        // A package that is asked for by name must outlive whatever brought it in.
        let is_named = |name: &&String| {
            let name = self.database.canonical(name);
            wishes.iter().any(|wish| self.database.canonical(&wish.name) == name)
        };
        let automatic: Vec<_> = self.database.automatic.iter().filter(is_named).cloned().collect();
        apt_get.mark(&mut plan, "manual", automatic);
        Ok(plan)
    }

    pub(super) async fn remove(self, apt_get: &AptGet, wishes: &[Wish]) -> Result<Plan> {
        let goes = |wish: &Wish| {
            let found = self.database.find(&wish.name);
            found.is_some_and(|p| {
                (p.is_there() || apt_get.options.purge) && wish.accepts(&p.version)
            })
        };
        let doomed: Vec<_> = self.expand(wishes)?.into_iter().filter(goes).collect();
        if doomed.is_empty() {
            return Ok(Outcome::default().into());
        }
        apt_get.remove(&names(&doomed)).await
    }

    fn expand(&self, wishes: &[Wish]) -> Result<Vec<Wish>> {
        let offers = self.offers.as_deref().unwrap_or_default();
        let expanded: Result<Vec<_>> = wishes.iter().map(|wish| wish.expand(offers)).collect();
        Ok(expanded?.concat())
    }

    async fn words(
        &mut self,
        apt_get: &AptGet,
        wishes: &[Wish],
        goal: Goal,
    ) -> Result<Vec<String>> {
        let offers = match self.offers.take() {
            Some(offers) => offers,
            None if wishes.iter().all(|wish| wish.is_met(&self.database)) => return Ok(Vec::new()),
            None => apt_get.offers(names(wishes)).await?,
        };
        let mut words = Vec::new();
        for wish in wishes {
            words.extend(wish.to_install(&apt_get.task, goal, &self.database, &offers).await?);
        }
        Ok(words)
    }
}
