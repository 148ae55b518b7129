//! The campaign holds the songs that come with the game.

pub const WORLDS: usize = 3;
const SONGS_PER_WORLD: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Song {
    /// Stored results name their song by this id, so it must never change.
    pub id: &'static str,
    pub text: &'static str,
}

macro_rules! song {
    ($id:literal) => {
        Song { id: $id, text: include_str!(concat!("songs/", $id, ".txt")) }
    };
}

/// This level teaches a new player how to play.
pub const LESSON: Song = song!("first-steps");
/// The lesson introduces long notes, attacks, slides, shields and the boss at these bars.
pub const LESSON_BARS: [u32; 5] = [3, 5, 7, 8, 9];

/// The songs are in order of difficulty. The last song of each world has a boss.
pub const SONGS: [Song; WORLDS * SONGS_PER_WORLD] = [
    song!("ode-to-joy"),
    song!("twinkle"),
    song!("little-cabbage"),
    song!("frere-jacques"),
    song!("saints"),
    song!("amazing-grace"),
    song!("jasmine-flower"),
    song!("auld-lang-syne"),
    song!("fengyang-drum"),
    song!("korobeiniki"),
    song!("greensleeves"),
    song!("minuet-in-g"),
    song!("purple-bamboo"),
    song!("fur-elise"),
    song!("mountain-king"),
];

pub fn worlds() -> impl Iterator<Item = &'static [Song]> {
    SONGS.chunks(SONGS_PER_WORLD)
}

pub fn find(id: &str) -> Option<Song> {
    SONGS.into_iter().chain([LESSON]).find(|song| song.id == id)
}

pub fn world_of(id: &str) -> Option<usize> {
    SONGS.iter().position(|song| song.id == id).map(|index| index / SONGS_PER_WORLD)
}

/// Returns the song that follows another. The first song follows the lesson.
pub fn after(id: &str) -> Option<Song> {
    [LESSON].into_iter().chain(SONGS).skip_while(|song| song.id != id).nth(1)
}
