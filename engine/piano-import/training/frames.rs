//! Turns samples on standard input (mono, little-endian `f32`) into the frames that the critic is trained on.

use std::io::{Read, Result, Write, stdin, stdout};

use tessera_piano_import::transcribe::listener::Listener;

fn main() -> Result<()> {
    let (mut bytes, mut listener) = (Vec::new(), Listener::default());
    stdin().read_to_end(&mut bytes)?;
    listener.push(&bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)).collect::<Vec<_>>());
    let rows = listener.finish().into_iter().flat_map(|it| [&it.starting[..], &it.sounding, &it.levels].concat());
    stdout().write_all(&rows.collect::<Vec<_>>())
}
