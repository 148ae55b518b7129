use super::roll::Roll;
use super::*;

fn set_text(editor: &mut ScoreEditor, text: &str) -> Vec<Effect> {
    editor.update(Event::TextChanged { text: text.into(), opening_count: 0 })
}

fn with_notes(notes: &str) -> ScoreEditor {
    let mut editor = ScoreEditor::default();
    set_text(&mut editor, &format!("{BLANK_TEXT}{notes}"));
    editor
}

fn notes(editor: &ScoreEditor) -> &str {
    editor.text.strip_prefix(BLANK_TEXT).unwrap().trim()
}

fn play_chord(editor: &mut ScoreEditor, numbers: &[i32], hand: Hand) {
    for &number in numbers {
        editor.update(Event::NotePlayed(Pitch::nearest(number), Some(hand)));
    }
    editor.update(Event::AllKeysReleased);
}

/// Drags between two places of a new roll, each given as quarter notes and a MIDI number.
fn drag(editor: &mut ScoreEditor, from: (f64, i32), to: (f64, i32)) -> Roll {
    let mut roll = Roll::new(false);
    let viewport = roll.viewport;
    let point = |(beats, number): (f64, i32)| (viewport.x((beats * f64::from(BEAT)) as Tick), viewport.y(number) + 7.0);
    roll.press(editor, 1, point(from));
    roll.drag_to(editor, point(to));
    if let Some(event) = roll.release(1) {
        editor.update(event);
    }
    roll
}

fn tap(editor: &mut ScoreEditor, at: (f64, i32)) {
    drag(editor, at, at);
}

#[test]
fn played_notes_make_chords_and_delete_back_takes_the_last_of_the_hand_that_was_written() {
    let mut editor = with_notes("");
    play_chord(&mut editor, &[64], Hand::Right);
    play_chord(&mut editor, &[67], Hand::Right);
    play_chord(&mut editor, &[60, 66], Hand::Right);
    editor.update(Event::AllKeysReleased);
    assert_eq!((notes(&editor), editor.cursor), ("3 5 [1 #4] 0 |", 3 * BEAT));
    editor.update(Event::DeleteBack);
    editor.update(Event::Step(-1));
    play_chord(&mut editor, &[48], Hand::Left);
    editor.update(Event::DeleteBack);
    assert_eq!((notes(&editor), editor.cursor), ("3 5 0 0 |", BEAT));
}

#[test]
fn the_roll_adds_moves_stretches_and_removes_notes() {
    let mut editor = with_notes("");
    tap(&mut editor, (0.2, 64));
    tap(&mut editor, (1.2, 67));
    drag(&mut editor, (1.3, 67), (2.3, 69));
    drag(&mut editor, (0.95, 64), (1.45, 64));
    assert_eq!(notes(&editor), "3. 0_ 6 0 |");
    tap(&mut editor, (0.5, 64));
    assert_eq!(notes(&editor), "0 0 6 0 |");
}

#[test]
fn dragging_the_empty_grid_scrolls_and_another_pointer_edits_nothing() {
    let mut editor = with_notes("1");
    let mut roll = drag(&mut editor, (3.0, 70), (1.0, 70));
    assert_eq!((roll.viewport.left_tick, notes(&editor)), (f64::from(2 * BEAT), "1"));
    roll.press(&editor, 1, (100.0, 100.0));
    assert_eq!(roll.release(2), None);
}

#[test]
fn the_roll_follows_the_playhead_to_notes_that_are_out_of_sight() {
    let (editor, mut roll) = (with_notes("0 0 0 0 | 0 0 0 0 | 1''"), Roll::new(false));
    roll.follow(editor.score(), 8 * BEAT, Hand::Right, (300.0, 200.0));
    assert!((34.0..300.0).contains(&roll.viewport.x(8 * BEAT)) && (26.0..200.0).contains(&roll.viewport.y(84)));
}

#[test]
fn obstacles_and_bosses_are_toggled() {
    let mut editor = with_notes("3. 0_ 6 0 |");
    for tool in [Tool::Hazard(Hazard::Beam), Tool::Boss] {
        editor.update(Event::ChooseTool(tool));
        tap(&mut editor, (2.2, 69));
    }
    assert_eq!(notes(&editor), "{boss} 3. 0_ {beam} 6 0 {end} |");
    editor.update(Event::ToggleAtCursor);
    assert_eq!(notes(&editor), "3. 0_ {beam} 6 0 |");
}

#[test]
fn a_text_with_a_mistake_is_never_written_over_and_keeps_the_last_good_score() {
    let mut editor = with_notes("1 2");
    set_text(&mut editor, "1=C\n1 2 3 4 | 1 2 x 4 |");
    let effects = editor.update(Event::NotePlayed(Pitch::nearest(60), None));
    assert!(matches!(&effects[..], [Effect::RefuseEdit(error)] if (error.line, error.column) == (2, 15)));
    editor.update(Event::AllKeysReleased);
    assert_eq!((editor.cursor, editor.score().notes.len()), (0, 2));
}

#[test]
fn another_song_shows_nothing_of_the_last_even_if_it_cannot_be_read() {
    let mut editor = with_notes("1 2");
    editor.update(Event::Step(1));
    editor.update(Event::TextChanged { text: "1=C\n1 2 x".into(), opening_count: 1 });
    assert_eq!((editor.cursor, editor.score().notes.len(), editor.error.is_some()), (0, 0, true));
}

#[test]
fn a_long_text_is_parsed_after_the_last_pause_in_typing_or_before_an_edit() {
    let mut editor = with_notes("1");
    let long_text = |notes| format!("1=C\n{notes}\n% {}", "x".repeat(QUICK_PARSE_BYTES));
    assert_eq!(set_text(&mut editor, &long_text("1 2")), [Effect::AwaitTypingPause { text_version: 2 }]);
    set_text(&mut editor, &long_text("1 2 3"));
    editor.update(Event::TypingPaused { text_version: 2 });
    assert_eq!(editor.score().notes.len(), 1);
    editor.update(Event::TypingPaused { text_version: 3 });
    assert_eq!(editor.score().notes.len(), 3);
    set_text(&mut editor, &long_text("1 2 3 4"));
    play_chord(&mut editor, &[72], Hand::Right);
    assert_eq!(editor.score().notes.len(), 5);
}

#[test]
fn the_cursor_follows_the_caret_and_playing_starts_at_its_bar_unless_that_is_past_the_end() {
    let mut editor = with_notes("1 2 3 4 | 5 6");
    editor.update(Event::CaretMoved(editor.text.len() as u32));
    assert_eq!((editor.cursor, editor.start_ms(), editor.preview_ms()), (5 * BEAT, 2400, 3000));
    editor.update(Event::GoToBar(2));
    assert_eq!((editor.start_ms(), editor.preview_ms()), (0, 3000));
    editor.update(Event::Step(-99));
    assert_eq!(editor.cursor, 0);
}
