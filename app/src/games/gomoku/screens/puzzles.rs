//! The puzzles there are, and which have been solved. Each solved one is a setting of its own, so devices cannot clash.

use std::cmp::Reverse;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::now;
use tessera_core::record::{Key, setting};
use tessera_core::sync::client::SaveRequest;
use tessera_gomoku::puzzle::Puzzle;
use tessera_gomoku::record::{self as gomoku, PUZZLE};

use super::paint;
use crate::games::gomoku::msg;
use crate::games::gomoku::routes::Route;
use crate::kit::change::change;
use crate::kit::model::listing::Entry;
use crate::kit::records::catalogue::use_catalogue;
use crate::kit::records::progress::body_of;
use crate::kit::session::state::{self, SPACE};
use crate::kit::text::number;
use crate::kit::ui::{Glyph, Icon, Loading, use_title};

#[derive(Clone, PartialEq)]
pub struct Exercise {
    pub id: String,
    pub puzzle: Puzzle,
    /// Its place among the generated ones, from 1. One from the player's own games has none.
    pub number: Option<usize>,
    pub is_solved: bool,
}

fn solved_key(id: &str) -> Key {
    Key { kind: setting::KIND.id.into(), name: format!("gomoku-solved-{id}") }
}

pub fn note_solved(id: &str) {
    let request = SaveRequest::new(solved_key(id), setting::encode(&true));
    change(async move |records| records.save(request, now()).await, |_, _| {});
}

/// The player's own, the latest first, and then the generated ones. None is marked as solved yet.
async fn read_all(mut own: Vec<Rc<Entry>>) -> Vec<Exercise> {
    let exercise = |id, puzzle, number| Exercise { id, puzzle, number, is_solved: false };
    own.sort_by_key(|entry| Reverse(entry.created));
    let mut exercises = Vec::new();
    for entry in own {
        let puzzle = body_of(&entry).await.and_then(|body| gomoku::decode_puzzle(&body).ok());
        exercises.extend(puzzle.map(|puzzle| exercise(entry.key.name.clone(), puzzle, None)));
    }
    exercises.extend(Puzzle::built_in().zip(1..).map(|(puzzle, number)| exercise(puzzle.id(), puzzle, Some(number))));
    exercises
}

pub fn use_exercises() -> Resource<Option<Vec<Exercise>>> {
    let catalogue = use_catalogue();
    let own = use_memo(move || {
        catalogue
            .read()
            .as_ref()
            .map(|it| it.entries().filter(|it| it.key.kind == PUZZLE.id).cloned().collect::<Vec<_>>())
    });
    // Reading a puzzle plays its moves, so that is done again only when the player's own have changed.
    let unmarked = use_resource(move || async move { Some(read_all(own()?).await) });
    use_resource(move || async move {
        // The space changes with every write, also of the settings, which the catalogue leaves out.
        SPACE.read();
        let mut exercises: Vec<Exercise> = unmarked().flatten()?;
        let keys: Vec<Key> = exercises.iter().map(|it| solved_key(&it.id)).collect();
        let marks = state::records().get_many(&keys).await.unwrap_or_default();
        exercises.iter_mut().zip(marks).for_each(|(exercise, mark)| exercise.is_solved = mark.content.is_some());
        Some(exercises)
    })
}

impl Exercise {
    pub fn route(&self) -> Route {
        Route::GomokuPuzzle { id: self.id.as_str().into() }
    }

    pub fn title(&self) -> String {
        self.number.map_or(msg::gomoku_own_puzzle().into(), |number| msg::gomoku_puzzle_number(number as u64))
    }
}

#[component]
pub fn GomokuPuzzles() -> Element {
    use_title(msg::gomoku_puzzles());
    let Some(exercises) = use_exercises()().flatten() else { return rsx! { Loading {} } };
    let (own, generated) = exercises.split_at(exercises.iter().take_while(|it| it.number.is_none()).count());
    let solved = exercises.iter().filter(|it| it.is_solved).count();
    rsx! {
        div { class: "page gomoku",
            div { class: "page-head",
                h1 { {msg::gomoku_puzzles()} }
                div { class: "actions",
                    Link { class: "button", to: Route::Gomoku, {msg::gomoku()} }
                    if let Some(next) = exercises.iter().find(|it| !it.is_solved) {
                        Link { class: "button primary", to: next.route(), Icon { glyph: Glyph::PLAY } {msg::gomoku_solve()} }
                    }
                }
            }
            p { class: "muted", {msg::gomoku_puzzles_hint()} " " b { {msg::gomoku_solved_of(&number(solved), &number(exercises.len()))} } }
            Group { title: msg::gomoku_own_puzzles(), exercises: own.to_vec() }
            for alike in generated.chunk_by(|one, other| one.puzzle.length == other.puzzle.length) {
                Group { title: msg::gomoku_win_in(alike[0].puzzle.length.into()), exercises: alike.to_vec() }
            }
        }
    }
}

#[component]
fn Group(title: String, exercises: Vec<Exercise>) -> Element {
    rsx! {
        section { class: "gomoku-puzzles",
            h2 { "{title}" }
            if exercises.is_empty() { p { class: "muted small", {msg::gomoku_own_puzzles_hint()} } }
            ul {
                for exercise in exercises {
                    li { key: "{exercise.id}", "data-testid": "puzzle", "data-solved": "{exercise.is_solved}",
                        Link { to: exercise.route(),
                            {paint::thumbnail(&exercise.puzzle.game)}
                            span {
                                if exercise.is_solved { Icon { glyph: Glyph::CHECK } span { class: "unseen", {msg::gomoku_solved()} " " } }
                                if exercise.number.is_some() { {exercise.title()} } else { {msg::gomoku_win_in(exercise.puzzle.length.into())} }
                            }
                        }
                    }
                }
            }
        }
    }
}
