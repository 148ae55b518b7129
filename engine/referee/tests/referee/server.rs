//! A server in memory. An account's id is its name, and so is its token.

use std::collections::{BTreeMap, BTreeSet};

use tessera_core::account::Username;
use tessera_core::digest::digest;
use tessera_core::json::to_json;
use tessera_core::record::rank::Contest;
use tessera_core::record::{Body, Content, Key, Kind, Kinds, Policy};
use tessera_core::sync::Rev;
use tessera_core::sync::client::{Request, Response};
use tessera_core::sync::mail::{Exchange, ExchangeReply, MAX_EXCHANGE_BYTES};
use tessera_core::sync::wire::PullReply;
use tessera_core::together::{Act, Action, Refusal};
use tessera_core::{DAY_MS, Millis};
use tessera_gomoku::correspondence::{Step, Terms, View};
use tessera_gomoku::{Point, Stone};
use tessera_referee::{Alert, CheckedAct, Error, HEARTBEAT_MS, Reader, Referee, Registry, RegistryMut, Result};

pub const PLAYERS: [&str; 3] = ["ada", "bo", "cy"];

/// A result of this kind is a course, a time and a digest of the play.
fn lap(body: &Body) -> Option<(String, u32, u64)> {
    serde_json::from_str(body.json()).ok()
}

pub const KINDS: Kinds = Kinds(&[Kind {
    contest: |body| {
        let (course, time, _) = lap(body)?;
        Some(Contest { course, label: String::new(), figure: Some(time.into()), order: [time, 0, 0] })
    },
    play_digest: |body| Some(lap(body)?.2),
    ..Kind::new("lap", 1, Policy::Result, |_| Ok(()))
}]);

/// What a backup holds.
#[derive(Clone, Default)]
pub struct Data {
    pub rows: BTreeMap<String, String>,
    pub deleted: BTreeSet<String>,
    pub disabled: BTreeSet<String>,
    /// The games were rated in this order.
    pub rated: Vec<String>,
    pub records: BTreeSet<(String, String)>,
    ratings: BTreeMap<String, i32>,
    mail: BTreeMap<String, u64>,
    /// This counts the rows that have been read or listed.
    pub reads: std::cell::Cell<usize>,
}

impl Registry for Data {
    fn row(&self, key: &str) -> Result<Option<String>> {
        self.reads.update(|reads| reads + 1);
        Ok(self.rows.get(key).cloned())
    }

    fn keys(&self, prefix: &str, limit: usize) -> Result<Vec<String>> {
        let keys = self.rows.range(prefix.to_owned()..).map_while(|(key, _)| key.strip_prefix(prefix));
        Ok(keys.take(limit).inspect(|_| self.reads.update(|reads| reads + 1)).map(String::from).collect())
    }

    fn username(&self, account: &str) -> Result<Option<String>> {
        Ok((account != "nobody" && !self.deleted.contains(account)).then(|| account.into()))
    }

    fn account_named(&self, username: &Username) -> Result<Option<String>> {
        self.username(username.as_str())
    }

    fn is_disabled(&self, account: &str) -> Result<bool> {
        Ok(self.disabled.contains(account))
    }

    fn rating(&self, account: &str) -> Result<i32> {
        Ok(1500 + self.ratings.get(account).unwrap_or(&0))
    }

    fn seal(&self, text: &str) -> Result<String> {
        Ok(digest(&[b"key", text.as_bytes()]).to_string())
    }

    fn is_sealed(&self, text: &str, seal: &str) -> Result<bool> {
        Ok(self.seal(text)? == seal)
    }
}

impl RegistryMut for Data {
    fn put(&mut self, key: &str, value: &str) -> Result<()> {
        self.rows.insert(key.into(), value.into());
        Ok(())
    }

    fn remove(&mut self, key: &str) -> Result<()> {
        self.rows.remove(key);
        Ok(())
    }

    fn count_change(&mut self, account: &str) -> Result<()> {
        *self.mail.entry(account.into()).or_default() += 1;
        Ok(())
    }

    fn grant(&mut self, account: &str, key: &Key, content: Content) -> Result<()> {
        tessera_gomoku::record::decode(&content.body).unwrap();
        self.records.insert((account.into(), key.name.clone()));
        Ok(())
    }

    fn retract(&mut self, account: &str, key: &Key) -> Result<()> {
        self.records.remove(&(account.into(), key.name.clone()));
        Ok(())
    }

    fn rate(&mut self, game: &str, accounts: [&str; 2], winner: Option<Stone>, _: Millis) -> Result<[i32; 2]> {
        self.rated.push(game.into());
        let changes = Stone::BOTH.map(|own| winner.map_or(1, |winner| if winner == own { 10 } else { -10 }));
        accounts.into_iter().zip(changes).try_for_each(|(account, change)| self.unrate(game, account, -change))?;
        Ok(changes)
    }

    fn unrate(&mut self, _: &str, account: &str, change: i32) -> Result<()> {
        *self.ratings.entry(account.into()).or_default() -= change;
        Ok(())
    }
}

pub struct Server {
    pub data: Data,
    pub now: Millis,
    pub day_ms: Millis,
    pub alerts: Vec<Alert>,
    /// A proxy in front answers 413 to longer requests.
    pub proxy_bytes: usize,
    term: u64,
    last_id: u64,
}

pub fn point(name: &str) -> Point {
    Point::named(name).unwrap()
}

pub fn step(game: &str, step: &Step) -> Action {
    Action::Play { game: game.into(), step: Body::encode(step) }
}

pub fn challenge(username: &str, terms: Terms) -> Action {
    Action::Challenge { username: username.into(), game: "gomoku".into(), terms: Body::encode(&terms) }
}

impl Server {
    pub fn new() -> Self {
        Self {
            data: Data::default(),
            now: 1_800_000_000_000,
            day_ms: DAY_MS,
            alerts: Vec::new(),
            proxy_bytes: MAX_EXCHANGE_BYTES,
            term: 1,
            last_id: 0,
        }
    }

    /// Ada and Bo are friends. Returns the id of a rated game at three days a move, in which Ada is Black.
    pub fn with_game() -> (Self, String) {
        let mut server = Self::new();
        server.befriend("ada", "bo");
        let game = server.start_game("ada", "bo");
        (server, game)
    }

    pub fn befriend(&mut self, one: &str, other: &str) {
        self.act(one, &Action::Befriend { username: other.into() }).unwrap();
        self.act(other, &Action::Befriend { username: one.into() }).unwrap();
    }

    pub fn start_game(&mut self, black: &str, white: &str) -> String {
        let terms = Terms { colour: Some(Stone::Black), days_per_move: Some(3), rated: true, ..Terms::default() };
        let id = self.act(black, &challenge(white, terms)).unwrap();
        self.act(white, &Action::Accept { challenge: id.clone() }).unwrap();
        id
    }

    pub fn new_id(&mut self) -> String {
        self.last_id += 1;
        format!("{:016x}", self.last_id)
    }

    pub fn read(&self) -> Reader<'_> {
        Reader(&self.data)
    }

    pub fn view(&self, account: &str, game: &str) -> View {
        self.read().view(account, game).unwrap().unwrap()
    }

    pub fn rule<T>(&mut self, work: impl FnOnce(&mut Referee) -> Result<T>) -> std::result::Result<T, Refusal> {
        self.now += 1;
        let mut referee = Referee::begin(&mut self.data, self.now, self.day_ms).unwrap();
        let result = work(&mut referee);
        self.alerts.extend(referee.finish().unwrap().alerts);
        result.map_err(|error| if let Error::Refused(refusal) = error { refusal } else { panic!("{error}") })
    }

    /// Returns the act's id.
    pub fn act(&mut self, account: &str, action: &Action) -> std::result::Result<String, Refusal> {
        let id = self.new_id();
        let act = CheckedAct::new(&Act::new(id.clone(), action), KINDS).unwrap();
        self.rule(|referee| referee.carry_out(account, &act)).map(|()| id)
    }

    pub fn step(&mut self, account: &str, game: &str, taken: &Step) -> std::result::Result<(), Refusal> {
        self.act(account, &step(game, taken)).map(drop)
    }

    /// Plays on in a game of Ada's, each move for whoever has the turn.
    pub fn play(&mut self, game: &str, moves: &str) {
        for name in moves.split(' ') {
            let state = self.view("ada", game).game;
            let taken = Step::Move { ply: state.turns.len(), point: point(name), position: None };
            self.step(&state.seat(state.mover().unwrap()).account, game, &taken).unwrap();
        }
    }

    pub fn moves(&self, game: &str) -> String {
        Vec::from_iter(self.view("ada", game).game.moves().iter().map(Point::to_string)).join(" ")
    }

    /// Lets time pass with the server running.
    pub fn run_for(&mut self, ms: Millis) {
        let end = self.now + ms;
        while self.now < end {
            self.now = end.min(self.now + 3 * HEARTBEAT_MS) - 1;
            while self.rule(|referee| referee.watch_deadlines()).unwrap() {}
        }
    }

    pub fn restart_after(&mut self, ms: Millis) {
        self.now += ms;
        self.term += 1;
        Referee::after_start(&mut self.data, self.now, self.day_ms).unwrap().finish().unwrap();
    }

    /// Does what `tessera restore` does, which may find the replaced database readable.
    pub fn restore(&mut self, backup: &Data, keeps_replaced: bool) {
        let replaced = std::mem::replace(&mut self.data, backup.clone());
        self.restart_after(1);
        let restore = |referee: &mut Referee| {
            referee.distrust_backup()?;
            if keeps_replaced { referee.carry_over(&PLAYERS.map(String::from), Reader(&replaced)) } else { Ok(()) }
        };
        self.rule(restore).unwrap();
    }

    pub fn exchange(&mut self, account: &str, Exchange { held, offers, acts }: &Exchange) -> ExchangeReply {
        let acts: Vec<_> = acts.iter().map(|act| CheckedAct::new(act, KINDS).unwrap()).collect();
        let received = self.rule(|referee| referee.receive(account, held, offers, &acts)).unwrap();
        ExchangeReply { mail: self.mail_head(account), ..self.read().reply(account, held, offers, received).unwrap() }
    }

    fn mail_head(&self, account: &str) -> Option<Rev> {
        self.data.mail.get(account).map(|&count| Rev { term: self.term, count })
    }

    pub fn handle(&mut self, request: &Request) -> Response {
        let account = request.token.as_ref().unwrap();
        if request.json.as_ref().is_some_and(|json| json.len() > self.proxy_bytes) {
            return Response { status: 413, body: "<h1>Too large</h1>".into() };
        }
        let body = match &request.json {
            Some(json) => to_json(&self.exchange(account, &serde_json::from_str(json).unwrap())),
            None => {
                let (head, mail) = (Rev::default(), self.mail_head(account));
                to_json(&PullReply {
                    epoch: "e".into(),
                    head,
                    cursor: head,
                    more: false,
                    changes: vec![],
                    held: false,
                    mail,
                })
            }
        };
        Response { status: 200, body }
    }
}
