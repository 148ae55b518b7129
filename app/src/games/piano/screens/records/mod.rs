//! How the screens reach what is stored: songs, results, the worn skin, and the drafts of the two editors.

mod document;
pub mod results;
pub mod skin_draft;
pub mod song_draft;
pub mod songs;
pub mod worn_skin;
