use std::cmp::Ordering;

use Mode::{Classic, Daily, Marathon, Sprint, Ultra, Zen};
use tessera_blocks::record::{self, RESULT};
use tessera_blocks::{Handling, Input, Rotation, Side, bot};
use tessera_core::DAY_MS;
use tessera_core::record::{Body, Visibility};

use super::*;
use crate::games::blocks::model::action::Action;
use crate::games::blocks::model::examples::{self, TODAY};
use crate::games::blocks::model::held_actions::Source;
use crate::games::blocks::model::ranking;

/// The tab stands in for the screen: it has a clock, and it keeps the effects that the session has returned.
#[derive(Default)]
struct Tab {
    session: Session,
    at: f64,
    games_made: u64,
    effects: Vec<Effect>,
}

impl Tab {
    /// Starts a game, and waits until its clock runs.
    fn playing(mode: Mode) -> Self {
        let mut tab = Self::default();
        tab.start(mode);
        tab.wait_until_playing();
        tab.effects.clear();
        tab
    }

    fn send(&mut self, event: Event) {
        self.effects.extend(self.session.update(event));
    }

    fn new_game(&mut self) -> NewGame {
        self.games_made += 1;
        let id = format!("game {}", self.games_made);
        NewGame { id, seed: self.games_made, today: TODAY, handling: Handling::default(), at: self.at }
    }

    fn start(&mut self, mode: Mode) {
        let new = self.new_game();
        self.send(Event::Start(mode, new));
    }

    fn restart(&mut self) {
        let new = self.new_game();
        self.send(Event::Restart(new));
    }

    fn go_back(&mut self) {
        self.send(Event::GoBack { at: self.at });
    }

    fn wait(&mut self, ms: f64) {
        self.at += ms;
        self.send(Event::Play(PlayEvent::Frame { at: self.at }));
    }

    fn wait_until_playing(&mut self) {
        if self.hud().phase == Phase::Ready {
            self.wait(1000.0);
        }
    }

    fn press(&mut self, action: Action) {
        self.send(Event::Play(PlayEvent::Press { source: key_of(action), action, at: self.at }));
    }

    fn release(&mut self, action: Action) {
        self.send(Event::Play(PlayEvent::Release { source: key_of(action), at: self.at }));
    }

    fn pause_or_resume(&mut self) {
        self.send(Event::Play(PlayEvent::PauseOrResume { handling: Handling::default(), at: self.at }));
    }

    /// Lets the built-in player place some pieces.
    fn place(&mut self, pieces: u32) {
        self.wait_until_playing();
        for _ in 0..pieces {
            self.at += 10.0;
            let inputs = bot::plan(self.session.games().unwrap().0);
            self.send(Event::Play(PlayEvent::Swipe { inputs, at: self.at }));
        }
    }

    fn answer_load(&mut self, record: &SavedGame, replay: Option<Replay>) {
        let new = self.new_game();
        self.send(Event::ReplayLoaded { record: record.clone(), replay, new });
    }

    fn hud(&self) -> Hud {
        self.session.hud().unwrap()
    }

    fn state(&self) -> (Phase, u32) {
        (self.hud().phase, self.hud().summary.pieces)
    }

    fn snapshot(&self) -> GameSnapshot {
        self.session.game.as_ref().unwrap().snapshot()
    }

    fn inputs(&self) -> Vec<(u32, Input)> {
        self.snapshot().replay.inputs
    }

    /// Returns the game as another tab would find it among the records.
    fn stored(&self) -> (SavedGame, Replay) {
        let game = self.session.game.as_ref().unwrap();
        let (heading, replay) = record::decode(&record::encode_with_heading(&game.heading(), &game.replay())).unwrap();
        (examples::unfinished(heading), replay)
    }

    fn race(&mut self, replay: Replay) {
        let new = self.new_game();
        self.send(Event::Race(Rival { name: RivalName::Player("bo".into()), replay }, new));
    }

    /// Ends the game at noon of a day, and returns what its card shows.
    fn end_on(&mut self, day: u64) -> Rc<GameResult> {
        self.send(Event::Play(PlayEvent::End));
        let heading = self.session.game.as_ref().unwrap().heading();
        let (comparison, ended) = (ranking::compare(&heading, None), day * DAY_MS + DAY_MS / 2);
        self.send(Event::Compared { game_id: heading.game, record_name: None, comparison, ended });
        self.hud().result.unwrap()
    }

    fn offered_undo(&self) -> GameSnapshot {
        let offered = self.effects.iter().find_map(|effect| match effect {
            Effect::Notify(Notice::LeftToContinue(game) | Notice::LeftInTrash(game) | Notice::Ended(game)) => {
                Some(game)
            }
            _ => None,
        });
        offered.unwrap().clone()
    }

    fn take_cues(&mut self) -> Vec<Cue> {
        self.effects.drain(..).filter_map(|it| if let Effect::Sound(cue) = it { Some(cue) } else { None }).collect()
    }

    /// Describes what has been done to records and what the player has been told, since the last call.
    fn take_log(&mut self) -> String {
        self.effects.drain(..).filter_map(describe).collect::<Vec<_>>().join(", ")
    }
}

fn key_of(action: Action) -> Source {
    Source::Key(format!("{action:?}"))
}

fn describe(effect: Effect) -> Option<String> {
    let pieces = |body: &Body| record::heading(body).unwrap().summary.pieces;
    let text = match effect {
        Effect::Save { body, .. } => &format!("save {}", pieces(&body)),
        Effect::WriteJournal { body, .. } => &format!("journal {}", pieces(&body)),
        Effect::Finish { body: Some(body), .. } => {
            &format!("result {}", record::verify(&body).unwrap().0.summary.pieces)
        }
        Effect::Finish { body: None, .. } => "no result",
        Effect::OpenSaver(None) => "open",
        Effect::OpenSaver(Some(_)) => "open record",
        Effect::DiscardRecord => "discard",
        Effect::TrashRecord => "trash",
        Effect::LoadReplay(_) => "load",
        Effect::Notify(Notice::LeftToContinue(_)) => "tell kept",
        Effect::Notify(Notice::LeftInTrash(_)) => "tell trashed",
        Effect::Notify(Notice::Ended(_)) => "tell ended",
        Effect::Notify(Notice::ContinuedElsewhere) => "tell continued elsewhere",
        Effect::Notify(Notice::EndedElsewhere { .. }) => "tell ended elsewhere",
        Effect::Notify(Notice::ReplayMissing) => "tell missing",
        Effect::Notify(Notice::ReplayInvalid(_)) => "tell invalid",
        Effect::ShowPlayScreen | Effect::Sound(_) => return None,
    };
    Some(text.to_owned())
}

/// Returns a tab that is paused after some pieces, with nothing in its log.
fn paused_after(mode: Mode, pieces: u32) -> Tab {
    let mut tab = Tab::playing(mode);
    tab.place(pieces);
    tab.pause_or_resume();
    tab.effects.clear();
    tab
}

#[test]
fn games_against_the_clock_wait_a_second_and_daily_is_seeded_by_the_day() {
    for mode in Mode::ALL {
        let mut tab = Tab::default();
        tab.start(mode);
        tab.wait(999.0);
        assert_eq!(tab.hud().phase == Phase::Ready, matches!(mode, Sprint | Ultra | Daily), "{mode:?}");
        assert_eq!(tab.snapshot().replay.seed, if mode == Daily { TODAY } else { 1 });
    }
}

#[test]
fn a_direction_held_while_getting_ready_counts_from_the_start_and_a_drop_does_not() {
    let mut tab = Tab::default();
    tab.start(Sprint);
    tab.press(Action::Left);
    tab.press(Action::HardDrop);
    tab.at += 1300.0;
    tab.release(Action::Left);
    assert_eq!(tab.inputs(), [(0, Input::Shift(Side::Left, true)), (300, Input::Shift(Side::Left, false))]);
    assert_eq!(tab.take_cues(), [Cue::Go]);
}

#[test]
fn the_soft_drop_key_turns_in_classic() {
    let mut tab = Tab::playing(Classic);
    tab.press(Action::SoftDrop);
    tab.release(Action::SoftDrop);
    assert_eq!(tab.inputs(), [(0, Input::Turn(Rotation::Anticlockwise))]);
}

#[test]
fn a_pause_releases_every_key_stops_the_clock_and_ignores_input() {
    for (mode, ready_ms) in [(Zen, 0.0), (Marathon, 1000.0)] {
        let mut tab = Tab::playing(mode);
        tab.press(Action::Right);
        tab.at += 50.0;
        tab.pause_or_resume();
        tab.wait(60_000.0);
        tab.press(Action::HardDrop);
        tab.pause_or_resume();
        tab.wait(ready_ms + 20.0);
        tab.press(Action::Right);
        let right = |is_down| Input::Shift(Side::Right, is_down);
        assert_eq!(tab.inputs(), [(0, right(true)), (50, right(false)), (70, right(true))], "{mode:?}");
    }
}

#[test]
fn losing_the_focus_twice_does_not_resume() {
    let mut tab = paused_after(Zen, 1);
    tab.send(Event::Play(PlayEvent::Pause { at: tab.at }));
    assert_eq!((tab.hud().phase, tab.take_log().as_str()), (Phase::Paused, ""));
}

#[test]
fn handling_that_changed_during_a_pause_is_recorded() {
    let mut tab = paused_after(Zen, 0);
    let handling = Handling { das: 90, arr: 0, soft: 5 };
    tab.send(Event::Play(PlayEvent::PauseOrResume { handling, at: tab.at }));
    assert_eq!(tab.inputs(), [(0, Input::SetHandling(handling))]);
}

#[test]
fn the_display_changes_ten_times_a_second_and_is_exact_when_paused() {
    let mut tab = Tab::playing(Zen);
    let before = tab.hud();
    tab.wait(99.0);
    assert!(tab.hud() == before);
    tab.pause_or_resume();
    assert_eq!(tab.hud().summary.duration_ms, 99);
}

#[test]
fn every_piece_is_journalled_and_every_fifth_one_and_each_pause_is_saved() {
    let mut tab = Tab::playing(Zen);
    tab.place(6);
    assert_eq!(tab.take_log(), "journal 1, journal 2, journal 3, journal 4, save 5, journal 6");
    tab.press(Action::Undo);
    tab.send(Event::Leave { at: tab.at });
    assert_eq!(tab.take_log(), "journal 5, save 5");
    assert!(tab.session.hud().is_none() && !tab.session.is_under_way());
}

#[test]
fn a_game_without_a_piece_leaves_no_record_and_no_notice() {
    let mut tab = Tab::playing(Marathon);
    tab.pause_or_resume();
    tab.send(Event::Play(PlayEvent::End));
    assert_eq!(tab.take_log(), "discard, no result");
}

#[test]
fn turns_landings_clears_and_the_end_each_have_a_sound() {
    let mut tab = Tab::playing(Marathon);
    for action in [Action::Hold, Action::Hold, Action::Left, Action::HardDrop] {
        tab.press(action);
        tab.release(action);
    }
    assert_eq!(tab.take_cues(), [Cue::Turn, Cue::Land]);
    tab.place(15);
    assert!(tab.take_cues().contains(&Cue::Rows { combo: 0 }));
    tab.wait(3_600_000.0);
    assert_eq!(tab.take_cues().last(), Some(&Cue::Lose));
}

#[test]
fn a_full_well_ends_a_game_once_but_only_stops_zen() {
    let mut zen = Tab::playing(Zen);
    zen.wait(3_600_000.0);
    assert!(zen.hud().is_well_full && zen.session.is_under_way());

    let mut classic = Tab::playing(Classic);
    classic.wait(3_600_000.0);
    classic.press(Action::HardDrop);
    classic.pause_or_resume();
    classic.send(Event::Play(PlayEvent::End));
    assert_eq!(classic.take_log(), format!("result {}", classic.hud().summary.pieces));
    assert!(!classic.session.is_under_way());
}

#[test]
fn a_game_that_ran_out_just_before_a_restart_keeps_its_result_and_does_not_show_it_on_the_next() {
    let mut tab = Tab::playing(Classic);
    tab.at += 3_600_000.0;
    tab.restart();
    let log = tab.take_log();
    assert!(log.starts_with("result") && !log.contains("discard") && !tab.hud().can_go_back, "{log}");
    for (game_id, is_shown) in [("game 1", false), ("game 2", true)] {
        let comparison = ranking::compare(&examples::heading(Classic, 1, 1), None);
        tab.send(Event::Compared { game_id: game_id.into(), record_name: None, comparison, ended: 0 });
        assert_eq!(tab.hud().result.is_some(), is_shown);
    }
}

#[test]
fn fifty_false_starts_leave_no_notice_and_nothing_in_the_trash() {
    let mut tab = Tab::playing(Sprint);
    for _ in 0..50 {
        tab.place(2);
        tab.restart();
        assert!(tab.take_log().ends_with("journal 2, save 2, discard, open"));
    }
}

#[test]
fn a_slip_on_restart_is_taken_back_from_the_pause_screen_even_after_a_second_slip() {
    let mut tab = paused_after(Sprint, 7);
    let before = tab.session.paused_game().unwrap().line;
    assert!(!tab.hud().can_go_back);
    tab.restart();
    tab.restart();
    tab.pause_or_resume();
    tab.effects.clear();
    assert!(tab.hud().can_go_back);
    tab.go_back();
    assert_eq!(tab.session.paused_game().unwrap().line, before);
    assert_eq!(tab.take_log(), "discard, open, save 7");
    tab.go_back();
    assert_eq!((tab.state(), tab.hud().can_go_back), ((Phase::Paused, 7), false));
}

#[test]
fn going_back_can_itself_be_taken_back() {
    let mut tab = paused_after(Marathon, 25);
    tab.restart();
    tab.place(2);
    tab.go_back();
    assert_eq!(tab.state(), (Phase::Paused, 25));
    tab.go_back();
    assert_eq!(tab.state(), (Phase::Paused, 2));
}

#[test]
fn the_way_back_closes_after_twenty_pieces_and_on_leaving() {
    let mut tab = paused_after(Sprint, 3);
    tab.restart();
    tab.place(19);
    assert!(tab.hud().can_go_back);
    tab.place(1);
    assert!(!tab.hud().can_go_back);
    tab.restart();
    tab.send(Event::Leave { at: tab.at });
    tab.start(Sprint);
    assert!(!tab.hud().can_go_back);
}

#[test]
fn restarting_a_long_game_keeps_or_trashes_it_and_offers_undo() {
    for (mode, log) in [(Classic, "tell kept, open"), (Zen, "tell kept, open"), (Ultra, "trash, tell trashed, open")] {
        let mut tab = paused_after(mode, 20);
        tab.restart();
        let game = tab.offered_undo();
        assert_eq!(tab.take_log(), log);
        tab.place(1);
        tab.effects.clear();
        tab.send(Event::Restore { game, at: tab.at });
        assert_eq!((tab.state(), tab.take_log().as_str()), ((Phase::Paused, 20), "save 1, open, save 20"));
    }
}

#[test]
fn undo_does_not_rewind_a_game_that_is_back_already() {
    let mut tab = paused_after(Zen, 20);
    tab.restart();
    let game = tab.offered_undo();
    tab.go_back();
    tab.pause_or_resume();
    tab.place(1);
    tab.send(Event::Restore { game, at: tab.at });
    assert_eq!(tab.state(), (Phase::Playing, 21));
}

#[test]
fn a_rival_has_the_same_pieces_keeps_pace_and_stays_through_a_restart_and_back() {
    let mut tab = Tab::default();
    let rival = Rival { name: RivalName::Player("bo".into()), replay: bot::play(Marathon, 77).unwrap() };
    let new = tab.new_game();
    tab.send(Event::Race(rival, new));
    assert_eq!(tab.hud().phase, Phase::Ready);
    tab.place(1);
    tab.wait(5000.0);
    let (name, progress) = tab.hud().rival.unwrap();
    assert!(progress.duration_ms == 5000 && progress.pieces > 5);
    tab.restart();
    assert_eq!((tab.snapshot().replay.seed, tab.hud().rival.unwrap().1.pieces), (77, 0));
    tab.go_back();
    assert_eq!(tab.hud().rival, Some((name, progress)));
}

#[test]
fn a_race_is_judged_against_the_rivals_whole_game() {
    let short_game = Tab::playing(Ultra).end_on(TODAY).replay.clone();
    for (rival, outcome) in [(bot::play(Ultra, 5).unwrap(), Ordering::Less), (short_game, Ordering::Greater)] {
        let mut tab = Tab::default();
        tab.race(rival.clone());
        tab.place(3);
        let result = tab.end_on(TODAY);
        let race = result.race.as_ref().unwrap();
        assert_eq!((race.outcome, race.rivals_summary), (outcome, rival.verify().unwrap()));
    }
    assert!(Tab::playing(Ultra).end_on(TODAY).race.is_none());
}

#[test]
fn only_a_race_of_todays_daily_counts() {
    for (day, is_out_of_date) in [(TODAY - 1, true), (TODAY, false), (TODAY + 1, true)] {
        let mut tab = Tab::default();
        tab.race(bot::play(Daily, day).unwrap());
        tab.restart();
        tab.place(1);
        assert_eq!(tab.end_on(TODAY).is_out_of_date, is_out_of_date, "{day}");
    }
}

#[test]
fn a_daily_game_that_is_paused_overnight_and_continued_elsewhere_still_counts() {
    let (record, replay) = paused_after(Daily, 3).stored();
    let mut tab = Tab::default();
    tab.send(Event::Open(record.clone(), Purpose::Continue));
    tab.answer_load(&record, Some(replay));
    assert!(!tab.end_on(TODAY + 1).is_out_of_date);
}

#[test]
fn a_game_continues_paused_after_a_reload_with_its_keys_released() {
    let mut before = Tab::playing(Marathon);
    before.place(3);
    before.press(Action::SoftDrop);
    let (record, replay) = before.stored();
    let mut tab = Tab::default();
    // The player taps twice, so two answers come.
    for _ in 0..2 {
        tab.send(Event::Open(record.clone(), Purpose::Continue));
    }
    for _ in 0..2 {
        tab.answer_load(&record, Some(replay.clone()));
    }
    assert_eq!((tab.state(), tab.take_log().as_str()), ((Phase::Paused, 3), "load, load, open record"));
    assert_eq!(tab.inputs().last().unwrap().1, Input::SoftDrop(false));
    assert_eq!(tab.snapshot().id, "game 1");
}

#[test]
fn ending_from_the_menu_stores_a_result_and_undo_brings_the_game_back() {
    let (record, replay) = paused_after(Ultra, 3).stored();
    let mut tab = Tab::default();
    tab.send(Event::Open(record.clone(), Purpose::End));
    tab.answer_load(&record, Some(replay));
    let game = GameSnapshot { id: "another id".into(), ..tab.offered_undo() };
    assert_eq!(tab.take_log(), "load, open record, tell ended, result 3");
    tab.send(Event::Restore { game, at: tab.at });
    assert_eq!((tab.state(), tab.take_log().as_str()), ((Phase::Paused, 3), "open, save 3"));
}

#[test]
fn racing_a_best_starts_a_game_of_its_own() {
    let (record, replay) = paused_after(Ultra, 3).stored();
    let mut tab = Tab::default();
    tab.send(Event::Open(record.clone(), Purpose::Race));
    tab.answer_load(&record, Some(replay));
    assert_eq!((tab.state(), tab.take_log().as_str()), ((Phase::Ready, 0), "load, open"));
    assert_eq!(tab.hud().rival.unwrap().0, RivalName::OwnBest);
}

#[test]
fn a_replay_that_arrives_late_neither_replaces_a_new_game_nor_reopens_the_screen() {
    let (record, replay) = paused_after(Ultra, 3).stored();
    let mut tab = Tab::default();
    tab.send(Event::Open(record.clone(), Purpose::End));
    tab.start(Zen);
    tab.answer_load(&record, Some(replay.clone()));
    assert_eq!((tab.hud().mode, tab.hud().phase), (Zen, Phase::Playing));

    let mut tab = Tab::default();
    tab.send(Event::Open(record.clone(), Purpose::Continue));
    tab.send(Event::Leave { at: 0.0 });
    tab.answer_load(&record, Some(replay));
    assert!(tab.session.hud().is_none());
}

#[test]
fn a_missing_or_invalid_replay_is_reported_and_the_menu_stays() {
    let (record, replay) = paused_after(Zen, 1).stored();
    let invalid = Replay { handling: Handling { das: 5000, ..replay.handling }, ..replay };
    for (replay, log) in [(None, "load, tell missing"), (Some(invalid), "load, tell invalid")] {
        let mut tab = Tab::default();
        tab.send(Event::Open(record.clone(), Purpose::End));
        tab.answer_load(&record, replay);
        assert_eq!((tab.take_log().as_str(), tab.session.hud().is_none()), (log, true));
    }
}

#[test]
fn a_paused_game_follows_another_device_and_closes_when_that_finishes_it() {
    let mut tab = paused_after(Zen, 3);
    let (successor, replay) = paused_after(Zen, 6).stored();
    let result = examples::record(RESULT.id, successor.heading.clone(), 1, Visibility::Private);
    let paused = tab.session.paused_game().unwrap();
    tab.send(Event::Overtaken { paused, successor, replay: replay.clone(), at: tab.at });
    assert_eq!((tab.state(), tab.take_log().as_str()), ((Phase::Paused, 6), "open record, tell continued elsewhere"));
    let paused = tab.session.paused_game().unwrap();
    tab.send(Event::Overtaken { paused, successor: result, replay, at: tab.at });
    assert_eq!((tab.take_log().as_str(), tab.session.hud().is_none()), ("tell ended elsewhere", true));
}

#[test]
fn news_from_another_device_is_dropped_if_the_player_has_played_on_meanwhile() {
    let mut tab = paused_after(Zen, 3);
    let (successor, replay) = paused_after(Zen, 6).stored();
    let paused = tab.session.paused_game().unwrap();
    tab.pause_or_resume();
    tab.place(1);
    tab.pause_or_resume();
    tab.send(Event::Overtaken { paused, successor, replay, at: tab.at });
    assert_eq!(tab.state(), (Phase::Paused, 4));
}
