//! A game whose moves are numbers, and what a screen does with it.

use serde::{Deserialize, Serialize};
use tessera_core::json::to_json;
use tessera_core::record::{Body, Key, PlayedLine, superseder};
use tessera_core::sync::client::{ClientError, GameSave, Host, StoredCopy};

use crate::device::Device;
use crate::network::run;

pub const IN_PROGRESS: &str = "game";
pub const FINISHED: &str = "finished";

#[derive(Serialize, Deserialize)]
struct GameBody {
    v: u32,
    game: String,
    moves: Vec<u64>,
    effort: u32,
}

pub fn line_of(body: &Body) -> Option<PlayedLine> {
    body.decode(1).ok().map(|GameBody { game, moves, effort, .. }| PlayedLine { game, moves, effort })
}

/// A game on a screen.
#[derive(Clone, Debug)]
pub struct Screen {
    pub line: PlayedLine,
    pub loaded: Option<StoredCopy>,
}

impl Screen {
    pub fn new(game: &str) -> Self {
        Self { line: PlayedLine { game: game.into(), moves: Vec::new(), effort: 0 }, loaded: None }
    }

    fn is_of(&self, kind: &str) -> bool {
        self.loaded.as_ref().is_some_and(|copy| copy.key.kind == kind)
    }

    pub fn play(&mut self, device: &Device, moves: &[u64]) -> Result<(), ClientError> {
        self.line.moves.extend(moves);
        self.save(device, None)
    }

    pub fn take_back(&mut self, device: &Device, count: usize) -> Result<(), ClientError> {
        self.line.moves.truncate(self.line.moves.len().saturating_sub(count));
        self.save(device, None)
    }

    pub fn finish(&mut self, device: &Device, name: &str) -> Result<(), ClientError> {
        self.save(device, Some(Key::new(FINISHED, name).unwrap()))
    }

    fn save(&mut self, device: &Device, result: Option<Key>) -> Result<(), ClientError> {
        self.line.effort += 1;
        let PlayedLine { game, moves, effort } = self.line.clone();
        let body = Body::from_json(to_json(&GameBody { v: 1, game, moves, effort })).unwrap();
        let kind = IN_PROGRESS.into();
        let title = "A game".into();
        let loaded = self.loaded.clone();
        let save = GameSave { kind, device: device.name.clone(), body: body.clone(), title, result, loaded };
        let stored = run(device.replica().save_game(save, device.network.now()))?;
        // If a stored copy has got further, this screen has not seen it.
        self.loaded = (stored.fingerprint == body.fingerprint()).then_some(stored);
        Ok(())
    }
}

impl Device {
    pub fn games(&self, kind: &str) -> Vec<Screen> {
        self.all_games().into_iter().filter(|game| game.is_of(kind)).collect()
    }

    fn all_games(&self) -> Vec<Screen> {
        let games = self.live().into_iter().filter(|(key, _)| [IN_PROGRESS, FINISHED].contains(&&*key.kind));
        let open = |(key, body): (Key, Body)| Screen {
            line: line_of(&body).unwrap(),
            loaded: Some(StoredCopy { key, fingerprint: body.fingerprint() }),
        };
        games.map(|(key, content)| open((key, content.body))).collect()
    }

    /// Does what the app does whenever it lists games.
    pub fn retire_superseded_games(&self) {
        let (copies, results): (Vec<_>, Vec<_>) =
            self.all_games().into_iter().partition(|game| game.is_of(IN_PROGRESS));
        let stored = |game: &Screen| game.loaded.clone().unwrap();
        let [copy_lines, result_lines] = [&copies, &results]
            .map(|games| games.iter().map(|game| (stored(game).key, game.line.clone())).collect::<Vec<_>>());
        for copy in &copies {
            if let Some(key) = superseder((&stored(copy).key, &copy.line), &copy_lines, &result_lines) {
                let later = copies.iter().chain(&results).map(stored).find(|other| other.key == *key).unwrap();
                let _ = run(self.replica().retire_game(&stored(copy), &later));
            }
        }
    }
}
