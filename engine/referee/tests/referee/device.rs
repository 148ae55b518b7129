//! A device that is logged in, on a network that holds each request until the test decides its fate.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use tessera_core::account::Session;
use tessera_core::sync::client::{
    ApiError, BatchSize, GUEST, Host, Mailbox, Replica, Request, Response, Setback, SyncError,
};
use tessera_core::together::{Act, Action, ItemKind, Refusal};
use tessera_gomoku::correspondence::{Step, View};

use crate::disk::MemoryDisk;
use crate::server::{KINDS, Server, point, step};

pub type Answer = Rc<RefCell<Option<Result<Response, ApiError>>>>;
pub type Round = Pin<Box<dyn Future<Output = Result<(), SyncError>>>>;

#[derive(Clone, Default)]
pub struct Network(pub Rc<RefCell<Vec<(Request, Answer)>>>);

impl Host for Network {
    fn now(&self) -> u64 {
        0
    }

    fn random_id(&self) -> String {
        "client".into()
    }

    async fn send(&self, request: Request) -> Result<Response, ApiError> {
        let answer = Answer::default();
        self.0.borrow_mut().push((request, answer.clone()));
        std::future::poll_fn(|_| answer.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

pub fn poll<T>(future: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    if let Poll::Ready(value) = future.poll(&mut Context::from_waker(Waker::noop())) { Some(value) } else { None }
}

pub fn run<T>(future: impl Future<Output = T>) -> T {
    let mut future = Box::pin(future);
    (0..1_000).find_map(|_| poll(future.as_mut())).unwrap()
}

pub struct Device {
    pub account: &'static str,
    pub replica: Replica<MemoryDisk>,
    pub disk: MemoryDisk,
}

impl Device {
    pub fn new(account: &'static str) -> Self {
        let disk = MemoryDisk::default();
        let session = Session {
            token: account.into(),
            account: account.into(),
            username: account.into(),
            created: false,
            recovery_code: None,
        };
        run(Replica::new(disk.clone(), KINDS, GUEST).log_in(session, "client".into(), false)).unwrap();
        Self { account, replica: Replica::new(disk.clone(), KINDS, account), disk }
    }

    pub fn synced(account: &'static str, server: &mut Server) -> Self {
        let device = Self::new(account);
        device.sync(server);
        device
    }

    pub fn begin_round(&self, network: &Network) -> Round {
        let (replica, network) = (self.replica.clone(), network.clone());
        Box::pin(async move { replica.sync(&network, &mut BatchSize::default()).await })
    }

    /// Runs a round on a network that works, and returns the number of its requests.
    pub fn sync(&self, server: &mut Server) -> usize {
        let network = Network::default();
        let (mut round, mut requests) = (self.begin_round(&network), 0);
        while poll(round.as_mut()).map(Result::unwrap).is_none() {
            for (request, answer) in network.0.take() {
                answer.replace(Some(Ok(server.handle(&request))));
                requests += 1;
                assert!(requests < 100, "a round does not end");
            }
        }
        requests
    }

    pub fn mailbox(&self) -> Mailbox {
        run(self.replica.whole_mailbox()).unwrap()
    }

    pub fn views(&self) -> Vec<View> {
        self.mailbox().items.iter().filter_map(|item| Some(item.read(ItemKind::Game)?.1)).collect()
    }

    pub fn act(&self, server: &mut Server, action: &Action) {
        let answers = if let Action::Play { game, .. } = action { Some(ItemKind::Game.item_id(game)) } else { None };
        run(self.replica.act(Act { answers, ..Act::new(server.new_id(), action) })).unwrap();
    }

    /// Makes a move in the device's only game, as far as the device knows that.
    pub fn make_move(&self, server: &mut Server, name: &str) {
        let game = self.views().remove(0).game;
        let taken = Step::Move { ply: game.turns.len(), point: point(name), position: Some(game.moves()) };
        self.act(server, &step(&game.id, &taken));
    }

    pub fn refusals(&self) -> Vec<Refusal> {
        let notices = self.mailbox().notices.into_iter();
        notices
            .filter_map(|it| if let Setback::Refused(_, refusal) = it.setback { Some(refusal) } else { None })
            .collect()
    }
}
