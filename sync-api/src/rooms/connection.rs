//! One connection's life, whatever carries it.

use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tessera_engine::account::Username;
use tessera_engine::gomoku::online::{Event, Hello, PULSE_MS, Person, PersonKind, Problem, Request};
use tessera_engine::text::{excerpt, inert};
use tokio::time::{Instant, interval_at, sleep, timeout};

use super::hall::Identity;
use super::service::Link;
use crate::allowance::{Allowance, Rate};
use crate::auth::{Token, check_new_name};
use crate::http::App;

/// A faster sender is slowed, not refused. What a burst makes others hear must fit in their queues.
const REQUESTS: Rate = Rate { burst: 64, interval_ms: 25 };
/// A person may be typing the first line, so they get this many times `--client-timeout`.
const HELLO_PATIENCE: u32 = 10;
/// A login is checked again at every so many pulses, so that signing a device out ends its play.
const PULSES_PER_CHECK: u32 = 3;

/// A transport. Reading gives `None` once it is closed, and an error event for what is no message. It must lose
/// nothing if it is cancelled.
pub trait Wire: Send {
    /// Whether an account's token may cross it.
    const TAKES_TOKENS: bool;

    fn hello(&mut self) -> impl Future<Output = Option<Result<Hello, Event>>> + Send;
    fn request(&mut self) -> impl Future<Output = Option<Result<Request, Event>>> + Send;
    fn write(&mut self, event: &Event) -> impl Future<Output = Option<()>> + Send;
}

/// The error says where the JSON is wrong and not what is there, which may be a token.
pub fn read_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Event> {
    let message = |error: serde_json::Error| {
        excerpt(&format!("that is not a message of this protocol; see column {}", error.column()))
    };
    serde_json::from_slice(bytes).map_err(|error| Event::Error { code: Problem::Invalid, message: message(error) })
}

async fn identify(app: &App, hello: Hello, takes_tokens: bool) -> Result<(Identity, Option<Token>), Problem> {
    match hello {
        Hello::Resume(code) => Ok((Identity::Resume(code.trim().to_lowercase()), None)),
        Hello::Nickname(typed) => {
            let name = Username::new(&typed)
                .ok()
                .filter(|name| inert(name.as_str()) == name.as_str())
                .ok_or(Problem::BadNickname)?;
            let guest = Identity::Guest(name.as_str().into());
            check_new_name(&name).map_err(|_| Problem::BadNickname)?;
            let refusal = app.store.read(move |tables| tables.refusal_of(&name)).await.map_err(|_| Problem::Crowded)?;
            refusal.map_or(Ok((guest, None)), |_| Err(Problem::NameRegistered))
        }
        Hello::Token(text) => {
            let token = Token::parse(&text).filter(|_| takes_tokens).ok_or(Problem::Unauthorized)?;
            let caller = app
                .authenticate(token)
                .await
                .map_err(|it| if it.is_unauthorized() { Problem::Unauthorized } else { Problem::Crowded })?;
            let rating =
                app.store.read(move |tables| tables.rating(token.account)).await.map_err(|_| Problem::Crowded)?;
            Ok((
                Identity::Account(
                    token.account,
                    Person { name: inert(&caller.account.username), standing: PersonKind::Rated(rating) },
                ),
                Some(token),
            ))
        }
    }
}

struct Connection<'a, W> {
    app: &'a Arc<App>,
    wire: &'a mut W,
    allowance: Allowance,
}

/// Ends when the connection should be closed.
pub async fn attend(app: &Arc<App>, wire: &mut impl Wire) {
    let mut connection = Connection { app, wire, allowance: Allowance::default() };
    let life = async {
        let (link, token) =
            timeout(HELLO_PATIENCE * app.options.client_timeout, connection.introduce()).await.ok()??;
        connection.relay(link, token).await
    };
    tokio::select! {
        _ = life => {}
        () = app.stopped() => {}
    }
}

impl<W: Wire> Connection<'_, W> {
    async fn write(&mut self, event: &Event) -> Option<()> {
        timeout(self.app.options.client_timeout, self.wire.write(event)).await.ok()?
    }

    async fn pace(&mut self) {
        while let Err(wait_ms) = self.allowance.spend(REQUESTS, self.app.rooms.now()) {
            sleep(Duration::from_millis(wait_ms)).await;
        }
    }

    /// A hello that is refused may be followed by another.
    async fn introduce(&mut self) -> Option<(Link, Option<Token>)> {
        loop {
            self.pace().await;
            let error = match self.wire.hello().await? {
                Ok(hello) => match identify(self.app, hello, W::TAKES_TOKENS)
                    .await
                    .and_then(|(who, token)| Ok((self.app.rooms.connect(who)?, token)))
                {
                    Ok(introduced) => return Some(introduced),
                    Err(problem) => problem.into(),
                },
                Err(error) => error,
            };
            self.write(&error).await?;
        }
    }

    /// A request is read only when all earlier events have been written. So answers keep their order, and a client
    /// that does not read stops only itself.
    async fn relay(&mut self, mut link: Link, token: Option<Token>) -> Option<()> {
        let period = Duration::from_millis(PULSE_MS.into());
        let (mut pulses, mut count) = (interval_at(Instant::now() + period, period), 0);
        loop {
            let may_read = !link.is_behind();
            tokio::select! {
                biased;
                event = link.next() => {
                    let event = event?;
                    self.write(&event).await.filter(|()| !matches!(event, Event::Bye { .. }))?;
                }
                _ = pulses.tick() => {
                    count += 1;
                    if let Some(token) = token.filter(|_| count % PULSES_PER_CHECK == 0)
                        && self.app.authenticate(token).await.is_err_and(|failure| failure.is_unauthorized())
                    {
                        return self.write(&Problem::Unauthorized.into()).await;
                    }
                    self.write(&Event::Pulse).await?;
                }
                request = self.wire.request(), if may_read => {
                    self.pace().await;
                    match request? {
                        Ok(request) => link.send(request),
                        Err(error) => self.write(&error).await?,
                    }
                }
            }
        }
    }
}
