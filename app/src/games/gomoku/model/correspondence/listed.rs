//! A game as it will stand once the player's unsent steps have been delivered.

use serde::{Deserialize, Serialize};
use tessera_core::sync::client::Mailbox;
use tessera_core::together::{Act, Action, Challenge, ChallengeState, Item, ItemKind};
use tessera_core::{DAY_MS, Millis};
use tessera_gomoku::Point;
use tessera_gomoku::correspondence::{Plan, Step, View, rematch_id};

use crate::kit::model::mailbox::unsent_actions;

/// An undelivered move is in danger in this last share of its time, in percent, and always in its last twelve hours.
const DANGER_PERCENT: u64 = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct ListedGame {
    /// This includes the unsent steps, but its deadline is the server's.
    pub view: View,
    /// The server has this many turns and this many lines of the chat.
    delivered_turns: usize,
    pub delivered_lines: usize,
    /// Whether the server is waiting for the player.
    is_awaited: bool,
    pub has_unsent_plan: bool,
    pub has_unsent_offer: bool,
    pub rematch: Rematch,
    pub note: GameNote,
}

/// What only this device knows of a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GameNote {
    /// The chat had this many lines when it was last open.
    pub read_lines: usize,
    /// These are the game's moves, followed by the stones on the scratch board.
    pub studied: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rematch {
    Possible,
    Asked,
    Offered,
    Started,
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    OwnTurn,
    /// The player has moved, or has ended the game, and the server does not know that yet.
    Made {
        is_endangered: bool,
    },
    Delivered,
    Over,
}

/// Returns the game's id and the step, if the act is one.
pub fn step_in(act: &Act) -> Option<(String, Step)> {
    let Action::Play { game, step } = act.action()? else { return None };
    Some((game, serde_json::from_str(step.json()).ok()?))
}

fn rematch_of(mailbox: &Mailbox, view: &View) -> Rematch {
    let (id, own) = (rematch_id(&view.game.id), &view.game.seat(view.own).account);
    let find = |kind: ItemKind| mailbox.items.iter().find(|item| item.id.strip_prefix(kind.prefix()) == Some(&id));
    let is_asked = || unsent_actions(mailbox).any(|it| matches!(it, Action::Rematch { game } if game == view.game.id));
    match find(ItemKind::Challenge).and_then(|item| item.read::<Challenge>(ItemKind::Challenge)) {
        _ if find(ItemKind::Game).is_some() => Rematch::Started,
        Some((_, challenge)) if challenge.state != ChallengeState::Open => Rematch::Closed,
        _ if is_asked() => Rematch::Asked,
        Some((_, challenge)) if challenge.from.account == *own => Rematch::Asked,
        Some(_) => Rematch::Offered,
        None if view.game.seat(!view.own).username.is_empty() => Rematch::Closed,
        None => Rematch::Possible,
    }
}

impl ListedGame {
    pub fn new(mailbox: &Mailbox, item: &Item, now: Millis) -> Option<Self> {
        let (id, view): (_, View) = item.read(ItemKind::Game)?;
        let mut listed = Self {
            delivered_turns: view.game.turns.len(),
            delivered_lines: view.game.chat.len(),
            is_awaited: view.game.mover() == Some(view.own),
            has_unsent_plan: false,
            has_unsent_offer: false,
            note: mailbox.notes.get(&item.id).and_then(|it| serde_json::from_str(it.json()).ok()).unwrap_or_default(),
            rematch: rematch_of(mailbox, &view),
            view,
        };
        for act in &mailbox.unsent {
            match step_in(act).filter(|(game, _)| game == id) {
                Some((_, Step::Plan(plan))) => (listed.view.plan, listed.has_unsent_plan) = (plan, true),
                // The server will refuse the same steps, and the player is told then.
                Some((_, step)) => {
                    let is_taken = listed.view.game.apply(listed.view.own, &step, &act.id, now).is_ok();
                    listed.has_unsent_offer |= is_taken && matches!(step, Step::OfferDraw { .. });
                }
                None => {}
            }
        }
        Some(listed)
    }

    pub fn find(mailbox: &Mailbox, id: &str, now: Millis) -> Option<Self> {
        Self::new(mailbox, mailbox.items.iter().find(|item| item.id == ItemKind::Game.item_id(id))?, now)
    }

    pub fn standing(&self, now: Millis) -> Standing {
        let View { game, own, deadline, .. } = &self.view;
        if game.turns.len() > self.delivered_turns {
            let allowed_ms = u64::from(game.terms.days_per_move.unwrap_or(0)) * DAY_MS;
            let danger_ms = (allowed_ms * DANGER_PERCENT / 100).max(DAY_MS / 2);
            return Standing::Made {
                is_endangered: self.is_awaited && deadline.is_some_and(|it| it <= now + danger_ms),
            };
        }
        match game.mover() {
            None => Standing::Over,
            Some(mover) if mover == *own => Standing::OwnTurn,
            Some(_) => Standing::Delivered,
        }
    }

    /// Counts the opponent's lines after the first `read_lines`.
    pub fn unread_lines(&self, read_lines: usize) -> usize {
        self.view.game.chat.iter().skip(read_lines).filter(|line| line.by != self.view.own).count()
    }

    /// Returns the conditional moves that can still come about. There are none on the player's own turn.
    pub fn plan(&self) -> Plan {
        let is_opponents_turn = self.view.game.mover() == Some(!self.view.own);
        if is_opponents_turn { self.view.plan.advanced_to(&self.view.game.moves()) } else { Plan::default() }
    }
}
