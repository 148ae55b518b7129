//! This module checks image files without decoding them.

pub const MAX_FILE_BYTES: usize = 32 << 20;
pub const MAX_FILE_PIXELS: u64 = 64_000_000;
const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Any other chunk holds an animation, a colour profile or text about the picture.
const PLAIN_CHUNKS: [&[u8]; 5] = [b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"];

/// A size is a width and a height in pixels.
pub type Size = (u32, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageError {
    TooManyBytes,
    TooManyPixels,
    NotAnImage,
    TooManyFrames,
}

/// Reads the size from a file's header, so that a huge picture is refused before it is decoded.
pub fn size_of(file: &[u8]) -> Result<Size, ImageError> {
    if file.len() > MAX_FILE_BYTES {
        return Err(ImageError::TooManyBytes);
    }
    let size = imagesize::blob_size(file).map_err(|_| ImageError::NotAnImage)?;
    match (size.width as u64).saturating_mul(size.height as u64) {
        0 => Err(ImageError::NotAnImage),
        1..=MAX_FILE_PIXELS => Ok((size.width as u32, size.height as u32)),
        _ => Err(ImageError::TooManyPixels),
    }
}

/// Splits a PNG file into its chunks, each with its length and its checksum. Returns `None` unless they fill the file
/// exactly.
fn chunks(png: &[u8]) -> Option<Vec<&[u8]>> {
    let mut rest = png.strip_prefix(SIGNATURE)?;
    let mut chunks = Vec::new();
    while let Some(&length) = rest.first_chunk() {
        chunks.push(rest.split_off(..(u32::from_be_bytes(length) as usize).checked_add(12)?)?);
    }
    rest.is_empty().then_some(chunks)
}

/// Returns a copy of a PNG file that holds nothing but its pixels.
pub fn plain_png(png: &[u8]) -> Option<Vec<u8>> {
    let plain = chunks(png)?.into_iter().filter(|chunk| PLAIN_CHUNKS.contains(&&chunk[4..8]));
    Some([SIGNATURE].into_iter().chain(plain).collect::<Vec<_>>().concat())
}

/// Tells whether a file is a complete PNG that holds nothing but its pixels.
pub fn is_plain_png(png: &[u8]) -> bool {
    let Some(chunks) = chunks(png) else { return false };
    let names: Vec<&[u8]> = chunks.iter().map(|chunk| &chunk[4..8]).collect();
    matches!(&names[..], [b"IHDR", .., b"IDAT", b"IEND"])
        && names[1..].iter().all(|name| PLAIN_CHUNKS[1..].contains(name))
}
