//! This program turns samples on standard input (mono, little-endian `f32`) into the frames that the classifier is
//! trained on.

use std::io::{Read, Result, Write, stdin, stdout};

use tessera_piano_import::transcribe::listener::Listener;

fn main() -> Result<()> {
    let mut bytes = Vec::new();
    let mut listener = Listener::default();
    stdin().read_to_end(&mut bytes)?;
    listener.push(&bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)).collect::<Vec<_>>());
    let rows = listener.finish().into_iter().flat_map(|it| [&it.starting[..], &it.sounding, &it.levels].concat());
    stdout().write_all(&rows.collect::<Vec<_>>())
}
