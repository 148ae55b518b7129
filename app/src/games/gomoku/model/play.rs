//! The play screen: whose turn it is, the engine's moves, hints and dialogs.

use tessera_gomoku::opening::{Choice, Step};
use tessera_gomoku::record::{Player, StoredGame};
use tessera_gomoku::{Game, Level, Outcome, Point, Refusal, Stone};

use super::current_game::{self, CurrentGame};
use super::job_slot::{JobId, JobSlot};
use crate::kit::model::Model;

/// When a move comes from another tab or device, the engine there is about to answer it. Two answers might differ, so
/// the engine here steps in only after this time.
const WAIT_FOR_OTHER_ENGINE_MS: u32 = 3 * Level::MAX_THINKING_MS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayDialog {
    NewGame,
    Options,
    Resign,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Over(Outcome),
    OwnTurn,
    EngineThinking,
    EngineFailed,
    /// Two people are playing, and the one with this colour acts next.
    TurnOf(Stone),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remark {
    Refused(Refusal),
    Hint(Step),
    HintFailed,
}

/// This state is forgotten whenever the position changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Turn {
    pub engines_best_so_far: Option<Step>,
    has_engine_decided: bool,
    pub has_engine_failed: bool,
    pub is_seeking_hint: bool,
    pub hint: Option<Step>,
    pub remark: Option<Remark>,
}

pub enum Event {
    ScreenOpened,
    ScreenClosed,
    Game(Box<current_game::Event>),
    PointChosen(Point),
    ChoiceMade(Choice),
    EngineSuggested(JobId, Step),
    /// The engine has finished thinking. Its move may wait a moment longer, so that the player can follow it.
    EngineDecided(JobId),
    /// The engine's move is due, or its worker has failed.
    EngineStopped(JobId),
    MoveNow,
    RetryEngine,
    HintWanted,
    HintFound(JobId, Option<Step>),
    ShowDialog(Option<PlayDialog>),
}

impl From<current_game::Event> for Event {
    fn from(event: current_game::Event) -> Self {
        Self::Game(Box::new(event))
    }
}

#[derive(PartialEq)]
pub enum Effect {
    Game(current_game::Effect),
    Think { job: JobId, game: Game, level: Level, delay_ms: u32 },
    FindHint { job: JobId, game: Game },
    StopEngine,
}

#[derive(Default)]
pub struct Play {
    pub current: CurrentGame,
    pub turn: Turn,
    pub dialog: Option<PlayDialog>,
    engine_job: JobSlot,
    is_screen_open: bool,
}

impl Model for Play {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        let before = self.position();
        let mut effects = self.handle(event);
        if self.position() != before {
            effects.extend(self.begin_turn());
        }
        effects
    }
}

fn wrap(effects: Vec<current_game::Effect>) -> Vec<Effect> {
    effects.into_iter().map(Effect::Game).collect()
}

impl Play {
    pub fn awaits_person(&self) -> bool {
        self.player_to_move() == Some(&Player::Person)
    }

    pub fn status(&self) -> Option<Status> {
        let sheet = self.current.sheet()?;
        Some(match (sheet.game.outcome(), sheet.own()) {
            (Some(outcome), _) => Status::Over(outcome),
            _ if self.turn.has_engine_failed => Status::EngineFailed,
            (None, Some(own)) if own == sheet.game.actor() => Status::OwnTurn,
            (None, Some(_)) => Status::EngineThinking,
            (None, None) => Status::TurnOf(sheet.game.actor()),
        })
    }

    fn player_to_move(&self) -> Option<&Player> {
        let sheet = self.current.sheet().filter(|sheet| sheet.game.outcome().is_none())?;
        Some(sheet.player(sheet.game.actor()))
    }

    fn position(&self) -> Option<(Game, Option<Player>)> {
        self.current.sheet().map(|sheet| (sheet.game.clone(), self.player_to_move().cloned()))
    }

    fn handle(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::ScreenOpened => {
                self.is_screen_open = true;
                return self.begin_turn();
            }
            Event::ScreenClosed => {
                self.is_screen_open = false;
                self.dialog = None;
                return self.begin_turn();
            }
            Event::Game(event) => return wrap(self.current.update(*event)),
            Event::PointChosen(point) => return self.play_for_person(point.into()),
            Event::ChoiceMade(choice) => return self.play_for_person(choice.into()),
            Event::EngineSuggested(job, step) if self.engine_job.holds(job) => {
                self.turn.engines_best_so_far = Some(step);
            }
            Event::EngineDecided(job) if self.engine_job.holds(job) => self.turn.has_engine_decided = true,
            Event::EngineStopped(job) if self.engine_job.holds(job) => {
                self.engine_job.stop();
                match self.play_engines_best() {
                    Some(effects) => return effects,
                    None => self.turn.has_engine_failed = true,
                }
            }
            Event::MoveNow => return self.hurry_engine(),
            Event::RetryEngine if self.turn.has_engine_failed => return self.begin_turn(),
            Event::HintWanted if self.awaits_person() && !self.turn.is_seeking_hint => return self.seek_hint(),
            Event::HintFound(job, hint) if self.engine_job.holds(job) => return self.show_hint(hint),
            Event::ShowDialog(dialog) => self.dialog = dialog,
            // These are late answers, and requests that do not fit the position.
            Event::EngineSuggested(..)
            | Event::EngineDecided(_)
            | Event::EngineStopped(_)
            | Event::RetryEngine
            | Event::HintWanted
            | Event::HintFound(..) => {}
        }
        Vec::new()
    }

    /// Gives up whatever the engine was doing, and has it think if the move is its own and the screen is open.
    fn begin_turn(&mut self) -> Vec<Effect> {
        self.turn = Turn::default();
        if self.player_to_move().is_none() {
            self.dialog.take_if(|dialog| *dialog == PlayDialog::Resign);
        }
        let mut effects = Vec::new();
        if self.engine_job.stop() {
            effects.push(Effect::StopEngine);
        }
        if self.is_screen_open
            && let Some(&Player::Engine(level)) = self.player_to_move()
            && let Some(open) = self.current.open()
        {
            let delay_ms = if open.was_changed_elsewhere { WAIT_FOR_OTHER_ENGINE_MS } else { 0 };
            effects.push(Effect::Think {
                job: self.engine_job.start(),
                game: open.sheet.game.clone(),
                level,
                delay_ms,
            });
        }
        effects
    }

    fn play_for_person(&mut self, step: Step) -> Vec<Effect> {
        self.current.play(&Player::Person, step).map(wrap).unwrap_or_else(|refusal| {
            self.turn.remark = Some(Remark::Refused(refusal));
            Vec::new()
        })
    }

    fn play_engines_best(&mut self) -> Option<Vec<Effect>> {
        let step = self.turn.engines_best_so_far.take()?;
        let engine = self.player_to_move()?.clone();
        self.current.play(&engine, step).ok().map(wrap)
    }

    /// An engine whose thinking is cut short plays below its level, so that counts as help.
    fn hurry_engine(&mut self) -> Vec<Effect> {
        let is_cut_short = self.turn.engines_best_so_far.is_some() && !self.turn.has_engine_decided;
        let mut effects = if is_cut_short { wrap(self.current.note_help()) } else { Vec::new() };
        effects.extend(self.play_engines_best().unwrap_or_default());
        effects
    }

    fn seek_hint(&mut self) -> Vec<Effect> {
        let Some(StoredGame { game, .. }) = self.current.sheet() else { return Vec::new() };
        self.turn.is_seeking_hint = true;
        vec![Effect::FindHint { job: self.engine_job.start(), game: game.clone() }]
    }

    fn show_hint(&mut self, hint: Option<Step>) -> Vec<Effect> {
        self.engine_job.stop();
        self.turn.is_seeking_hint = false;
        self.turn.remark = Some(hint.map_or(Remark::HintFailed, Remark::Hint));
        if hint.is_none() {
            return Vec::new();
        }
        self.turn.hint = hint;
        wrap(self.current.note_help())
    }
}

#[cfg(test)]
mod tests {
    use tessera_gomoku::format::moves;
    use tessera_gomoku::opening::OpeningRule;
    use tessera_gomoku::{Foul, Rule, Size};

    use super::super::testing::*;
    use super::*;

    fn open_screen(sheet: StoredGame) -> Play {
        let mut play = Play::default();
        play.update(Event::ScreenOpened);
        play.update(current_game::Event::Continue(saved(sheet, 1)).into());
        play
    }

    /// Returns the job that the effects start, and its delay.
    fn started_job(effects: Vec<Effect>) -> Option<(JobId, u32)> {
        effects.into_iter().find_map(|effect| match effect {
            Effect::Think { job, delay_ms, .. } => Some((job, delay_ms)),
            Effect::FindHint { job, .. } => Some((job, 0)),
            _ => None,
        })
    }

    /// Opens a game against the engine, and plays h8.
    fn engine_thinking() -> (Play, JobId) {
        let mut play = open_screen(sheet("", black_against(8)));
        let (job, delay_ms) = started_job(play.update(Event::PointChosen(point("h8")))).unwrap();
        assert_eq!((delay_ms, play.status()), (0, Some(Status::EngineThinking)));
        (play, job)
    }

    fn moves_of(play: &Play) -> String {
        moves::write(play.current.sheet().unwrap().game.moves())
    }

    fn undo() -> Event {
        current_game::Event::Undo { new_id: "unused".into() }.into()
    }

    #[test]
    fn the_engine_plays_its_last_suggestion() {
        let (mut play, job) = engine_thinking();
        play.update(Event::EngineSuggested(job, point("a1").into()));
        play.update(Event::EngineSuggested(job, point("i9").into()));
        assert_eq!(moves_of(&play), "h8");
        play.update(Event::EngineStopped(job));
        assert_eq!((moves_of(&play).as_str(), play.status()), ("h8i9", Some(Status::OwnTurn)));
    }

    #[test]
    fn the_person_can_neither_move_nor_get_a_hint_while_the_engine_thinks() {
        let (mut play, _) = engine_thinking();
        assert!(play.update(Event::PointChosen(point("h12"))).is_empty());
        assert!(play.update(Event::HintWanted).is_empty());
        assert_eq!(play.turn.remark, Some(Remark::Refused(Refusal::OutOfTurn)));
    }

    #[test]
    fn move_now_plays_the_best_so_far_once_and_stops_the_engine() {
        let (mut play, job) = engine_thinking();
        assert!(play.update(Event::MoveNow).is_empty());
        play.update(Event::EngineSuggested(job, point("i9").into()));
        assert!(play.update(Event::MoveNow).contains(&Effect::StopEngine));
        for late in [Event::EngineSuggested(job, point("a1").into()), Event::MoveNow, Event::EngineStopped(job)] {
            assert!(play.update(late).is_empty());
        }
        assert_eq!((moves_of(&play).as_str(), play.turn), ("h8i9", Turn::default()));
    }

    #[test]
    fn move_now_counts_as_help_only_if_the_engine_was_still_thinking() {
        for has_decided in [false, true] {
            let (mut play, job) = engine_thinking();
            play.update(Event::EngineSuggested(job, point("i9").into()));
            if has_decided {
                play.update(Event::EngineDecided(job));
            }
            play.update(Event::MoveNow);
            assert_eq!((moves_of(&play).as_str(), play.current.sheet().unwrap().helped), ("h8i9", !has_decided));
        }
    }

    #[test]
    fn undo_stops_the_engine_whose_late_answer_is_not_taken_for_the_next_move() {
        let (mut play, job) = engine_thinking();
        assert!(play.update(undo()).contains(&Effect::StopEngine));
        play.update(Event::PointChosen(point("c3")));
        play.update(Event::EngineSuggested(job, point("i9").into()));
        play.update(Event::EngineStopped(job));
        assert_eq!((moves_of(&play).as_str(), play.status()), ("c3", Some(Status::EngineThinking)));
    }

    #[test]
    fn the_engine_thinks_only_while_the_screen_is_open() {
        let (mut play, _) = engine_thinking();
        assert!(play.update(Event::ScreenClosed) == [Effect::StopEngine]);
        let start = current_game::Event::Start { game: game(""), players: white_against(3), new_id: "new".into() };
        assert_eq!(started_job(play.update(start.into())), None);
        assert!(started_job(play.update(Event::ScreenOpened)).is_some());
    }

    #[test]
    fn a_move_from_elsewhere_is_left_to_the_engine_there_for_a_while() {
        let mut play = open_screen(sheet("h8a1", black_against(3)));
        let mut follow = |moves| {
            let of = Box::new(play.current.sheet().unwrap().clone());
            let successor = saved(sheet(moves, black_against(3)), 2);
            play.update(current_game::Event::SuccessorFound { of, successor }.into())
        };
        assert!(started_job(follow("h8a1i8")).unwrap().1 > Level::MAX_THINKING_MS);
        assert!(follow("h8a1i8a2").contains(&Effect::StopEngine));
    }

    #[test]
    fn an_engine_that_fails_can_be_tried_again() {
        let (mut play, job) = engine_thinking();
        play.update(Event::EngineStopped(job));
        assert_eq!(play.status(), Some(Status::EngineFailed));
        assert!(started_job(play.update(Event::RetryEngine)).is_some());
        assert!(play.update(Event::RetryEngine).is_empty());
        assert_eq!(play.status(), Some(Status::EngineThinking));
    }

    #[test]
    fn a_hint_counts_as_help_except_on_the_empty_board_and_lasts_for_one_position() {
        for (moves, counts_as_help) in [("", false), ("h8", true)] {
            let mut play = open_screen(sheet(moves, TWO_PEOPLE));
            let (job, _) = started_job(play.update(Event::HintWanted)).unwrap();
            assert!(play.update(Event::HintWanted).is_empty());
            play.update(Event::HintFound(job, Some(point("i9").into())));
            assert_eq!(
                (play.turn.hint, play.current.sheet().unwrap().helped),
                (Some(point("i9").into()), counts_as_help)
            );
            play.update(Event::PointChosen(point("i9")));
            assert_eq!(play.turn, Turn::default());
        }
    }

    #[test]
    fn a_hint_that_fails_or_comes_too_late_is_no_help() {
        let mut play = open_screen(sheet("h8", TWO_PEOPLE));
        let (job, _) = started_job(play.update(Event::HintWanted)).unwrap();
        play.update(Event::HintFound(job, None));
        assert_eq!(play.turn.remark, Some(Remark::HintFailed));
        let (job, _) = started_job(play.update(Event::HintWanted)).unwrap();
        play.update(Event::PointChosen(point("c3")));
        play.update(Event::HintFound(job, Some(point("i9").into())));
        assert_eq!((play.turn.hint, play.current.sheet().unwrap().helped), (None, false));
    }

    #[test]
    fn a_refused_move_gives_its_reason_and_saves_nothing() {
        let cases = [
            (Rule::Freestyle, "h8", Refusal::Occupied),
            (Rule::Renju, "g8a1i8c1h7e1h9g1", Refusal::Forbidden(Foul::DoubleThree)),
            (Rule::Freestyle, "c3a1d3a2e3a3f3a4g3", Refusal::Over),
        ];
        for (rule, text, refusal) in cases {
            let mut play = open_screen(StoredGame { game: moves::read(text, rule).unwrap(), ..sheet("", TWO_PEOPLE) });
            assert!(play.update(Event::PointChosen(point("h8"))).is_empty());
            assert_eq!(play.turn.remark, Some(Remark::Refused(refusal)));
        }
    }

    #[test]
    fn six_in_a_row_do_not_end_a_game_of_exactly_five() {
        let game = moves::read("c8a1d8c1e8e1g8g1h8i1", Rule::Exact).unwrap();
        let mut play = open_screen(StoredGame { game, ..sheet("", TWO_PEOPLE) });
        play.update(Event::PointChosen(point("f8")));
        assert_eq!(play.status(), Some(Status::TurnOf(Stone::White)));
    }

    #[test]
    fn the_end_of_the_game_closes_the_dialog_for_resigning_and_no_other() {
        for (dialog, stays) in [(PlayDialog::Resign, false), (PlayDialog::Options, true)] {
            let mut play = open_screen(sheet("h8a1i8a2j8a3k8a4", TWO_PEOPLE));
            play.update(Event::ShowDialog(Some(dialog)));
            play.update(Event::PointChosen(point("l8")));
            assert_eq!(play.dialog.is_some(), stays);
        }
    }

    #[test]
    fn a_swap_hands_the_colours_over_and_undo_and_rematch_follow_the_players() {
        let mut play = Play::default();
        play.update(Event::ScreenOpened);
        let game = Game::opened_by(OpeningRule::Swap2, Rule::Exact, Size::LARGEST);
        let start = current_game::Event::Start { game: game.clone(), players: black_against(3), new_id: "a".into() };
        play.update(start.into());
        let mut effects = Vec::new();
        for name in ["h8", "t20", "i9"] {
            assert!(play.awaits_person());
            effects = play.update(Event::PointChosen(point(name)));
        }
        // The choice is the engine's, so a tap on a button that is still on its way out does nothing.
        let take_black = Choice::Colour(Stone::Black);
        assert!(play.update(Event::ChoiceMade(take_black)).is_empty());
        let Some(&Effect::Think { job, .. }) = effects.last() else { panic!("the engine does not think") };
        play.update(Event::EngineSuggested(job, take_black.into()));
        play.update(Event::EngineStopped(job));
        assert_eq!((play.status(), &play.current.sheet().unwrap().players), (Some(Status::OwnTurn), &white_against(3)));

        let swapped = play.current.sheet().unwrap().clone();
        play.update(current_game::Event::Undo { new_id: "b".into() }.into());
        let sheet = play.current.sheet().unwrap();
        assert_eq!((sheet.game.moves().len(), &sheet.players), (2, &black_against(3)));

        play.update(current_game::Event::Continue(saved(swapped, 1)).into());
        play.update(current_game::Event::Resign.into());
        assert_eq!(play.status(), Some(Status::Over(Outcome::Resignation(Stone::Black))));
        play.update(current_game::Event::Rematch { new_id: "c".into() }.into());
        let sheet = play.current.sheet().unwrap();
        assert_eq!((&sheet.game, &sheet.players), (&game, &white_against(3)));
    }
}
