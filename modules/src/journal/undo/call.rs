//! A module call that undoing makes.

use converge_host::{Account, Writer};

use crate::prelude::*;

pub(super) struct Call {
    pub account: Account,
    pub environment: Vec<(String, String)>,
    pub module: &'static Declaration,
    pub arguments: Map,
    /// Names it in a message.
    pub what: String,
}

impl Call {
    pub async fn plan(&self, task: &Task) -> Result<Plan> {
        let task = Task { host: task.host.for_account(self.account.clone()), ..task.clone() };
        self.module.plan_with(&self.arguments, &task).await
    }

    pub async fn make(&self, host: &Writer, task: &Task) -> Result<()> {
        let host = host.as_account(self.account.clone()).with_environment(self.environment.clone());
        let task = Task { host: (*host).clone(), ..task.clone() };
        let work =
            async { self.module.plan_with(&self.arguments, &task).await?.apply(&host).await };
        work.await.map(drop).map_err(|mut failure| {
            failure.message = format!("{} failed: {}", self.what, failure.message);
            failure
        })
    }
}
