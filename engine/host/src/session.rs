//! One task's loan of a shell.

use std::sync::Arc;

use futures::FutureExt;
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard, OwnedSemaphorePermit};

use crate::shell::Shell;
use crate::{Account, Connection, Login, Result};

/// Borrows a shell on first use, and returns it when dropped if it is still in step.
pub(crate) struct Session {
    pub connection: Arc<Connection>,
    pub environment: Vec<(String, String)>,
    account: Account,
    loan: Mutex<Option<(Shell, OwnedSemaphorePermit)>>,
}

impl Session {
    pub fn new(
        connection: Arc<Connection>,
        account: Account,
        environment: Vec<(String, String)>,
    ) -> Self {
        Self { connection, environment, account, loan: Mutex::default() }
    }

    /// The shell, for one request.
    pub async fn request(&self) -> Result<MappedMutexGuard<'_, Shell>> {
        self.connection.count_round_trip();
        self.shell().await
    }

    pub async fn login(&self) -> Result<Arc<Login>> {
        Ok(self.shell().await?.login.clone())
    }

    /// Lets go of the shell, so that the next request starts another.
    pub async fn drop_shell(&self) {
        self.loan.lock().await.take();
    }

    /// Kills what the shell is still doing for a request that was given up.
    pub async fn kill_request(&self) -> Result<()> {
        let busy = self.loan.lock().await.take_if(|(shell, _)| shell.is_busy());
        let Some((busy, slot)) = busy else { return Ok(()) };
        drop(slot);
        self.request().await?.kill_request_of(&busy).await
    }

    async fn shell(&self) -> Result<MappedMutexGuard<'_, Shell>> {
        let mut guard = self.loan.lock().await;
        let loan = match guard.take().filter(|(shell, _)| shell.is_usable()) {
            Some(loan) => loan,
            None => self.connection.borrow(&self.account).boxed().await?,
        };
        Ok(MutexGuard::map(guard, |slot| &mut slot.insert(loan).0))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some((shell, _slot)) = self.loan.get_mut().take().filter(|loan| loan.0.is_usable()) {
            self.connection.give_back(self.account.clone(), shell);
        }
    }
}
