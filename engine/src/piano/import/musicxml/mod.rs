//! MusicXML: `tree` parses it, `part` writes each part into shared `bars`, `route` follows the repeats, and `play`
//! lays the bars end to end.

mod archive;
mod bars;
mod marks;
mod note;
mod part;
mod play;
mod route;
mod tree;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub use archive::unpack;

use super::draft::{Draft, name};
use super::{ImportError, Legacy};
use crate::piano::notation;
use crate::text;
use bars::Bar;
use part::Part;
use tree::{Element, Tree};

const MAX_PARTS: usize = 1000;

/// Programs declare UTF-16 or Latin-1 over UTF-8, so the declaration only counts for bytes that are not Unicode.
fn decode<'a>(bytes: &'a [u8], legacy: Legacy) -> Result<Cow<'a, str>, ImportError> {
    let declared = || {
        let head = String::from_utf8_lossy(bytes.get(..200).unwrap_or(bytes));
        let label = head.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
        legacy(label, bytes).filter(|text| text.trim_start().starts_with('<'))
    };
    let older = || declared().or_else(|| notation::decode(bytes, legacy).ok()).map(Cow::Owned);
    text::decode(bytes).ok().or_else(older).ok_or(ImportError::NotText)
}

fn first_name<'a>(elements: impl Iterator<Item = Element<'a>>) -> String {
    elements.map(|element| name(element.text())).find(|text| !text.is_empty()).unwrap_or_default()
}

fn read_heading(root: Element, draft: &mut Draft) {
    let printed = |kind: &'static str| {
        root.all("credit").filter(move |it| it.text_of("credit-type") == kind).flat_map(|it| it.all("credit-words"))
    };
    let titles = root.all("work").flat_map(|work| work.all("work-title")).chain(root.all("movement-title"));
    draft.title = first_name(titles.chain(printed("title")));
    let stated = |what| root.all("identification").flat_map(move |it| it.all(what));
    let composers = stated("creator").filter(|creator| creator.attribute("type") == Some("composer"));
    draft.credit = first_name(composers.chain(printed("composer")).chain(stated("creator")).chain(stated("rights")));
}

/// By part, the elements that hold the music of each of its bars, with the bar's index.
type Music<'a> = Vec<(&'a str, Vec<(usize, Element<'a>)>)>;

fn music(root: Element<'_>) -> Result<Music<'_>, ImportError> {
    let mut music = Music::new();
    match root.name() {
        "score-partwise" => {
            let parts = root.all("part").take(MAX_PARTS + 1);
            music.extend(parts.map(|part| (part.id(), part.all("measure").enumerate().collect())));
        }
        "score-timewise" => {
            let mut places = BTreeMap::new();
            for (index, measure) in root.all("measure").enumerate() {
                for part in measure.all("part") {
                    let place = *places.entry(part.id()).or_insert(music.len());
                    match music.get_mut(place) {
                        Some((_, measures)) => measures.push((index, part)),
                        None if place > MAX_PARTS => return Err(ImportError::TooLong),
                        None => music.push((part.id(), vec![(index, part)])),
                    }
                }
            }
        }
        other => return Err(ImportError::NotMusicXml { root: name(other).chars().take(40).collect() }),
    }
    if music.len() > MAX_PARTS { Err(ImportError::TooLong) } else { Ok(music) }
}

pub fn read(bytes: &[u8], legacy: Legacy) -> Result<Draft, ImportError> {
    let text = decode(bytes, legacy)?;
    let tree = Tree::parse(&text)?;
    let root = tree.root();
    let mut draft = Draft::default();
    read_heading(root, &mut draft);
    let listed = root.all("part-list").flat_map(|list| list.all("score-part"));
    let mut listed: BTreeMap<&str, Element> = listed.map(|part| (part.id(), part)).collect();
    let mut bars: Vec<Bar> = Vec::new();
    for (id, measures) in music(root)? {
        let mut part = Part::new(listed.remove(id), draft.tracks.len());
        for (index, measure) in measures {
            if index >= route::MAX_BARS {
                return Err(ImportError::TooLong);
            }
            bars.resize_with(bars.len().max(index + 1), Bar::default);
            part.read(measure, &mut bars[index], &mut draft);
        }
        draft.tracks.extend(part.tracks());
    }
    bars::settle(&mut bars, &mut draft);
    let route = route::follow(bars.iter().map(|bar| bar.marks).collect(), &mut draft)?;
    play::play(&bars, &route, &mut draft)?;
    Ok(draft)
}
