//! The Gomocup protocol, with `SWAP2BOARD` and Yixin's `YXBOARD` and `YXSHOWFORBID`: lines in, and lines out.

use tessera_core::text::excerpt;

use super::opening::{Choice, OpeningRule, Step};
use super::search::{Clock, Engine, Limits, Position};
use super::{Game, Level, Point, Rule, Size, Stone, opening_step};

const MIN_TABLE_BYTES: i64 = 1 << 16;
const MAX_TABLE_BYTES: i64 = 256 << 20;
/// The transposition table grows to no more than this unless the manager states a limit of memory.
const DEFAULT_TABLE_BYTES: i64 = 32 << 20;
/// Setting up a table takes time, so it gets no more than this for each millisecond of a move.
const TABLE_BYTES_PER_MS: i64 = 256 << 10;
/// The program and its pattern tables take this much, besides the transposition table.
const OTHER_BYTES: i64 = 20 << 20;
/// The time that is left for the game is divided by this, to limit the time for one move.
const MOVES_TO_GO: i64 = 16;
const RULE_EXACT: i64 = 1;
const RULE_RENJU: i64 = 4;

type Answer = Result<String, String>;

/// The commands that are followed by lines of stones.
#[derive(Clone, Copy, PartialEq)]
enum Listed {
    Board,
    YxBoard,
    Swap2Board,
}

/// The lines between such a command and `DONE`.
struct BoardListing {
    command: Listed,
    /// The first bad line replaces the stones with an error, which is reported at `DONE`.
    stones: Result<Vec<(Point, bool)>, String>,
}

pub struct Brain {
    /// There is no size until `START` has come.
    size: Option<Size>,
    engine: Engine,
    table_bytes: i64,
    /// Each stone comes with whether it is the engine's own.
    stones: Vec<(Point, bool)>,
    listing: Option<BoardListing>,
    seed: u64,
    rule: i64,
    max_table_bytes: i64,
    turn_ms: i64,
    match_ms: i64,
    left_ms: Option<i64>,
}

/// Whether a line asks the program to exit.
pub fn is_end(line: &str) -> bool {
    line.trim().eq_ignore_ascii_case("END")
}

fn parse_numbers<const N: usize>(text: &str) -> Result<[i32; N], String> {
    let numbers: Option<Vec<i32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers
        .and_then(|it| it.try_into().ok())
        .ok_or_else(|| format!("expected {N} number(s), not \"{}\"", excerpt(text)))
}

fn add_stone(stones: &mut Vec<(Point, bool)>, size: Size, [x, y]: [i32; 2], is_own: bool) -> Result<(), String> {
    let point = size.point(x, y).ok_or_else(|| format!("{x},{y} is off the board"))?;
    if stones.iter().any(|stone| stone.0 == point) {
        return Err(format!("{x},{y} already has a stone"));
    }
    stones.push((point, is_own));
    Ok(())
}

fn coordinates(point: Point, size: Size) -> String {
    format!("{},{}", point.column(), size.row(point))
}

impl BoardListing {
    fn with_line(mut self, line: &str, size: Size) -> Self {
        if !line.is_empty()
            && let Ok(stones) = &mut self.stones
        {
            let added = if self.command == Listed::Swap2Board {
                parse_numbers(line).and_then(|place| add_stone(stones, size, place, false))
            } else {
                parse_numbers(line).and_then(|[x, y, whose]| match whose {
                    1 | 2 => add_stone(stones, size, [x, y], whose == 1),
                    _ => Err(format!("{x},{y} is neither player's, and continuous games are not played")),
                })
            };
            self.stones = added.and(self.stones);
        }
        self
    }
}

impl Brain {
    /// The seed varies the openings that the brain offers.
    pub fn new(seed: u64) -> Self {
        Self {
            size: None,
            engine: Engine::new(MIN_TABLE_BYTES as usize),
            table_bytes: MIN_TABLE_BYTES,
            stones: Vec::new(),
            listing: None,
            seed,
            rule: 0,
            max_table_bytes: DEFAULT_TABLE_BYTES,
            turn_ms: Level::MAX_THINKING_MS.into(),
            match_ms: 0,
            left_ms: None,
        }
    }

    /// Handles one line, and returns the answer if it calls for one. The clock must start when the line arrives.
    pub fn handle_line(&mut self, line: &str, clock: Clock) -> Option<String> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let answer = match (word.to_ascii_uppercase().as_str(), self.listing.take()) {
            ("DONE", Some(listing)) => self.finish_listing(listing, clock)?,
            (_, Some(listing)) => {
                self.listing = Some(listing.with_line(line, self.size()));
                return None;
            }
            ("", _) => return None,
            ("INFO", _) => {
                self.apply_setting(rest);
                return None;
            }
            ("BOARD", _) => return self.begin_listing(Listed::Board),
            ("YXBOARD", _) => return self.begin_listing(Listed::YxBoard),
            ("SWAP2BOARD", _) => return self.begin_listing(Listed::Swap2Board),
            ("ABOUT", _) => {
                Ok(format!(r#"name="Tessera", version="{}", author="The Tessera project""#, env!("CARGO_PKG_VERSION")))
            }
            ("START", _) => parse_numbers(rest).and_then(|[size]| self.start([size; 2])),
            ("RECTSTART", _) => parse_numbers(rest).and_then(|sides| self.start(sides)),
            ("RESTART", _) => self.start([self.size().lines(); 2]),
            ("BEGIN", _) => self.play(self.stones.clone(), clock),
            ("TURN", _) => {
                let mut stones = self.stones.clone();
                parse_numbers(rest)
                    .and_then(|place| add_stone(&mut stones, self.size(), place, false))
                    .and_then(|()| self.play(stones, clock))
            }
            ("TAKEBACK", _) => parse_numbers(rest).and_then(|place| self.take_back(place)),
            ("YXSHOWFORBID", _) => self.forbidden(),
            _ => return Some(format!("UNKNOWN {}", excerpt(word))),
        };
        Some(answer.unwrap_or_else(|cause| format!("ERROR {cause}")))
    }

    /// A setting that is unknown or unreadable is ignored, since `INFO` has no answer.
    fn apply_setting(&mut self, setting: &str) {
        let Some((key, value)) = setting.split_once(char::is_whitespace) else { return };
        let Ok(value) = value.trim().parse::<i64>() else { return };
        match key.to_ascii_lowercase().as_str() {
            "timeout_turn" => self.turn_ms = value,
            "timeout_match" => {
                self.match_ms = value;
                self.left_ms = (value > 0).then_some(value);
            }
            "time_left" => self.left_ms = Some(value),
            "rule" => self.rule = value,
            "max_memory" => {
                let spare_bytes = if value > 0 { value - OTHER_BYTES } else { MAX_TABLE_BYTES };
                self.max_table_bytes = spare_bytes.clamp(MIN_TABLE_BYTES, MAX_TABLE_BYTES);
                if self.table_bytes > self.max_table_bytes {
                    self.replace_table(MIN_TABLE_BYTES);
                }
            }
            _ => {}
        }
    }

    fn size(&self) -> Size {
        self.size.unwrap_or_default()
    }

    fn replace_table(&mut self, bytes: i64) {
        self.engine.resize_table(bytes as usize);
        self.table_bytes = bytes;
    }

    fn start(&mut self, [columns, rows]: [i32; 2]) -> Answer {
        let size = Size::try_from(columns).ok().filter(|_| columns == rows);
        let size = size.ok_or("only square boards of 9 to 20 lines are played")?;
        // The rule may be set later, when the clock is already running, so the tables for all rules are built now.
        for rule in Rule::ALL {
            drop(Position::new(rule, size));
        }
        self.engine.clear_table();
        self.size = Some(size);
        self.stones = Vec::new();
        self.left_ms = (self.match_ms > 0).then_some(self.match_ms);
        Ok("OK".into())
    }

    /// The command has no answer until `DONE`.
    fn begin_listing(&mut self, command: Listed) -> Option<String> {
        self.listing = Some(BoardListing { command, stones: Ok(Vec::new()) });
        None
    }

    fn finish_listing(&mut self, listing: BoardListing, clock: Clock) -> Option<Answer> {
        match (listing.command, listing.stones) {
            (Listed::YxBoard, Ok(stones)) => self.stones = stones,
            (Listed::Swap2Board, Ok(stones)) => return Some(self.open_by_swap2(&stones, clock)),
            (_, stones) => return Some(stones.and_then(|stones| self.play(stones, clock))),
        }
        None
    }

    fn take_back(&mut self, [x, y]: [i32; 2]) -> Answer {
        let index = self.stones.iter().position(|stone| Some(stone.0) == self.size().point(x, y));
        self.stones.remove(index.ok_or_else(|| format!("{x},{y} has no stone"))?);
        Ok("OK".into())
    }

    fn rule(&self) -> Result<Rule, String> {
        match self.rule {
            0 => Ok(Rule::Freestyle),
            RULE_EXACT => Ok(Rule::Exact),
            bits if bits & !RULE_EXACT == RULE_RENJU => Ok(Rule::Renju),
            bits => Err(format!("rule {bits} is not played: only 0, 1 and 4 are")),
        }
    }

    /// Builds the position in which the engine has the colour `own` and is to move.
    fn position(&self, stones: &[(Point, bool)], own: Stone) -> Result<Position, String> {
        let stones = stones.iter().map(|&(point, is_own)| (point, if is_own { own } else { !own }));
        Ok(Position::arranged(self.rule()?, self.size(), stones, own))
    }

    fn forbidden(&self) -> Answer {
        // Under Renju the stones come in the order of play, so the first is Black's.
        let own = if self.stones.first().is_some_and(|stone| !stone.1) { Stone::White } else { Stone::Black };
        let position = self.position(&self.stones, own)?;
        let applies = position.rule() == Rule::Renju && self.stones.len().is_multiple_of(2);
        let points = position
            .board()
            .fouls()
            .filter(|_| applies)
            .map(|(point, _)| format!("{:02}{:02}", point.column(), self.size().row(point)));
        Ok(format!("FORBID {}.", points.collect::<String>()))
    }

    /// Returns the milliseconds that the answer may take, and makes the table large enough for them.
    fn prepare_search(&mut self) -> Result<u32, String> {
        self.size.ok_or("START must come first")?;
        let allowed_ms =
            self.left_ms.map_or(self.turn_ms, |left| self.turn_ms.min(left / MOVES_TO_GO)).clamp(0, i32::MAX.into());
        let useful_bytes = 1 << (allowed_ms * TABLE_BYTES_PER_MS).clamp(MIN_TABLE_BYTES, self.max_table_bytes).ilog2();
        if useful_bytes > self.table_bytes {
            self.replace_table(useful_bytes);
        }
        // The answer has yet to cross a pipe, and the process may be kept waiting.
        Ok((allowed_ms - (6 + allowed_ms / 16).min(100)).max(1) as u32)
    }

    fn use_up_time(&mut self, clock: Clock) {
        self.left_ms = self.left_ms.map(|left| left.saturating_sub(clock().into()));
    }

    /// Makes a move. The given stones replace the current ones only if that succeeds.
    fn play(&mut self, mut stones: Vec<(Point, bool)>, clock: Clock) -> Answer {
        let has_fewer = 2 * stones.iter().filter(|stone| stone.1).count() < stones.len();
        let mut position = self.position(&stones, if has_fewer { Stone::White } else { Stone::Black })?;
        let limits = Limits::ms(self.prepare_search()?);
        let best = self.engine.think(&mut position, limits, clock, &mut |_| {}).ok_or("there is no legal move")?.best;
        stones.push((best, true));
        self.stones = stones;
        self.use_up_time(clock);
        Ok(coordinates(best, self.size()))
    }

    /// Answers with the stones that the engine places, or with `SWAP` if it takes Black.
    fn open_by_swap2(&mut self, stones: &[(Point, bool)], clock: Clock) -> Answer {
        if ![0, 3, 5].contains(&stones.len()) {
            return Err(format!("SWAP2BOARD takes 0, 3 or 5 stones, not {}", stones.len()));
        }
        let mut game = Game::opened_by(OpeningRule::Swap2, self.rule()?, self.size());
        let mut steps: Vec<Step> = stones.iter().map(|stone| stone.0.into()).collect();
        if stones.len() == 5 {
            steps.insert(3, Choice::AddTwo.into());
        }
        steps.into_iter().try_for_each(|step| game.take(step)).map_err(|refusal| refusal.to_string())?;
        let ms = self.prepare_search()?;
        let seat = game.actor();
        let mut colour = None;
        while game.actor() == seat && game.stage().is_some() {
            self.seed = self.seed.wrapping_add(1);
            // A choice of colour leaves time for what follows it.
            let ms = if game.stage().is_some_and(|it| it.choices().is_empty()) { ms } else { ms / 2 };
            let step = opening_step(&mut self.engine, &game, self.seed, clock, ms).ok_or("there is no legal move")?;
            game.take(step).map_err(|refusal| refusal.to_string())?;
            if let Step::Choice(Choice::Colour(stone)) = step {
                colour = Some(stone);
            }
        }
        let owned = game.moves().iter().enumerate().map(|(ply, &point)| (point, Some(Stone::after(ply)) == colour));
        if colour == Some(Stone::White) {
            return self.play(owned.collect(), clock);
        }
        // Until the opponent has chosen, no stone is the engine's. The manager then lists them all with `BOARD`.
        self.stones = owned.collect();
        self.use_up_time(clock);
        let placed: Vec<String> = game.moves()[stones.len()..].iter().map(|&it| coordinates(it, game.size())).collect();
        Ok(if placed.is_empty() { "SWAP".into() } else { placed.join(" ") })
    }
}
