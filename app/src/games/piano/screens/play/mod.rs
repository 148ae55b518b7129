//! The screen of a song: its card, the game, the pause and the result.

mod practice;
mod result;
mod sharing;
mod song_card;

use dioxus::prelude::*;
use tessera_app::platform::{page, random_id};

use super::audio::instrument;
use super::controls::WithSong;
use super::preferences::START_DELAY;
use super::records::results::{self, RESULTS, use_results};
use super::records::songs;
use super::stage::input::use_input;
use super::stage::{Figures, Keyboard, PlaybackController, Scene, use_playback};
use super::{device, wording};
use crate::games::piano::model::play::{Effect, EndedRun, Event, Launch, PlaySession, lesson_step};
use crate::games::piano::model::playback;
use crate::games::piano::model::race::Ghost;
use crate::games::piano::model::song::LoadedSong;
use crate::games::piano::msg;
use crate::games::piano::routes::{back_from_song, song_route};
use crate::kit::model::address::Segment;
use crate::kit::model::phase::Phase;
use crate::kit::session::scope::Scoped;
use crate::kit::sound::{self, Sound};
use crate::kit::ui::{
    Glyph, IconButton, IconLink, ModelHandle, go, toast, use_model, use_pause_behind_dialogs, use_title,
};
use result::ResultCard;
use song_card::{PauseCard, SongCard};

type Session = ModelHandle<PlaySession>;

/// The next song screen that opens takes this.
static LAUNCH: Scoped<Option<Launch>> = Scoped::new(|| None);

fn launch(launch: Launch) {
    let route = song_route(&launch.song_id);
    *LAUNCH.write() = Some(launch);
    go(route);
}

/// Goes to a song's screen, and starts playing at a bar.
pub fn start(song_id: &str, first_bar: u32) {
    instrument::wake();
    launch(Launch { song_id: song_id.into(), first_bar, ghost: None });
}

pub fn race(song_id: &str, ghost: Ghost) {
    launch(Launch { song_id: song_id.into(), first_bar: 0, ghost: Some(ghost) });
}

#[component]
pub fn PianoSong(song: Segment) -> Element {
    use_results();
    rsx! { WithSong { id: song.0, show: |song| rsx! { PlayScreen { song } } } }
}

#[component]
pub fn PianoShared(user: Segment, name: Segment) -> Element {
    rsx! { PianoSong { song: Segment::from(&*songs::published_id(&user.0, &name.0)) } }
}

fn use_session(song: ReadSignal<LoadedSong>) -> (Session, PlaybackController) {
    // The session and the playback call each other, so the one that is made first finds the other here.
    let mut playback_slot = use_hook(CopyValue::<Option<PlaybackController>>::default);
    // The effect below can start the song, and must not subscribe to the preferences: any change would then reset it.
    let start_delay = use_memo(|| 1000 * START_DELAY.get());
    let perform = move |effect, session: Session| {
        let Some(playback) = playback_slot.cloned() else { return };
        match effect {
            Effect::Playback(event) => playback.send(event),
            Effect::UseRecording(backing) => playback.set_recording(backing),
            Effect::Start => playback.send(playback::Event::Play { delay: *start_delay.peek() }),
            Effect::StoreResult { name, body, accuracy } => {
                results::store(&session.peek().song, name, body, accuracy);
            }
            Effect::SayNoNotes => toast::failure(msg::piano_no_notes()).show(),
            Effect::PlayJingle { is_failure } => sound::play(if is_failure { Sound::Lose } else { Sound::Win }),
            Effect::RememberLesson => device::remember_lesson(),
        }
    };
    let session = use_model(|| PlaySession::new(song.peek().clone()), perform);
    let playback = use_playback(move |playback, is_interrupted| {
        let Some(performance) = playback.model.read().performance() else { return };
        let stored = RESULTS.peek().clone();
        let run = EndedRun { performance, is_interrupted, random_name: random_id(), stored };
        session.send(Event::Ended(run));
    });
    playback_slot.set(Some(playback));
    use_effect(move || {
        let launch = LAUNCH.write().take();
        session.send(Event::SongLoaded(song(), launch));
    });
    (session, playback)
}

#[component]
fn PlayScreen(song: ReadSignal<LoadedSong>) -> Element {
    let title = wording::song_title(&song.read());
    use_title(msg::piano());
    let (session, playback) = use_session(song);
    let onstroke = use_callback(move |stroke| {
        playback.stroke(stroke);
    });
    let onkey = use_callback(move |event: web_sys::KeyboardEvent| {
        if event.code() == "Escape" && !event.repeat() && !page::has_open_dialog() {
            match playback.phase.cloned() {
                Phase::Paused => playback.play(),
                Phase::Over => session.send(Event::Stop),
                Phase::Ready | Phase::Playing => playback.pause(),
            }
        }
    });
    use_input(playback, onstroke, onkey);
    use_pause_behind_dialogs(move || playback.phase.cloned() == Phase::Playing, move || playback.pause());
    let (state, phase) = (session.read(), playback.phase.cloned());
    let last_lap = state.last_lap_accuracy().map(|accuracy| msg::piano_last_lap(&wording::percent(accuracy)));
    rsx! {
        div { class: "piano piano-stage",
            div { class: "piano-head",
                IconLink { glyph: Glyph::BACK, label: msg::piano_back(), to: back_from_song(&state.song.id) }
                div { class: "piano-title",
                    h1 { bdi { "{title}" } }
                    small { {wording::plan(&state.plan)} if let Some(lap) = last_lap { " · {lap}" } }
                }
                Figures { playback }
                IconButton {
                    glyph: Glyph::PAUSE,
                    label: msg::pause(),
                    disabled: phase != Phase::Playing,
                    onclick: move |()| playback.pause(),
                }
            }
            div { class: "piano-view",
                Scene { playback }
                Progress { playback, has_tips: state.song.is_lesson() && phase == Phase::Playing }
            }
            Keyboard { playback, onstroke }
            match (phase, state.outcome.clone()) {
                (Phase::Playing, _) => rsx! {},
                (Phase::Paused, _) => rsx! { PauseCard { session, onresume: move |()| playback.play() } },
                (Phase::Over, Some(outcome)) => rsx! { ResultCard { session, outcome } },
                (Phase::Ready | Phase::Over, _) => rsx! { SongCard { session } },
            }
        }
    }
}

/// Shows how far the song has come, and what the lesson has to say there.
#[component]
fn Progress(playback: PlaybackController, has_tips: bool) -> Element {
    let progress = use_memo(move || playback.hud.with(|hud| (hud.position, hud.is_waiting)));
    let (position, is_waiting) = progress();
    let end = playback.duration();
    let start_and_step =
        playback.model.read().with_performance(|it| (it.level.chart.span.start, lesson_step(&it.level, position)));
    let (start, step) = start_and_step.unwrap_or_default();
    let tips = [
        msg::piano_tip_notes,
        msg::piano_tip_holds,
        msg::piano_tip_attack,
        msg::piano_tip_slide,
        msg::piano_tip_shield,
        msg::piano_tip_boss,
    ];
    // A boss fight is drawn in the sky, so its tip goes lower.
    let is_boss_tip = step + 1 == tips.len();
    rsx! {
        progress {
            class: "piano-course",
            "data-testid": "piano-course",
            "data-waiting": "{is_waiting}",
            aria_label: msg::piano_position(),
            max: "{(end - start).max(1)}",
            value: "{(position - start).max(0)}",
        }
        if has_tips {
            p { class: "piano-tip", class: if is_boss_tip { "low" }, role: "status", {tips[step]()} }
        }
    }
}
