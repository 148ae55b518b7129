//! Sending a result of a solo game as a challenge, and answering one.

use dioxus::prelude::*;
use tessera_core::record::{Body, Fingerprint, Key};
use tessera_core::together::{Action, Challenge, ItemKind, MAX_RUN_BYTES};
use tessera_engine::KINDS;

use super::Races;
use super::mailbox::{act, act_then, own_account, use_mailbox};
use crate::kit::model::mailbox::{challenges, friend_names};
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::session::state;
use crate::kit::text::msg;
use crate::kit::ui::{Dialog, Glyph, Icon, IconButton, toast};

/// The player has started a race from this challenge, and so has agreed to send what comes of it.
static RACING: Scoped<Option<Challenge>> = Scoped::new(|| None);
/// This result has been sent as an answer to the player with this name.
static ANSWERED: Scoped<Option<(Fingerprint, String)>> = Scoped::new(|| None);

pub async fn run_of(challenge_id: &str) -> Result<Body, String> {
    let item = state::reader().mail_item(&ItemKind::Run.item_id(challenge_id)).await.ok().flatten();
    item.map(|item| item.body).ok_or_else(|| msg::race_run_missing().into())
}

pub fn race(challenge: Challenge, races: &'static Races) {
    (races.prepare)();
    Scope::Records.spawn(async move {
        match run_of(&challenge.id).await.and_then(|run| (races.start)(&challenge, &run)) {
            Ok(()) => *RACING.write() = Some(challenge),
            Err(problem) => toast::failure(problem).show(),
        }
    });
}

/// A game calls this when the player starts something else on what may be the same course.
pub fn stop_racing() {
    *RACING.write() = None;
}

/// Returns the course of a result that can be sent.
fn course_of(kind: &str, result: &Body) -> Option<String> {
    (KINDS.get(kind)?.contest)(result).filter(|_| result.json().len() <= MAX_RUN_BYTES).map(|contest| contest.course)
}

fn is_on_course(challenge: &Challenge, kind: &str, course: &str) -> bool {
    challenge.game == kind && challenge.run().is_some_and(|run| run.contest.course == course)
}

fn answer(challenge: &Challenge, result: &Body) {
    let action = Action::Answer { challenge: challenge.id.clone(), kind: challenge.game.clone(), run: result.clone() };
    *ANSWERED.write() = Some((result.fingerprint(), challenge.from.username.clone()));
    act(&action, Some(ItemKind::Challenge.item_id(&challenge.id)));
}

/// A game calls this with every result. One from a race that began at a challenge is sent as its answer.
pub fn note_result(kind: &str, result: &Body) {
    let Some(challenge) = RACING.peek().clone() else { return };
    if course_of(kind, result).is_some_and(|course| is_on_course(&challenge, kind, &course)) {
        answer(&challenge, result);
    }
}

/// Offers what can be done with one of the player's results: to answer a challenge on its course, or else to challenge a
/// friend. It shows nothing to a player without friends or challenges. As an icon, it only challenges.
#[component]
pub fn ChallengeButton(record: ReadSignal<Key>, hint: &'static str, #[props(default)] is_icon: bool) -> Element {
    let mailbox = use_mailbox();
    let mut is_choosing = use_signal(|| false);
    let result = use_resource(move || async move {
        state::rerun_when_records_change();
        state::username()?;
        let (key, reader) = (record(), state::reader());
        let body = reader.get(&key).await.ok()?.content?.body;
        Some((course_of(&key.kind, &body)?, body))
    });
    let (Some(mailbox), Some((course, body))) = (mailbox(), result().flatten()) else { return rsx! {} };
    let kind = record().kind;
    if let Some((_, name)) = ANSWERED().filter(|(answer, _)| !is_icon && *answer == body.fingerprint()) {
        return rsx! { p { class: "muted small race-answer", role: "status", {msg::race_answer_goes_to(&name)} } };
    }
    let mut received = challenges(&mailbox, &own_account()).into_iter().filter(|it| !is_icon && it.awaits_player());
    if let Some(open) = received.find(|it| is_on_course(&it.challenge, &kind, &course)) {
        let label = msg::race_send_answer(open.other_name());
        return rsx! { button { class: "button race-button", onclick: move |_| answer(&open.challenge, &body), "{label}" } };
    }
    let friends = friend_names(&mailbox);
    let send = move |username: String| {
        let said = msg::challenge_on_its_way(&username);
        let action = Action::SoloChallenge { username, kind: kind.clone(), run: body.clone() };
        is_choosing.set(false);
        act_then(&action, None, || toast::notice(said).show());
    };
    rsx! {
        if !friends.is_empty() && is_icon {
            IconButton { glyph: Glyph::FRIENDS, label: msg::race_challenge_friend(), onclick: move |()| is_choosing.set(true) }
        } else if !friends.is_empty() {
            button { class: "button race-button", onclick: move |_| is_choosing.set(true),
                Icon { glyph: Glyph::FRIENDS }
                {msg::race_challenge_friend()}
            }
        }
        if is_choosing() {
            FriendChoice { friends, hint, onchoose: send, onclose: move |()| is_choosing.set(false) }
        }
    }
}

#[component]
fn FriendChoice(
    friends: Vec<String>,
    hint: &'static str,
    onchoose: EventHandler<String>,
    onclose: EventHandler<()>,
) -> Element {
    rsx! {
        Dialog { title: msg::race_challenge_friend(), onclose,
            p { class: "muted", "{hint}" }
            div { class: "actions stacked",
                for friend in friends {
                    button { class: "button", onclick: move |_| onchoose(friend.clone()), bdi { "{friend}" } }
                }
            }
        }
    }
}
