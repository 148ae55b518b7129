//! The screen of a song: its card, the game, the pause and the result.

use dioxus::prelude::*;
use tessera_app::platform::page;
use tessera_app::platform::web_storage::WebStorage;
use tessera_piano::{Ending, Hands, campaign};

use super::board::{Figures, Keyboard, Scene};
use super::input::use_input;
use super::practice::{Plan, Way};
use super::result::{Finish, Outcome};
use super::rival::Rival;
use super::show::{Hud, PerformanceController, Phase, use_show};
use super::songcard::SongCard;
use super::tune::{self, Tune};
use super::{instrument, look, shelf, words};
use crate::games::piano::msg;
use crate::games::piano::routes::{Route, song_route};
use crate::kit::model::address::Segment;
use crate::kit::records::publishing;
use crate::kit::session::scope::Scoped;
use crate::kit::session::state::{LAST_SYNC, NETWORK_CHANGES};
use crate::kit::sound::{self, Sound};
use crate::kit::ui::{EmptyState, Glyph, IconButton, IconLink, Loading, go, use_title};

/// The song that starts as soon as its screen is there, the bar to start from, and whom to race.
static EAGER: Scoped<Option<(String, u32, Option<Rival>)>> = Scoped::new(|| None);

const LESSON_MEMO: &str = "explained.piano";

pub fn has_had_lesson() -> bool {
    WebStorage::Device.get(LESSON_MEMO).is_some()
}

/// Goes to a song and plays it.
pub fn start(id: &str, bar: u32) {
    instrument::wake();
    *EAGER.write() = Some((id.into(), bar, None));
    go(song_route(id));
}

pub fn race(id: &str, rival: Rival) {
    *EAGER.write() = Some((id.into(), 0, Some(rival)));
    go(song_route(id));
}

/// A song's screen once the song has been read, or else why it cannot be.
#[component]
pub fn WithTune(id: ReadSignal<String>, show: Callback<Tune, Element>) -> Element {
    let mut found = use_resource(move || (publishing::CHANGES(), async move { tune::find(&id()).await }).1);
    // A song that is missing may arrive with the network or with a round of sync.
    use_effect(move || {
        let (_, is_missing) = ((NETWORK_CHANGES(), LAST_SYNC()), matches!(*found.peek(), Some(Err(_))));
        is_missing.then(|| found.restart());
    });
    match found().filter(|found| found.as_ref().is_ok_and(|tune| tune.id == id()) || found.is_err()) {
        None => rsx! { Loading {} },
        Some(Ok(tune)) => rsx! { for key in [&tune.id] { Fragment { key: "{key}", {show(tune.clone())} } } },
        Some(Err(hint)) => rsx! {
            div { class: "piano",
                EmptyState { title: msg::piano_song_failed(), hint: hint.clone(),
                    div { class: "actions",
                        if hint != msg::piano_no_such_song() && tune::origin(&id()).is_none() { Link { class: "button primary", to: Route::PianoEdit { song: id().as_str().into() }, {msg::edit()} } }
                        Link { class: "button", to: Route::Piano, {msg::piano_songs()} }
                    }
                }
            }
        },
    }
}

#[component]
pub fn PianoSong(song: Segment) -> Element {
    shelf::use_shelf();
    rsx! { WithTune { id: song.0, show: |tune| rsx! { Stage { tune } } } }
}

#[component]
pub fn PianoShared(user: Segment, name: Segment) -> Element {
    rsx! { PianoSong { song: Segment::from(&*tune::shared_id(&user.0, &name.0)) } }
}

/// A song, and how it is being played.
#[derive(Clone, Copy, PartialEq)]
pub struct Session {
    pub tune: ReadSignal<Tune>,
    pub plan: Signal<Plan>,
    pub show: PerformanceController,
}

impl Session {
    pub fn is_lesson(self) -> bool {
        self.tune.peek().id == campaign::LESSON.id
    }

    /// The song as it is meant to be played, with these hands.
    pub fn plain(self, hands: Hands) -> Plan {
        Plan { way: if self.is_lesson() { Way::Wait } else { Way::InTime }, ..Plan::new(hands) }
    }

    pub fn arrange(mut self, plan: Plan) {
        let tune = self.tune.peek().clone();
        self.show.load(plan.performance(&tune.score), tune.world());
        self.show.use_level_keys();
        self.show.back_with(tune.links.recording);
        self.plan.set(plan);
    }

    pub fn begin(self, plan: Plan) {
        self.arrange(plan);
        self.show.play(1000 * look::DELAY.get());
    }

    pub fn exit(self) -> Route {
        match &*self.tune.read().id {
            tune::DRAFT => Route::PianoEditor,
            id if tune::origin(id).is_some() => Route::PianoGallery,
            _ => Route::Piano,
        }
    }
}

#[component]
fn Stage(tune: ReadSignal<Tune>) -> Element {
    use_title(&tune.read().title());
    let plan = use_signal(|| Plan::new(tune.peek().score.ways()[0]));
    let (mut finish, mut last_lap) = (use_signal(|| None::<Finish>), use_signal(|| None));
    let show = use_show(move |show, is_cut_short| {
        let (session, plan) = (Session { tune, plan, show }, plan.peek().clone());
        let Some(ended) = show.with(|performance| Finish::new(&tune.peek(), &plan, performance)) else { return };
        if plan.is_loop && (ended.ending == Ending::Cleared || plan.setup.no_fail || plan.way != Way::InTime) {
            last_lap.set((plan.way != Way::Listen).then(|| (plan.clone(), ended.summary.accuracy)));
            session.arrange(plan);
            if is_cut_short { show.hold() } else { show.play(0) }
        } else if plan.way == Way::Listen {
            session.arrange(session.plain(plan.setup.hands));
        } else {
            sound::play(if ended.ending == Ending::Cleared { Sound::Win } else { Sound::Lose });
            session.is_lesson().then(|| WebStorage::Device.set(LESSON_MEMO, Some("1")));
            finish.set(Some(ended));
        }
    });
    let session = Session { tune, plan, show };
    use_effect(move || {
        let (id, bars, mut plan) =
            tune.with(|tune| (tune.id.clone(), tune.score.bars(), session.plain(tune.score.ways()[0])));
        let eager = EAGER.write().take().filter(|eager| eager.0 == id);
        plan.setup.bars = eager.as_ref().map(|eager| eager.1.min(bars - 1)..bars).filter(|bars| bars.start > 0);
        if let Some(rival) = eager.as_ref().and_then(|eager| eager.2.clone()) {
            plan = Plan { rival: Some(rival.clone()), ..Plan::new(rival.hands) };
        }
        session.arrange(plan);
        eager.inspect(|_| show.play(1000 * look::DELAY.get()));
    });
    let phase = use_memo(move || show.hud.read().phase);
    let onstroke = use_callback(move |stroke| _ = show.stroke(stroke));
    let onkey = use_callback(move |event: web_sys::KeyboardEvent| match show.phase() {
        _ if event.code() != "Escape" || event.repeat() || page::has_open_dialog() => {}
        Phase::Paused => show.play(0),
        Phase::Over => session.arrange(session.plain(plan.cloned().setup.hands)),
        _ => show.pause(),
    });
    use_input(onstroke, onkey, use_callback(move |()| show.pause()));
    rsx! {
        div { class: "piano piano-stage",
            div { class: "piano-head",
                IconLink { glyph: Glyph::BACK, label: msg::piano_back(), to: session.exit() }
                div { class: "piano-title",
                    h1 { bdi { {tune.read().title()} } }
                    small { {plan.read().remarks()} if let Some((_, lap)) = last_lap().filter(|lap| lap.0 == plan()) { " · " {msg::piano_last_lap(&words::percent(lap))} } }
                }
                Figures { show }
                IconButton { glyph: Glyph::PAUSE, label: msg::pause(), disabled: phase() != Phase::Playing, onclick: move |()| show.pause() }
            }
            div { class: "piano-view",
                Scene { show }
                Course { session }
            }
            Keyboard { show, onstroke }
            match (phase(), finish()) {
                (Phase::Playing, _) => rsx! {},
                (Phase::Over, Some(finish)) => rsx! { Outcome { session, finish } },
                (phase, _) => rsx! { SongCard { session, is_paused: phase == Phase::Paused } },
            }
        }
    }
}

/// How far the song has come, and what the lesson has to say there.
#[component]
fn Course(session: Session) -> Element {
    let hud = use_memo(move || Hud { health: 0, accuracy: 0, combo: 0, ..session.show.hud.cloned() })();
    let place = session
        .show
        .with(|it| (it.level.chart.span.clone(), it.level.score.timeline.bar_at(it.level.tick(hud.now + 900))));
    let (span, bar) = place.unwrap_or((0..1, 0));
    let step = campaign::LESSON_BARS.partition_point(|&first| first <= bar);
    let tips = [
        msg::piano_tip_notes,
        msg::piano_tip_holds,
        msg::piano_tip_attack,
        msg::piano_tip_slide,
        msg::piano_tip_shield,
        msg::piano_tip_boss,
    ];
    rsx! {
        progress { class: "piano-course", "data-testid": "piano-course", "data-waiting": "{hud.is_waiting}", aria_label: msg::piano_position(), max: "{(span.end - span.start).max(1)}", value: "{(hud.now - span.start).max(0)}" }
        if session.is_lesson() && hud.phase == Phase::Playing {
            // A fight has the sky.
            p { class: "piano-tip", class: if step + 1 == tips.len() { "low" }, role: "status", {tips[step]()} }
        }
    }
}
