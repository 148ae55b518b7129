//! Reads the LifeViewer script in a pattern's comments, which stands between `[[` and `]]`. Of its many commands, those
//! are understood that say how the pattern is first shown.

use std::borrow::Cow;

/// These commands change the cells. The others only change how they are shown.
const CELL_COMMANDS: [&str; 5] = ["PASTE", "PASTET", "RANDOMIZE", "RANDCELLS", "KILLGLIDERS"];
const MAX_LABELS: usize = 1000;
const MAX_LABEL_CHARS: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The text is centred on this cell.
    pub cell: (f64, f64),
    /// It is meant to be read when a cell is about this many pixels wide.
    pub zoom: f64,
    pub text: String,
    /// It shows from the first of these generations to the second.
    pub generations: (f64, f64),
    /// It moves this many columns and rows in each generation.
    pub drift: (f64, f64),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// A cell is this many pixels wide.
    pub zoom: Option<f64>,
    /// The middle of the view is this many columns and rows from that of the pattern.
    pub offset: [Option<f64>; 2],
    pub steps_per_second: Option<f64>,
    pub generations_per_step: Option<f64>,
    pub follows: bool,
    pub labels: Vec<Label>,
    /// This is the first command that would change the cells.
    pub cell_command: Option<&'static str>,
}

/// Makes comments of the lines of each script that stands by itself, so that it may be anywhere among the cells.
pub(super) fn as_comments(text: &str) -> Cow<'_, str> {
    // Looking for one character is many times quicker in wasm than looking for two.
    if !text.find('[').is_some_and(|at| text[at..].contains("[[")) {
        return text.into();
    }
    let last_end = text.rfind("]]").unwrap_or(0);
    let mut commented = String::with_capacity(text.len());
    let (mut is_in_script, mut offset) = (false, 0);
    for line in text.split_inclusive(['\n', '\r']) {
        is_in_script |= line.split_whitespace().next() == Some("[[") && offset < last_end;
        // A script that is never closed must not swallow the pattern.
        is_in_script &= !crate::rle::is_header(line) || !line.contains(',');
        let needs_mark = is_in_script && !line.trim().is_empty() && !line.starts_with('#');
        commented.extend([if needs_mark { "#C " } else { "" }, line]);
        is_in_script &= !line.contains("]]");
        offset += line.len();
    }
    commented.into()
}

/// Yields the words of the scripts in a text. A quoted text is one word, with its first quotation mark.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_script = false;
    std::iter::from_fn(move || {
        loop {
            text = text.trim_start();
            let quoted = text.strip_prefix('"').filter(|_| is_in_script).and_then(|rest| rest.find('"'));
            let word;
            (word, text) = text
                .split_at(quoted.map(|end| end + 1).or_else(|| text.find(char::is_whitespace)).unwrap_or(text.len()));
            text = &text[usize::from(quoted.is_some())..];
            match word {
                "" => return None,
                "[[" | "]]" => is_in_script = word == "[[",
                _ if is_in_script => return Some(word),
                _ => {}
            }
        }
    })
}

/// A number may be a fraction, such as `-1/3`.
fn number(word: &str) -> Option<f64> {
    let (above, below) = word.split_once('/').unwrap_or((word, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|number| number.is_finite())
}

/// A negative zoom counts cells for each pixel.
fn zoom(number: f64) -> Option<f64> {
    Some(if number < 0.0 { -1.0 / number } else { number }).filter(|&zoom| zoom > 0.0)
}

impl Script {
    pub fn read<'a>(comments: impl Iterator<Item = &'a str>) -> Self {
        let text = comments.collect::<Vec<_>>().join("\n");
        let mut words = words(&text).peekable();
        let mut script = Self::default();
        // After the first stop of a tour, the commands are about later generations.
        let mut is_at_start = true;
        let (mut generations, mut drift) = ((0.0, f64::MAX), (0.0, 0.0));
        while let Some(command) = words.next() {
            let numbers: Vec<f64> =
                std::iter::from_fn(|| words.next_if(|it| number(it).is_some()).and_then(number)).collect();
            match (command, &*numbers) {
                ("T", &[generation]) => is_at_start &= generation == 0.0,
                ("PAUSE", _) | ("POI", _) => is_at_start = false,
                ("ZOOM" | "Z", &[number]) if is_at_start => script.zoom = zoom(number),
                ("X" | "Y", &[cells]) if is_at_start => script.offset[usize::from(command == "Y")] = Some(cells),
                ("GPS", &[rate]) if is_at_start && rate > 0.0 => script.steps_per_second = Some(rate),
                ("STEP", &[step]) if is_at_start && step > 0.0 => script.generations_per_step = Some(step),
                ("AUTOFIT" | "TRACK" | "TRACKLOOP" | "TRACKBOX", _) if is_at_start => {
                    script.follows = words.peek() != Some(&"OFF")
                }
                ("LABELT", &[first, last, ..]) => generations = (first, last),
                ("LABELT", []) => generations = (0.0, f64::MAX),
                ("LABELTRACK", &[x, y]) => drift = (x, y),
                ("LABELTRACK", []) => drift = (0.0, 0.0),
                ("LABEL", &[x, y, number, ..]) if script.labels.len() < MAX_LABELS => {
                    words.next_if_eq(&"FIXED");
                    if let Some((text, zoom)) = words.next_if(|word| word.starts_with('"')).zip(zoom(number)) {
                        let text =
                            text[1..].replace('\n', " ").replace("\\n", "\n").chars().take(MAX_LABEL_CHARS).collect();
                        script.labels.push(Label { cell: (x, y), zoom, text, generations, drift });
                    }
                }
                _ => script.cell_command = script.cell_command.or(CELL_COMMANDS.into_iter().find(|it| *it == command)),
            }
        }
        script
    }

    /// LifeViewer takes 60 steps a second unless it is told otherwise.
    pub fn generations_per_second(&self) -> Option<f64> {
        let is_stated = self.steps_per_second.or(self.generations_per_step).is_some();
        is_stated.then(|| self.steps_per_second.unwrap_or(60.0) * self.generations_per_step.unwrap_or(1.0))
    }
}
