//! Runs a session: sends what the player types, shows what the server says, and reconnects if the connection drops.

use std::time::Duration;

use anyhow::bail;
use tessera_engine::gomoku::online::{Event, Hello, Problem, Request};
use tokio::sync::mpsc;
use tokio::time::sleep;

use super::connection::Connection;
use super::input::{self, Input};
use super::interface::Interface;
use super::server::RemoteServer;
use crate::language::{Language, translate};
use crate::rooms::text;

const RECONNECT_ATTEMPTS: u32 = 150;
const RECONNECT_PAUSE: Duration = Duration::from_secs(2);

pub struct Client<'a> {
    server: &'a RemoteServer,
    language: Language,
    connection: Connection,
    pub interface: Interface,
    inputs: mpsc::Receiver<Input>,
    /// This hello is sent on each new connection. There is none until a nickname has been typed.
    hello: Option<Hello>,
    /// If the first hello came from a flag and is refused, the client ends and does not ask for another.
    is_hello_from_flag: bool,
    /// A guest's accepted nickname is kept for the case that their resume code has run out.
    nickname: Option<Hello>,
    is_welcomed: bool,
    /// If the server has forgotten a watcher or someone in the queue after a dropped line, this takes them back there.
    way_back: Option<Request>,
    /// The server has welcomed the player, and has yet to say where they are.
    is_arriving: bool,
}

impl<'a> Client<'a> {
    /// Takes over the terminal, if there is one, and starts to read the player's input.
    pub fn open(server: &'a RemoteServer, connection: Connection, hello: Option<Hello>) -> std::io::Result<Self> {
        let language = server.language;
        let interface = Interface::open(language)?;
        let inputs = input::start_reading(interface.is_full_screen(), language);
        let is_hello_from_flag = hello.is_some();
        Ok(Self {
            server,
            language,
            connection,
            interface,
            inputs,
            hello,
            is_hello_from_flag,
            nickname: None,
            is_welcomed: false,
            way_back: None,
            is_arriving: false,
        })
    }

    pub async fn run(&mut self) -> anyhow::Result<()> {
        match &self.hello {
            Some(hello) => self.connection.send(hello).await,
            None => self.ask_for_nickname()?,
        }
        let mut frames = tokio::time::interval(Duration::from_millis(250));
        let mut has_input_ended = false;
        loop {
            // While a hello awaits its answer, it is not known whether the next line is a command or another nickname.
            // A pipe can wait for the answer, but a keyboard is always read.
            let may_read =
                !has_input_ended && (self.is_welcomed || self.hello.is_none() || self.interface.is_full_screen());
            tokio::select! {
                event = self.connection.next() => match event {
                    Some(event @ Event::Bye { .. }) => return self.say_goodbye(&event),
                    Some(event) => self.handle_event(&event).await?,
                    None if has_input_ended => return Ok(()),
                    None => if !self.reconnect().await? {
                        return Ok(());
                    },
                },
                input = self.inputs.recv(), if may_read => match self.interface.interpret(input)? {
                    Some(Input::Line(typed)) => self.handle_line(&typed).await?,
                    Some(Input::BadLine(cause)) => self.interface.note(&format!("error: {cause}"))?,
                    Some(Input::End) if self.is_welcomed => {
                        has_input_ended = true;
                        self.connection.send(&Request::Quit).await;
                    }
                    Some(Input::End) => return Ok(()),
                    _ => {}
                },
                _ = frames.tick() => self.interface.refresh()?,
            }
        }
    }

    fn ask_for_nickname(&mut self) -> std::io::Result<()> {
        self.interface.note(match self.language {
            Language::English => text::GREETING.trim(),
            Language::Chinese => "Tessera 五子棋。请输入你的昵称。",
        })
    }

    fn note_not_connected(&mut self) -> std::io::Result<()> {
        self.interface.note(&translate!(self.language, "error: not connected", "error: 尚未连接"))
    }

    /// Leaves the full screen first, so that the last message stays visible after the program has ended.
    fn say_goodbye(&mut self, event: &Event) -> anyhow::Result<()> {
        self.interface = Interface::PlainLines(self.language);
        Ok(self.interface.show(event)?)
    }

    async fn handle_event(&mut self, event: &Event) -> anyhow::Result<()> {
        self.interface.show(event)?;
        match event {
            Event::Welcome { resume, .. } => {
                self.is_welcomed = true;
                self.is_arriving = true;
                if matches!(self.hello, Some(Hello::Nickname(_))) {
                    self.nickname = self.hello.clone();
                }
                if let Some(code) = resume {
                    self.hello = Some(Hello::Resume(code.clone()));
                }
                // A person can answer the offer of a claim, but a script in a pipe may only be awaiting the result.
                if self.interface.is_full_screen() {
                    self.connection.send(&Request::Wait).await;
                }
            }
            Event::Room(view) => {
                self.is_arriving = false;
                self.way_back = view.seat.is_none().then(|| Request::Watch { room: view.room.id.clone() });
            }
            &Event::Searching { rule, .. } => self.way_back = Some(Request::Match { rule }),
            Event::Outside { .. } => {
                let was_arriving = std::mem::take(&mut self.is_arriving);
                if let Some(request) = self.way_back.take().filter(|_| was_arriving) {
                    self.connection.send(&request).await;
                }
            }
            Event::Error { code: Problem::LoginRequired, .. } => bail!(translate!(
                self.language,
                "this server is only for players with an account; give its web address, and --user with your name",
                "此服务器仅限有账号的玩家使用；请提供它的网址，并用 --user 指定用户名",
            )),
            Event::Error { code: code @ Problem::Unauthorized, .. } => bail!(self.server.explain(*code)),
            Event::Error { .. } if self.is_welcomed => {}
            // The server sends nothing more, so the deadline passes and the client connects again.
            Event::Error { code: Problem::Crowded, .. } => self.connection.expect_more(),
            Event::Error { code, .. } => {
                self.hello = self.nickname.take().filter(|_| *code == Problem::BadResume);
                match &self.hello {
                    Some(hello) => self.connection.send(hello).await,
                    None if self.is_hello_from_flag => bail!(self.server.explain(*code)),
                    None => self.ask_for_nickname()?,
                }
            }
            _ => {}
        }
        Ok(())
    }

    async fn handle_line(&mut self, typed: &str) -> std::io::Result<()> {
        if typed.trim().is_empty() {
            return Ok(());
        }
        if self.is_welcomed {
            match text::command(typed, self.language) {
                Ok(request) => self.connection.send(&request).await,
                Err(cause) => self.interface.note(&format!("error: {cause}"))?,
            }
        } else if self.hello.is_some() {
            self.note_not_connected()?;
        } else {
            self.connection.send(self.hello.insert(text::hello(typed))).await;
        }
        Ok(())
    }

    /// Returns false if the player quits before the connection is back.
    async fn reconnect(&mut self) -> anyhow::Result<bool> {
        self.interface.note(&translate!(
            self.language,
            "the line has dropped; trying again",
            "连接已断开，正在重试"
        ))?;
        let mut attempts = std::pin::pin!(connect_with_retries(self.server));
        self.connection = loop {
            tokio::select! {
                connection = &mut attempts => break connection?,
                input = self.inputs.recv() => match self.interface.interpret(input)? {
                    Some(Input::Line(typed)) if text::command(&typed, self.language) != Ok(Request::Quit) => {
                        self.note_not_connected()?;
                    }
                    Some(Input::Line(_) | Input::End) => return Ok(false),
                    _ => {}
                },
            }
        };
        self.is_welcomed = false;
        if let Some(hello) = &self.hello {
            self.connection.send(hello).await;
        }
        Ok(true)
    }
}

async fn connect_with_retries(server: &RemoteServer) -> anyhow::Result<Connection> {
    for _ in 1..RECONNECT_ATTEMPTS {
        sleep(RECONNECT_PAUSE).await;
        if let Ok(connection) = server.connect().await {
            return Ok(connection);
        }
    }
    server.connect().await
}
