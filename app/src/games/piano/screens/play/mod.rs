//! The screen of a song: its card, the game, the pause and the result.

mod overlay;
mod practice;
mod result;
mod sharing;
mod song_card;
mod steps;

use dioxus::prelude::*;
use tessera_app::platform::{page, random_id};

use super::audio::instrument;
use super::controls::WithSong;
use super::preferences::{LESSON, START_DELAY};
use super::records::results::{self, RESULTS, use_results};
use super::records::songs;
use super::stage::input::use_input;
use super::stage::{Figures, Keyboard, PlaybackController, Scene, use_playback};
use super::{progress, wording};
use crate::games::piano::model::play::{Effect, EndedRun, Event, Launch, PlaySession};
use crate::games::piano::model::playback;
use crate::games::piano::model::race::Ghost;
use crate::games::piano::model::song::LoadedSong;
use crate::games::piano::msg;
use crate::games::piano::routes::{back_from_song, song_route};
use crate::kit::model::address::Segment;
use crate::kit::model::phase::Phase;
use crate::kit::session::scope::Scoped;
use crate::kit::sound::{self, Sound};
use crate::kit::together::solo;
use crate::kit::ui::{
    Glyph, IconButton, IconLink, ModelHandle, go, toast, use_model, use_pause_behind_dialogs, use_title,
};
use overlay::Overlay;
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
            Effect::RememberLesson => LESSON.switch(true),
            Effect::RememberStep(step) => progress::remember_step(step),
        }
    };
    let due_step = use_memo(progress::due_step);
    let session = use_model(|| PlaySession::new(song.peek().clone(), *due_step.peek()), perform);
    use_effect(move || session.send(Event::StepDue(due_step())));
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
    // A later visit to the song is no longer the race that a challenge began.
    use_drop(solo::stop_racing);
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
    rsx! {
        div { class: "piano piano-stage", "data-playing": (phase == Phase::Playing).then_some(""),
            div { class: "piano-head",
                IconLink { glyph: Glyph::BACK, label: msg::piano_back(), to: back_from_song(&state.song.id) }
                div { class: "piano-status",
                    div { class: "piano-title",
                        h1 { bdi { "{title}" } }
                        small { {wording::plan(&state.plan)} }
                    }
                    Figures { playback }
                }
                IconButton {
                    glyph: Glyph::PAUSE,
                    label: msg::pause(),
                    disabled: phase != Phase::Playing,
                    onclick: move |()| playback.pause(),
                }
            }
            div { class: "piano-view",
                Scene { playback }
                Overlay { session, playback }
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
