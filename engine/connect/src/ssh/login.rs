//! Logs in with keys, then with the password, and says what was tried when nothing works.

use std::time::Duration;

use russh::MethodKind;
use russh::client::{AuthResult, Handle, KeyboardInteractiveAuthResponse as Round, Prompt};
use russh::keys::agent::AgentIdentity;
use russh::keys::agent::client::AgentClient;
use russh::keys::{Algorithm, HashAlg, PrivateKeyWithHashAlg};
use tokio::net::UnixStream;

use super::identities::{self, Identity};
use super::link::Client;
use super::options::Settings;
use super::{Failure, algorithms};

/// As long as sshd allows: someone may have to touch a key or approve a login.
const TIME_LIMIT: Duration = Duration::from_secs(120);
const NOT_ENOUGH: &str = " (accepted, but not enough)";
const MOST_ROUNDS: usize = 8;

type Agent = AgentClient<UnixStream>;
type Attempt = Result<AuthResult, Box<dyn std::error::Error + Send + Sync>>;

pub(super) async fn log_in(
    handle: &mut Handle<Client>,
    settings: &Settings,
    is_trusted: bool,
) -> Result<(), Failure> {
    let password = settings.password.as_deref().filter(|_| is_trusted);
    let (allowed, offered, tried, notes, needs_device, is_stuck) = Default::default();
    let mut login = Login {
        handle,
        settings,
        is_trusted,
        allowed,
        offered,
        tried,
        notes,
        needs_device,
        is_stuck,
    };
    match tokio::time::timeout(TIME_LIMIT, login.try_methods(password)).await {
        Ok(true) => return Ok(()),
        Ok(false) => {}
        Err(_) => login.notes.push(format!("there was no answer within {TIME_LIMIT:?}")),
    }
    if settings.password.is_some() && password.is_none() {
        login.notes.push("the password was withheld because the host key has changed".into());
    }
    let is_other =
        |method: &MethodKind| matches!(method, MethodKind::GssapiWithMic | MethodKind::HostBased);
    let takes_others = settings.has_other_methods && login.allowed.iter().flatten().any(is_other);
    // `ssh` would send a refused password once more.
    if (login.needs_device || takes_others) && password.is_none() {
        return Err(Failure::Beyond(login.explain()));
    }
    Err(Failure::Permanent(login.explain()))
}

struct Login<'a> {
    handle: &'a mut Handle<Client>,
    settings: &'a Settings,
    is_trusted: bool,
    needs_device: bool,
    is_stuck: bool,
    /// The methods that the host last said it takes.
    allowed: Option<Vec<MethodKind>>,
    offered: Vec<String>,
    tried: Vec<String>,
    notes: Vec<String>,
}

impl Login<'_> {
    /// Goes straight to the first credential: asking for the host's methods would cost a round trip.
    async fn try_methods(&mut self, mut password: Option<&str>) -> bool {
        for method in &self.settings.methods {
            let is_in = match (method, password) {
                _ if !self.allows(*method) => false,
                (MethodKind::PublicKey, _) => self.try_keys().await,
                (_, Some(secret)) => self.try_password(*method, secret).await,
                (MethodKind::KeyboardInteractive, None) if self.is_half_way() => {
                    let attempt = self.answer_questions(None).await;
                    self.record(Some("keyboard-interactive"), attempt)
                }
                (_, None) => false,
            };
            if is_in {
                return true;
            }
            // A password that the host has turned down is not sent again in another way.
            if *method != MethodKind::PublicKey && self.allows(*method) {
                password = None;
            }
        }
        if self.is_stuck {
            return false;
        }
        // Some hosts, such as those behind Tailscale, want no credential at all.
        let attempt = self.handle.authenticate_none(&self.settings.user).await;
        self.record(None, attempt.map_err(Into::into))
    }

    /// Whether the host has accepted one credential and wants another, such as a one-time code.
    fn is_half_way(&self) -> bool {
        self.is_trusted && self.tried.iter().any(|tried| tried.ends_with(NOT_ENOUGH))
    }

    fn allows(&self, method: MethodKind) -> bool {
        !self.is_stuck
            && !self.handle.is_closed()
            && self.allowed.as_ref().is_none_or(|all| all.contains(&method))
    }

    /// Notes how an attempt went, and returns whether it let us in.
    fn record(&mut self, credential: Option<&str>, attempt: Attempt) -> bool {
        let outcome = match attempt {
            Ok(AuthResult::Success) => return true,
            Ok(AuthResult::Failure { remaining_methods, partial_success }) => {
                if !remaining_methods.is_empty() {
                    self.allowed = Some(remaining_methods.to_vec());
                }
                if partial_success { NOT_ENOUGH.into() } else { String::new() }
            }
            Err(error) => format!(" ({error})"),
        };
        self.tried.extend(credential.map(|credential| format!("{credential}{outcome}")));
        false
    }

    async fn try_keys(&mut self) -> bool {
        let (mut agent, held) = self.open_agent().await.unzip();
        let held = held.unwrap_or_default();
        let mut keys = identities::gather(self.settings, &held);
        if self.offer_untried(&keys.identities, &mut agent).await {
            return true;
        }
        // Nobody is asked for a passphrase while there is another way in.
        for path in keys.locked.clone().iter().filter(|_| self.settings.password.is_none()) {
            if self.allows(MethodKind::PublicKey) {
                identities::unlock(path, self.settings).await;
                keys = identities::gather(self.settings, &held);
            }
            if self.offer_untried(&keys.identities, &mut agent).await {
                return true;
            }
        }
        self.needs_device = keys.needs_device;
        self.notes.extend(keys.problems);
        false
    }

    async fn offer_untried(&mut self, identities: &[Identity], agent: &mut Option<Agent>) -> bool {
        for identity in identities {
            if self.allows(MethodKind::PublicKey) && !self.offered.contains(&identity.fingerprint())
            {
                self.offered.push(identity.fingerprint());
                let attempt = self.offer(identity, agent.as_mut()).await;
                if self.record(Some(&identity.label), attempt) {
                    return true;
                }
            }
        }
        false
    }

    async fn open_agent(&mut self) -> Option<(Agent, Vec<AgentIdentity>)> {
        let socket = self.settings.agent.as_ref()?;
        let binding = self.handle.agent_session_binding().cloned();
        let opened = async {
            let mut agent = AgentClient::connect_uds(socket).await?;
            if let Some(binding) = &binding {
                // Only keys limited to certain hosts need this, and older agents refuse it.
                _ = agent.bind_session(binding, false).await;
            }
            let held = agent.request_identities().await?;
            Ok::<_, russh::keys::Error>((agent, held))
        };
        let note = |error| format!("cannot use the agent at {}: {error}", socket.display());
        opened.await.map_err(|error| self.notes.push(note(error))).ok()
    }

    async fn offer(&mut self, identity: &Identity, agent: Option<&mut Agent>) -> Attempt {
        let (user, hash) = (&self.settings.user, self.signature_hash(identity).await?);
        let own = identity.secret.clone().map(|secret| PrivateKeyWithHashAlg::new(secret, hash));
        let handle = &mut *self.handle;
        Ok(match (own, identity.certificate.clone(), agent) {
            (Some(key), None, _) => handle.authenticate_publickey_direct(user, key).await?,
            (Some(key), Some(proof), _) => {
                handle.authenticate_openssh_cert(user, key, proof).await?
            }
            (None, None, Some(agent)) => {
                handle.authenticate_publickey_with(user, identity.key.clone(), hash, agent).await?
            }
            (None, Some(proof), Some(agent)) => {
                handle.authenticate_certificate_with(user, proof, hash, agent).await?
            }
            (None, _, None) => return Err("there is no agent".into()),
        })
    }

    /// The hash for an RSA key to sign with. Fails if the user's options rule the algorithm out.
    async fn signature_hash(&mut self, identity: &Identity) -> Result<Option<HashAlg>, String> {
        let list = self.settings.key_algorithms.as_deref();
        let allowed = |kind: &Algorithm| {
            let is_usual = *kind != Algorithm::Rsa { hash: None };
            algorithms::allows(list, kind.as_str(), is_usual)
                || identity.certificate.is_some()
                    && algorithms::allows(list, &kind.to_certificate_type(), is_usual)
        };
        let mut kinds = vec![identity.key.algorithm()];
        if identity.key.algorithm().is_rsa() {
            // A host that does not list its signatures is old, and probably has only SHA-1.
            let best = self.handle.best_supported_rsa_hash().await.ok().flatten().flatten();
            kinds = [best, Some(HashAlg::Sha256), None].map(|hash| Algorithm::Rsa { hash }).into();
        }
        match kinds.into_iter().find(allowed) {
            Some(Algorithm::Rsa { hash }) => Ok(hash),
            Some(_) => Ok(None),
            None => Err("not allowed by PubkeyAcceptedAlgorithms".into()),
        }
    }

    async fn try_password(&mut self, method: MethodKind, password: &str) -> bool {
        if method == MethodKind::Password {
            let attempt = self.handle.authenticate_password(&self.settings.user, password).await;
            return self.record(Some("the password"), attempt.map_err(Into::into));
        }
        let attempt = self.answer_questions(Some(password)).await;
        self.record(Some("the password by keyboard-interactive"), attempt)
    }

    async fn answer_questions(&mut self, mut password: Option<&str>) -> Attempt {
        let user = &self.settings.user;
        let mut round = self.handle.authenticate_keyboard_interactive_start(user, None).await?;
        for _ in 0..MOST_ROUNDS {
            let prompts = match round {
                Round::Success => return Ok(AuthResult::Success),
                Round::Failure { remaining_methods, partial_success } => {
                    return Ok(AuthResult::Failure { remaining_methods, partial_success });
                }
                Round::InfoRequest { prompts, .. } => prompts,
            };
            // The password answers the first hidden question. PAM ends with a round of none.
            let answers = self.answers(&prompts, &mut password).await;
            // The exchange cannot be left half way for another method.
            self.is_stuck = answers.is_err();
            round = self.handle.authenticate_keyboard_interactive_respond(answers?).await?;
        }
        Err("the host asks too many questions".into())
    }

    async fn answers(
        &self,
        questions: &[Prompt],
        password: &mut Option<&str>,
    ) -> Result<Vec<String>, String> {
        let mut answers = Vec::new();
        for Prompt { prompt, echo } in questions {
            let mut answer = password.take_if(|_| !echo).map(str::to_owned);
            if answer.is_none()
                && let Some(terminal) = self.settings.terminal().await
            {
                answer = terminal.ask(format!("({}) {prompt}", self.settings.host), *echo).await;
            }
            answers.push(answer.ok_or_else(|| format!("the host also asks {prompt:?}"))?);
        }
        Ok(answers)
    }

    fn explain(self) -> String {
        let Settings { user, .. } = self.settings;
        let mut parts = vec![match self.tried.as_slice() {
            [] => "there is no key or password to try".to_owned(),
            tried => format!("tried {}", tried.join(", ")),
        }];
        parts.extend(self.notes);
        parts.extend(self.handle.is_closed().then(|| "the host closed the connection".into()));
        if let Some(allowed) = self.allowed {
            let names: Vec<&str> = allowed.iter().map(Into::into).collect();
            parts.push(format!("the host takes {}", names.join(" or ")));
        }
        format!(
            "cannot log in to {} as {user}: {}. Check ansible_user, and \
             ansible_ssh_private_key_file or ansible_password",
            self.settings.place(),
            parts.join("; ")
        )
    }
}
