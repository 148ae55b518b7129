//! `tessera play`: the terminal's Gomoku client. The keyboard and the server are read independently.

mod editor;
mod line;
mod login;
mod screen;

use std::io::{BufRead, IsTerminal, Read, Write};
use std::time::Duration;

use anyhow::bail;
use line::{Line, Server};
use screen::Screen;
use tessera_engine::gomoku::online::{Event, Hello, MAX_MESSAGE_BYTES, Problem, Request};
use tessera_engine::text::{Encoding, decode, inert};
use tokio::sync::mpsc;
use tokio::time::sleep;

use crate::config::USUAL_GOMOKU_ADDRESS;
use crate::rooms::text;
use crate::system;

/// After a line drops it is tried again so many times, so far apart.
const RETRIES: (u32, Duration) = (150, Duration::from_secs(2));

#[derive(clap::Args)]
pub struct PlayOptions {
    /// The TCP port, or the web address, such as https://play.example.org [default: 127.0.0.1:8888, or with --user http://127.0.0.1:8080]
    #[arg(value_name = "ADDR")]
    address: Option<String>,
    /// Play as a guest under this nickname [default: the first line typed]
    #[arg(long, conflicts_with = "user")]
    name: Option<String>,
    /// Log in to this account, at a web address. The password is asked for, or is the first line of a pipe; a new name needs it twice
    #[arg(long)]
    user: Option<String>,
}

/// What the player did.
enum Input {
    Line(String),
    /// Why a line cannot be sent.
    Unfit(&'static str),
    Key(crossterm::event::Event),
    End,
}

/// A whole screen on a terminal, and plain lines anywhere else.
enum Face {
    Screen(Box<Screen>),
    Lines,
}

pub fn play(options: PlayOptions) -> anyhow::Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(run(options))
}

async fn run(PlayOptions { address, name, user }: PlayOptions) -> anyhow::Result<()> {
    let usual = if user.is_some() { "http://127.0.0.1:8080" } else { USUAL_GOMOKU_ADDRESS };
    let server = Server::at(address.as_deref().unwrap_or(usual))?;
    let session = match user {
        Some(_) if !server.is_web() => bail!(
            "a password is never sent to the plain TCP port; give the web address, such as https://play.example.org"
        ),
        Some(username) => Some(login::log_in(&server, &username).await?),
        None => None,
    };
    let outcome = async {
        let (line, stop) = (server.connect().await?, system::stop_signal()?);
        let (face, inputs) = Face::open()?;
        let hello = session.as_ref().map(|it| Hello::Token(it.token.clone())).or(name.map(Hello::Nickname));
        let mut client = Client {
            server: &server,
            line,
            face,
            inputs,
            is_given: hello.is_some(),
            nickname: None,
            hello,
            is_welcome: false,
        };
        if matches!(client.face, Face::Screen(_)) && session.as_ref().is_some_and(|session| session.created) {
            client.face.note("your account is created; its recovery code is on the screen that you came from")?;
        }
        tokio::select! {
            outcome = client.run() => outcome,
            () = stop => Ok(()),
        }
    };
    let outcome = outcome.await;
    if let Some(session) = session {
        server.log_out(&session.token).await;
    }
    outcome
}

/// A line of a pipe. The limit leaves room for JSON's escapes within one message.
fn read_line() -> Option<Input> {
    const MAX_BYTES: usize = MAX_MESSAGE_BYTES / 2 - 64;
    let (mut input, mut line) = (std::io::stdin().lock(), Vec::new());
    (&mut input).take(MAX_BYTES as u64).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
    if line.len() == MAX_BYTES && !line.ends_with(b"\n") {
        return input.skip_until(b'\n').ok().map(|_| Input::Unfit("that line is too long"));
    }
    Some(match decode(&line, Encoding::Utf8).undamaged() {
        Ok(line) => Input::Line(inert(&line)),
        Err(_) => Input::Unfit("that line is not UTF-8 text"),
    })
}

impl Face {
    fn open() -> anyhow::Result<(Self, mpsc::Receiver<Input>)> {
        let (sender, inputs) = mpsc::channel(64);
        let is_able = std::io::stdin().is_terminal()
            && std::io::stdout().is_terminal()
            && std::env::var_os("TERM").is_none_or(|it| it != "dumb");
        let face = if is_able { Self::Screen(Box::new(Screen::open()?)) } else { Self::Lines };
        std::thread::spawn(move || {
            let inputs: Box<dyn Iterator<Item = Input>> = if is_able {
                Box::new(std::iter::from_fn(|| crossterm::event::read().ok().map(Input::Key)))
            } else {
                Box::new(std::iter::from_fn(read_line))
            };
            inputs.chain([Input::End]).try_for_each(|input| sender.blocking_send(input))
        });
        Ok((face, inputs))
    }

    fn show(&mut self, event: &Event) -> std::io::Result<()> {
        match self {
            Self::Screen(screen) => screen.hear(event),
            Self::Lines => text::transcript(event).iter().try_for_each(|line| writeln!(std::io::stdout(), "{line}")),
        }
    }

    fn note(&mut self, text: &str) -> std::io::Result<()> {
        self.show(&Event::Help { lines: vec![text.into()] })
    }

    /// A key may only edit the line.
    fn take(&mut self, input: Option<Input>) -> std::io::Result<Option<Input>> {
        match (input, self) {
            (Some(Input::Key(key)), Self::Screen(screen)) => screen.press(&key),
            (input, _) => Ok(input.or(Some(Input::End))),
        }
    }

    /// Clocks and countdowns move between events.
    fn refresh(&mut self) -> std::io::Result<()> {
        if let Self::Screen(screen) = self { screen.draw() } else { Ok(()) }
    }
}

struct Client<'a> {
    server: &'a Server,
    line: Line,
    face: Face,
    inputs: mpsc::Receiver<Input>,
    /// What to say on a new line. There is none until a nickname has been typed.
    hello: Option<Hello>,
    /// Whether the first hello came from a flag. If that is refused, no line is taken for another.
    is_given: bool,
    /// What a guest was welcomed with, for when their resume code has run out.
    nickname: Option<Hello>,
    is_welcome: bool,
}

impl Client<'_> {
    async fn run(&mut self) -> anyhow::Result<()> {
        match &self.hello {
            Some(hello) => self.line.send(hello).await,
            None => self.face.note(text::GREETING.trim())?,
        }
        let (mut frames, mut has_ended) = (tokio::time::interval(Duration::from_millis(250)), false);
        loop {
            // While a hello awaits its answer, it is not known whether the next line is a command or another try.
            // A pipe can wait for that. A keyboard is always heard.
            let may_read =
                !has_ended && (self.is_welcome || self.hello.is_none() || matches!(self.face, Face::Screen(_)));
            tokio::select! {
                event = self.line.next() => match event {
                    Some(event @ Event::Bye { .. }) => return self.say_goodbye(&event),
                    Some(event) => self.hear(&event).await?,
                    None if has_ended => return Ok(()),
                    None => if !self.reconnect().await? {
                        return Ok(());
                    },
                },
                input = self.inputs.recv(), if may_read => match self.face.take(input)? {
                    Some(Input::Line(typed)) => self.obey(&typed).await?,
                    Some(Input::Unfit(cause)) => self.face.note(&format!("error: {cause}"))?,
                    Some(Input::End) if self.is_welcome => {
                        has_ended = true;
                        self.line.send(&Request::Quit).await;
                    }
                    Some(Input::End) => return Ok(()),
                    _ => {}
                },
                _ = frames.tick() => self.face.refresh()?,
            }
        }
    }

    /// On the ordinary screen, where it stays.
    fn say_goodbye(&mut self, event: &Event) -> anyhow::Result<()> {
        self.face = Face::Lines;
        Ok(self.face.show(event)?)
    }

    async fn hear(&mut self, event: &Event) -> anyhow::Result<()> {
        self.face.show(event)?;
        match event {
            Event::Welcome { resume, .. } => {
                self.nickname =
                    self.hello.clone().filter(|hello| matches!(hello, Hello::Nickname(_))).or(self.nickname.take());
                (self.is_welcome, self.hello) = (true, resume.clone().map(Hello::Resume).or(self.hello.take()));
            }
            Event::Error { code: code @ Problem::Unauthorized, .. } => bail!(*code),
            Event::Error { .. } if self.is_welcome => {}
            // The line will be found silent, and tried again.
            Event::Error { code: Problem::Crowded, .. } => self.line.expect_more(),
            Event::Error { code, .. } => {
                self.hello = self.nickname.take().filter(|_| *code == Problem::BadResume);
                match &self.hello {
                    Some(hello) => self.line.send(hello).await,
                    None if self.is_given => bail!(*code),
                    None => self.face.note(text::GREETING.trim())?,
                }
            }
            _ => {}
        }
        Ok(())
    }

    async fn obey(&mut self, typed: &str) -> std::io::Result<()> {
        match text::command(typed) {
            _ if typed.trim().is_empty() => {}
            _ if !self.is_welcome && self.hello.is_some() => self.face.note("error: not connected")?,
            _ if !self.is_welcome => self.line.send(self.hello.insert(text::hello(typed))).await,
            Ok(request) => self.line.send(&request).await,
            Err(cause) => self.face.note(&format!("error: {cause}"))?,
        }
        Ok(())
    }

    /// False if the player gives up first.
    async fn reconnect(&mut self) -> anyhow::Result<bool> {
        self.face.note("the line has dropped; trying again")?;
        let again = async {
            for _ in 1..RETRIES.0 {
                sleep(RETRIES.1).await;
                if let Ok(line) = self.server.connect().await {
                    return Ok(line);
                }
            }
            self.server.connect().await
        };
        let mut again = std::pin::pin!(again);
        self.line = loop {
            tokio::select! {
                line = &mut again => break line?,
                input = self.inputs.recv() => match self.face.take(input)? {
                    Some(Input::Line(typed)) if text::command(&typed) != Ok(Request::Quit) => self.face.note("error: not connected")?,
                    Some(Input::Line(_) | Input::End) => return Ok(false),
                    _ => {}
                },
            }
        };
        self.is_welcome = false;
        if let Some(hello) = &self.hello {
            self.line.send(hello).await;
        }
        Ok(true)
    }
}
