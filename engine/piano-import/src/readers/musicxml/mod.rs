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

use std::collections::BTreeMap;

use tessera_core::text::{Encoding, decode};

use super::ImportError;
use super::draft::{Draft, name};
use bars::Bar;
use part::Part;
use tree::{Element, Tree};

pub use archive::unpack;

const MAX_PARTS: usize = 1000;

/// The encoding that the XML declaration names.
fn declared_encoding(bytes: &[u8]) -> Encoding {
    let declaration = bytes[..bytes.len().min(200)].split(|&byte| byte == b'>').next().unwrap_or_default();
    let start = declaration.windows(8).position(|window| window == b"encoding");
    let label = start.and_then(|start| declaration[start..].split(|byte| b"\"'".contains(byte)).nth(1));
    label.map_or(Encoding::Undeclared, Encoding::named)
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

pub fn read(bytes: &[u8]) -> Result<Draft, ImportError> {
    let text = decode(bytes, declared_encoding(bytes)).text;
    if text.contains('\0') {
        return Err(ImportError::NotText);
    }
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
