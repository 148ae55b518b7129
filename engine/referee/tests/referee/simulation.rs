//! Seeded histories of three players with two devices each, through a bad network and a server that fails.

use std::collections::BTreeSet;

use tessera_core::Millis;
use tessera_core::random::Random;
use tessera_core::record::Body;
use tessera_core::sync::client::{ApiError, Response, Setback};
use tessera_core::sync::mail::Exchange;
use tessera_core::together::{Act, Action, Challenge, Item, ItemKind};
use tessera_gomoku::correspondence::{CorrespondenceGame, Deed, Plan, Step, Terms, Turn, View};
use tessera_gomoku::{Outcome, Point, Rule, Size, Stone};
use tessera_referee::Registry;

use crate::device::{Answer, Device, Network, Round, poll, run};
use crate::server::{Data, PLAYERS, Server, challenge, step};

/// A day of the games' clocks is short, so that a history has many deadlines.
const DAY_MS: Millis = 600_000;

struct World {
    random: Random,
    server: Server,
    devices: Vec<Device>,
    network: Network,
    /// Each of these is a tab in the middle of a round.
    rounds: Vec<Round>,
    answers_under_way: Vec<(Answer, Response)>,
    backups: Vec<Data>,
    may_restore: bool,
    /// The server has been down from each first time until each second.
    downtimes: Vec<(Millis, Millis)>,
    /// These are the acts that the devices have queued, with the device's number.
    made_acts: Vec<(usize, Act)>,
    /// A player has asked for each of these moves, by a conditional move or directly: account, game, ply and point.
    asked_moves: BTreeSet<(String, String, usize, Point)>,
    /// Each of these has been on a device of the account.
    held_items: Vec<(&'static str, Item)>,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut server = Server::new();
        server.day_ms = DAY_MS;
        let backups = vec![server.data.clone()];
        server.befriend("ada", "bo");
        server.start_game("ada", "bo");
        Self {
            random: Random::new(seed),
            devices: PLAYERS.repeat(2).into_iter().map(Device::new).collect(),
            server,
            network: Network::default(),
            rounds: Vec::new(),
            answers_under_way: Vec::new(),
            backups,
            may_restore: !seed.is_multiple_of(3),
            downtimes: Vec::new(),
            made_acts: Vec::new(),
            asked_moves: BTreeSet::new(),
            held_items: Vec::new(),
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.below(bound as u64) as usize
    }

    /// Each colour mostly keeps to a short row of its own, so that games end and devices often choose alike.
    fn point(&mut self, ply: usize) -> Point {
        Size::STANDARD.point(self.below(6) as i32, if self.random.chance(90) { ply as i32 % 2 } else { 1 }).unwrap()
    }

    fn choose_step(&mut self, account: &str, View { game, own, .. }: &View) -> Step {
        let position = game.moves();
        let ply = position.len();
        let ask = |world: &mut Self, ply| {
            let point = world.point(ply);
            world.asked_moves.insert((account.into(), game.id.clone(), ply, point));
            point
        };
        match self.below(60) {
            0 => Step::Resign,
            1 => Step::Abort,
            2 => Step::OfferDraw { ply },
            3 => Step::AcceptDraw { ply },
            4..8 => Step::Say(self.server.new_id()),
            _ if Stone::after(ply) == *own => Step::Move { ply, point: ask(self, ply), position: Some(position) },
            _ => Step::Plan(Plan { lines: vec![vec![self.point(ply), ask(self, ply + 1)]], position, at: 0 }),
        }
    }

    fn act(&mut self, number: usize) {
        let (account, mailbox) = (self.devices[number].account, self.devices[number].mailbox());
        let username = PLAYERS[self.below(3)].to_owned();
        let views = self.devices[number].views();
        let running: Vec<_> = views.iter().filter(|view| view.game.ending().is_none()).collect();
        let open = mailbox
            .items
            .iter()
            .filter(|item| item.awaits_player)
            .find_map(|it| it.read::<Challenge>(ItemKind::Challenge));
        let action = match (self.below(30), self.random.pick(&running), self.random.pick(&views), open) {
            (0..15, _, _, Some((id, _))) => Action::Accept { challenge: id.into() },
            (15, _, _, Some((id, _))) => Action::Decline { challenge: id.into() },
            (16, ..) if self.random.chance(30) => Action::Block { username },
            (16, ..) => Action::AllowStrangers(self.random.chance(70)),
            (17, _, Some(view), _) => Action::Rematch { game: view.game.id.clone() },
            (18 | 19, ..) => Action::Befriend { username },
            (..28, Some(view), ..) => step(&view.game.id, &self.choose_step(account, view)),
            _ => {
                let days_per_move = self.random.chance(80).then(|| 1 + self.below(3) as u8);
                challenge(&username, Terms { rule: Rule::ALL[self.below(3)], colour: None, days_per_move, rated: true })
            }
        };
        let act = Act::new(self.server.new_id(), &action);
        if run(self.devices[number].replica.act(act.clone())).is_ok()
            && self.devices[number].mailbox().unsent.contains(&act)
        {
            self.made_acts.push((number, act));
        }
    }

    fn move_a_message(&mut self) {
        let waiting = self.network.0.borrow().len();
        if waiting > 0 && self.random.chance(60) {
            let at = self.below(waiting);
            let (request, answer) = self.network.0.borrow_mut().remove(at);
            if self.random.chance(10) {
                self.network.0.borrow_mut().push((request.clone(), Answer::default()));
            }
            if self.random.chance(10) {
                answer.replace(Some(Err(ApiError::Unreachable)));
            } else {
                self.answers_under_way.push((answer, self.server.handle(&request)));
            }
        } else if !self.answers_under_way.is_empty() {
            let at = self.below(self.answers_under_way.len());
            let (answer, response) = self.answers_under_way.remove(at);
            answer.replace(Some(if self.random.chance(10) { Err(ApiError::TimedOut) } else { Ok(response) }));
        }
    }

    fn note_held_items(&mut self) {
        for device in &self.devices {
            for item in device.mailbox().items.into_iter().filter(|item| item.id.starts_with("game/")) {
                if !self.held_items.iter().any(|(_, known)| known.seal == item.seal) {
                    self.held_items.push((device.account, item));
                }
            }
        }
    }

    /// A dishonest player hands in an old item: as it is, with another move in it, or as another player's.
    fn cheat(&mut self) {
        let Some((owner, mut item)) = self.random.pick(&self.held_items).cloned() else { return };
        let account = if self.random.chance(70) { owner } else { PLAYERS[self.below(3)] };
        if self.random.chance(50) {
            let (_, mut view) = item.read::<View>(ItemKind::Game).unwrap();
            view.game.turns.push(Turn { deed: Deed::Move(Size::STANDARD.centre()), by: view.game.mover(), at: 0 });
            item.body = Body::encode(&view);
        }
        self.server.exchange(account, &Exchange { offers: vec![item], ..Exchange::default() });
    }

    fn fail_server(&mut self) {
        self.note_held_items();
        let since = self.server.now;
        let down_ms = self.random.below(5 * DAY_MS) >> self.below(8);
        self.server.restart_after(down_ms);
        self.downtimes.push((since, self.server.now));
        if self.may_restore {
            let backup = self.random.pick(&self.backups).unwrap().clone();
            self.server.restore(&backup, self.random.chance(25));
        }
    }

    fn take_a_step(&mut self) {
        let number = self.below(self.devices.len());
        match self.below(260) {
            0..50 => self.act(number),
            200.. => {
                self.devices[number].sync(&mut self.server);
                self.act(number);
                self.devices[number].sync(&mut self.server);
            }
            50..90 => _ = self.devices[number].sync(&mut self.server),
            90..110 => self.rounds.push(self.devices[number].begin_round(&self.network)),
            110..175 => self.move_a_message(),
            175..179 => drop(self.rounds.pop()),
            179..185 => self.server.run_for(self.random.below(DAY_MS / 2)),
            185..190 => self.backups.push(self.server.data.clone()),
            190..194 => self.note_held_items(),
            194..197 => self.cheat(),
            _ => self.fail_server(),
        }
        for _ in 0..self.below(6) {
            self.rounds.retain_mut(|round| poll(round.as_mut()).is_none());
        }
    }

    fn games(&self) -> Vec<View> {
        let ids = self.server.data.rows.keys().filter_map(|key| key.strip_prefix("game/"));
        ids.flat_map(|id| PLAYERS.iter().filter_map(move |it| self.server.read().view(it, id).unwrap())).collect()
    }

    fn check_clock(&self, game: &CorrespondenceGame) {
        let Some(Turn { deed: Deed::End(Outcome::Time(_)), at: end, .. }) = game.ending() else { return };
        let start = game.turns[game.turns.len() - 2].at;
        let down_ms: Millis =
            self.downtimes.iter().map(|&(from, to)| to.min(end).saturating_sub(from.max(start))).sum();
        assert!(end - start - down_ms >= u64::from(game.terms.days_per_move.unwrap()) * DAY_MS, "downtime has counted");
    }

    fn check_games(&self, views: &[View]) {
        for View { game, own, .. } in views {
            let account = &game.seat(*own).account;
            assert_eq!(game.position().moves(), game.moves(), "a move is illegal");
            for (ply, point) in game.moves().into_iter().enumerate().filter(|&(ply, _)| Stone::after(ply) == *own) {
                assert!(self.asked_moves.contains(&(account.clone(), game.id.clone(), ply, point)), "a move is forged");
            }
            assert_eq!(
                BTreeSet::from_iter(game.chat.iter().map(|line| &line.text)).len(),
                game.chat.len(),
                "a line is repeated"
            );
            assert!(self.may_restore || game.overruled.is_empty(), "a turn is overruled without a restore");
            let has_record = self.server.data.records.iter().any(|it| it.0 == *account && it.1.starts_with(&game.id));
            assert!(has_record || game.ending().is_none() || game.moves().is_empty(), "a game has left no record");
            self.check_clock(game);
        }
        for account in PLAYERS {
            let changes =
                views.iter().filter(|it| it.game.seat(it.own).account == account).filter_map(|it| it.rating_change);
            assert_eq!(
                self.server.data.rating(account).unwrap(),
                1500 + changes.sum::<i32>(),
                "a game is not rated once"
            );
        }
    }

    fn check_nothing_is_lost(&self, views: &[View]) {
        let find = |id: &str| views.iter().map(|view| &view.game).find(|game| game.id == id);
        let notices: Vec<_> = self.devices.iter().map(|device| device.mailbox().notices).collect();
        for (_, item) in &self.held_items {
            let held = item.read::<View>(ItemKind::Game).unwrap().1.game;
            if notices.iter().flatten().any(|it| matches!(&it.setback, Setback::Lost(lost) if lost.id == item.id)) {
                continue;
            }
            let game = find(&held.id).expect("a game is lost");
            for (ply, turn) in held.turns.iter().enumerate().filter(|(_, turn)| matches!(turn.deed, Deed::Move(_))) {
                let is_listed = game.overruled.iter().any(|it| it.deed == turn.deed);
                assert!(
                    is_listed || game.turns.get(ply).is_some_and(|it| it.deed == turn.deed),
                    "an acknowledged move is lost"
                );
            }
            assert!(held.chat.iter().all(|line| game.chat.iter().any(|it| it.id == line.id)), "a chat line is lost");
        }
        for (number, act) in self.made_acts.iter().filter(|_| !self.may_restore) {
            let Some(Action::Play { game, step }) = act.action() else { continue };
            let Ok(Step::Move { ply, point, .. }) = serde_json::from_str(step.json()) else { continue };
            let is_played = find(&game).unwrap().moves().get(ply) == Some(&point);
            assert!(
                is_played || notices[*number].iter().any(|it| it.id == act.id),
                "a move is neither played nor refused"
            );
        }
    }

    /// Returns the numbers of moves and of overruled turns.
    fn run(mut self) -> [usize; 2] {
        for _ in 0..100 + self.below(400) {
            self.take_a_step();
        }
        self.rounds.clear();
        self.note_held_items();
        for device in self.devices.iter().cycle().take(3 * self.devices.len()) {
            device.sync(&mut self.server);
        }
        for device in &self.devices {
            let (mailbox, fresh) = (device.mailbox(), Device::synced(device.account, &mut self.server).mailbox());
            assert_eq!(
                (&mailbox.items, mailbox.unsent),
                (&fresh.items, Vec::new()),
                "a device differs from the server"
            );
        }
        let views = self.games();
        self.check_games(&views);
        self.check_nothing_is_lost(&views);
        [views.iter().map(|it| it.game.moves().len()).sum(), views.iter().map(|it| it.game.overruled.len()).sum()]
    }
}

#[test]
fn seeded_histories_keep_every_promise() {
    let histories = std::env::var("TESSERA_HISTORIES").map_or(200, |count| count.parse().unwrap());
    let mut totals = [0; 2];
    for seed in 0..histories {
        let counts =
            std::panic::catch_unwind(|| World::new(seed).run()).unwrap_or_else(|_| panic!("seed {seed} fails"));
        totals = [totals[0] + counts[0], totals[1] + counts[1]];
    }
    println!("{} moves, {} overruled turns", totals[0] / 2, totals[1] / 2);
    assert!(totals[0] > 5 * histories as usize && totals[1] > 0, "the histories reach too little: {totals:?}");
}
