//! The Gomocup protocol, with Yixin's `YXBOARD` and `YXSHOWFORBID`: lines in, and lines out.

use tessera_core::text::excerpt;

use super::search::{Clock, Engine, Limits, Position};
use super::{Level, Point, Rule, SIZE, Stone};

const MAX_TABLE_BYTES: i64 = 32 << 20;
/// The program and its pattern tables take this much, besides the transposition table.
const OTHER_BYTES: i64 = 24 << 20;
/// The time that is left for the game is divided by this, to limit the time for one move.
const MOVES_TO_GO: i64 = 16;
const RULE_EXACT: i64 = 1;
const RULE_RENJU: i64 = 4;

type Answer = Result<String, String>;

/// The lines between `BOARD` and `DONE`.
struct BoardListing {
    must_move: bool,
    /// The first bad line replaces the stones with an error, which is reported at `DONE`.
    stones: Result<Vec<(Point, bool)>, String>,
}

pub struct Brain {
    engine: Option<Engine>,
    /// Each stone comes with whether it is the engine's own.
    stones: Vec<(Point, bool)>,
    listing: Option<BoardListing>,
    rule: i64,
    table_bytes: i64,
    turn_ms: i64,
    match_ms: i64,
    left_ms: Option<i64>,
}

impl Default for Brain {
    fn default() -> Self {
        let table_bytes = MAX_TABLE_BYTES;
        let turn_ms = Level::MAX_THINKING_MS.into();
        Self {
            engine: None,
            stones: Vec::new(),
            listing: None,
            rule: 0,
            table_bytes,
            turn_ms,
            match_ms: 0,
            left_ms: None,
        }
    }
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

fn add_stone(stones: &mut Vec<(Point, bool)>, [x, y]: [i32; 2], is_own: bool) -> Result<(), String> {
    let point = Point::new(x, y).ok_or_else(|| format!("{x},{y} is off the board"))?;
    if stones.iter().any(|stone| stone.0 == point) {
        return Err(format!("{x},{y} already has a stone"));
    }
    stones.push((point, is_own));
    Ok(())
}

impl BoardListing {
    fn with_line(mut self, line: &str) -> Self {
        if !line.is_empty()
            && let Ok(stones) = &mut self.stones
        {
            let added = parse_numbers(line).and_then(|[x, y, whose]| match whose {
                1 | 2 => add_stone(stones, [x, y], whose == 1),
                _ => Err(format!("{x},{y} is neither player's, and continuous games are not played")),
            });
            self.stones = added.and(self.stones);
        }
        self
    }
}

impl Brain {
    /// Handles one line, and returns the answer if it calls for one. The clock must start when the line arrives.
    pub fn handle_line(&mut self, line: &str, clock: Clock) -> Option<String> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let answer = match (word.to_ascii_uppercase().as_str(), self.listing.take()) {
            ("DONE", Some(listing)) => self.finish_listing(listing, clock)?,
            (_, Some(listing)) => {
                self.listing = Some(listing.with_line(line));
                return None;
            }
            ("", _) => return None,
            ("INFO", _) => {
                self.apply_setting(rest);
                return None;
            }
            (word @ ("BOARD" | "YXBOARD"), _) => {
                self.listing = Some(BoardListing { must_move: word == "BOARD", stones: Ok(Vec::new()) });
                return None;
            }
            ("ABOUT", _) => {
                Ok(format!(r#"name="Tessera", version="{}", author="The Tessera project""#, env!("CARGO_PKG_VERSION")))
            }
            ("START", _) => parse_numbers(rest).and_then(|[size]| self.start([size; 2])),
            ("RECTSTART", _) => parse_numbers(rest).and_then(|sides| self.start(sides)),
            ("RESTART", _) => self.start([SIZE; 2]),
            ("BEGIN", _) => self.play(self.stones.clone(), clock),
            ("TURN", _) => {
                let mut stones = self.stones.clone();
                parse_numbers(rest)
                    .and_then(|place| add_stone(&mut stones, place, false))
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
                let bytes =
                    if value > 0 { (value - OTHER_BYTES).clamp(1 << 16, MAX_TABLE_BYTES) } else { MAX_TABLE_BYTES };
                if std::mem::replace(&mut self.table_bytes, bytes) != bytes && self.engine.take().is_some() {
                    self.engine = Some(Engine::new(bytes as usize));
                }
            }
            _ => {}
        }
    }

    fn start(&mut self, sides: [i32; 2]) -> Answer {
        if sides != [SIZE; 2] {
            return Err("only 15x15 is played".into());
        }
        // The rule may be set later, when the clock is already running, so the tables for all rules are built now.
        for rule in Rule::ALL {
            drop(Position::new(rule));
        }
        self.engine.get_or_insert_with(|| Engine::new(self.table_bytes as usize)).clear_table();
        self.stones = Vec::new();
        self.left_ms = (self.match_ms > 0).then_some(self.match_ms);
        Ok("OK".into())
    }

    fn finish_listing(&mut self, listing: BoardListing, clock: Clock) -> Option<Answer> {
        match listing.stones {
            Ok(stones) if !listing.must_move => self.stones = stones,
            stones => return Some(stones.and_then(|stones| self.play(stones, clock))),
        }
        None
    }

    fn take_back(&mut self, [x, y]: [i32; 2]) -> Answer {
        let index = self.stones.iter().position(|stone| Some(stone.0) == Point::new(x, y));
        self.stones.remove(index.ok_or_else(|| format!("{x},{y} has no stone"))?);
        Ok("OK".into())
    }

    /// Builds the position in which the engine has the colour `own` and is to move.
    fn position(&self, stones: &[(Point, bool)], own: Stone) -> Result<Position, String> {
        let rule = match self.rule {
            0 => Rule::Freestyle,
            RULE_EXACT => Rule::Exact,
            bits if bits & !RULE_EXACT == RULE_RENJU => Rule::Renju,
            bits => return Err(format!("rule {bits} is not played: only 0, 1 and 4 are")),
        };
        Ok(Position::arranged(
            rule,
            stones.iter().map(|&(point, is_own)| (point, if is_own { own } else { !own })),
            own,
        ))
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
            .map(|(point, _)| format!("{:02}{:02}", point.column(), point.row()));
        Ok(format!("FORBID {}.", points.collect::<String>()))
    }

    /// Makes a move. The given stones replace the current ones only if that succeeds.
    fn play(&mut self, mut stones: Vec<(Point, bool)>, clock: Clock) -> Answer {
        let has_fewer = 2 * stones.iter().filter(|stone| stone.1).count() < stones.len();
        let mut position = self.position(&stones, if has_fewer { Stone::White } else { Stone::Black })?;
        let allowed_ms =
            self.left_ms.map_or(self.turn_ms, |left| self.turn_ms.min(left / MOVES_TO_GO)).clamp(0, i32::MAX.into());
        // The answer has yet to cross a pipe, and the process may be kept waiting.
        let ms = (allowed_ms - (6 + allowed_ms / 16).min(100)).max(1) as u32;
        let engine = self.engine.as_mut().ok_or("START must come first")?;
        let best =
            engine.think(&mut position, Limits::ms(ms), clock, &mut |_| {}).ok_or("there is no legal move")?.best;
        stones.push((best, true));
        self.stones = stones;
        self.left_ms = self.left_ms.map(|left| left.saturating_sub(clock().into()));
        Ok(format!("{},{}", best.column(), best.row()))
    }
}
