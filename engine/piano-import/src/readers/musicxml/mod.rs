//! This module reads MusicXML. `tree` parses it, `part` writes each part into shared `bars`, `repeats` finds the order
//! of the bars, and `play` lays them end to end.

mod archive;
mod bars;
mod marks;
mod note;
mod part;
mod play;
mod repeats;
mod tree;

use std::collections::BTreeMap;

use tessera_core::text::{Encoding, decode};

use super::ImportError;
use super::draft::Draft;
use super::names::clean_name;
use bars::Bar;
use part::Part;
use tree::{Element, Tree};

pub use archive::unpack;

const MAX_PARTS: usize = 1000;

/// Returns the encoding that the XML declaration names.
fn declared_encoding(bytes: &[u8]) -> Encoding {
    let declaration = bytes[..bytes.len().min(200)].split(|&byte| byte == b'>').next().unwrap_or_default();
    let start = declaration.windows(8).position(|window| window == b"encoding");
    let label = start.and_then(|start| declaration[start..].split(|byte| b"\"'".contains(byte)).nth(1));
    label.map_or(Encoding::Undeclared, Encoding::named)
}

fn first_name<'a>(elements: impl Iterator<Item = Element<'a>>) -> String {
    elements.map(|element| clean_name(element.text())).find(|text| !text.is_empty()).unwrap_or_default()
}

fn read_heading(root: Element, draft: &mut Draft) {
    let printed = |kind: &'static str| {
        root.children_named("credit")
            .filter(move |it| it.text_of("credit-type") == kind)
            .flat_map(|it| it.children_named("credit-words"))
    };
    let titles = root
        .children_named("work")
        .flat_map(|work| work.children_named("work-title"))
        .chain(root.children_named("movement-title"));
    draft.title = first_name(titles.chain(printed("title")));
    let stated = |what| root.children_named("identification").flat_map(move |it| it.children_named(what));
    let composers = stated("creator").filter(|creator| creator.attribute("type") == Some("composer"));
    draft.credit = first_name(composers.chain(printed("composer")).chain(stated("creator")).chain(stated("rights")));
}

/// This lists each part's id with its bars. A bar is given as its index and the element that holds its music.
type BarsByPart<'a> = Vec<(&'a str, Vec<(usize, Element<'a>)>)>;

fn parts(root: Element<'_>) -> Result<BarsByPart<'_>, ImportError> {
    let mut parts = BarsByPart::new();
    match root.name() {
        "score-partwise" => {
            let elements = root.children_named("part").take(MAX_PARTS + 1);
            parts.extend(elements.map(|part| (part.id(), part.children_named("measure").enumerate().collect())));
        }
        "score-timewise" => {
            let mut places = BTreeMap::new();
            for (index, measure) in root.children_named("measure").enumerate() {
                for part in measure.children_named("part") {
                    let place = *places.entry(part.id()).or_insert(parts.len());
                    match parts.get_mut(place) {
                        Some((_, measures)) => measures.push((index, part)),
                        None if place > MAX_PARTS => return Err(ImportError::TooLong),
                        None => parts.push((part.id(), vec![(index, part)])),
                    }
                }
            }
        }
        other => return Err(ImportError::NotMusicXml { root: clean_name(other).chars().take(40).collect() }),
    }
    if parts.len() > MAX_PARTS { Err(ImportError::TooLong) } else { Ok(parts) }
}

pub fn read(bytes: &[u8]) -> Result<Draft, ImportError> {
    let text = decode(bytes, declared_encoding(bytes)).text;
    if text.contains('\0') {
        return Err(ImportError::NotText);
    }
    let tree = Tree::parse(&text)?;
    let root = tree.root();
    let mut draft = Draft::default();
    read_heading(root, &mut draft);
    let listed = root.children_named("part-list").flat_map(|list| list.children_named("score-part"));
    let mut listed: BTreeMap<&str, Element> = listed.map(|part| (part.id(), part)).collect();
    let mut bars: Vec<Bar> = Vec::new();
    for (id, measures) in parts(root)? {
        let mut part = Part::new(listed.remove(id), draft.tracks.len());
        for (index, measure) in measures {
            if index >= repeats::MAX_BARS {
                return Err(ImportError::TooLong);
            }
            bars.resize_with(bars.len().max(index + 1), Bar::default);
            part.read(measure, &mut bars[index], &mut draft);
        }
        draft.tracks.extend(part.tracks());
    }
    bars::complete(&mut bars, &mut draft);
    let order = repeats::playing_order(bars.iter().map(|bar| bar.marks).collect(), &mut draft)?;
    play::play(&bars, &order, &mut draft)?;
    Ok(draft)
}
