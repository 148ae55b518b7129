//! The player's own pictures on their way into a skin. Only their pixels are kept, at a bounded size.

use std::rc::Rc;

use tessera_app::platform::{files, picture};
use tessera_piano::skin::{self, ImageError, MAX_FILE_BYTES, MAX_FILE_PIXELS, MAX_FRAMES, Sprite};
use web_sys::{File, ImageBitmap};

use crate::games::piano::msg;

fn wording(error: ImageError) -> &'static str {
    match error {
        ImageError::TooManyBytes => msg::skin_too_many_bytes(),
        ImageError::TooManyPixels => msg::skin_too_many_pixels(),
        ImageError::NotAnImage => msg::skin_not_an_image(),
        ImageError::TooManyFrames => msg::skin_too_many_frames(),
    }
}

/// All frames are held at once, so they share the `pixels_left`.
async fn decode(file: &File, pixels_left: &mut u64) -> Result<ImageBitmap, ImageError> {
    if file.size() > MAX_FILE_BYTES as f64 {
        return Err(ImageError::TooManyBytes);
    }
    let (width, height) = skin::size_of(&files::read(file).await.ok_or(ImageError::NotAnImage)?)?;
    *pixels_left = pixels_left.checked_sub(u64::from(width) * u64::from(height)).ok_or(ImageError::TooManyPixels)?;
    picture::decode(file).await.ok_or(ImageError::NotAnImage)
}

/// The hero's frames go in the order of their names.
pub async fn import(sprite: Sprite, mut files: Vec<File>) -> Result<Rc<[u8]>, String> {
    files.sort_by_key(|file| (file.name().len(), file.name()));
    files.truncate(if matches!(sprite, Sprite::Hero(_)) { usize::MAX } else { 1 });
    if files.len() > MAX_FRAMES as usize {
        return Err(wording(ImageError::TooManyFrames).into());
    }
    let (mut bitmaps, mut pixels_left) = (Vec::new(), MAX_FILE_PIXELS);
    for file in &files {
        bitmaps.push(
            decode(file, &mut pixels_left)
                .await
                .map_err(|error| msg::piano_open_failed(&file.name(), wording(error)))?,
        );
    }
    let fitting =
        sprite.fit(&bitmaps.iter().map(|it| (it.width(), it.height())).collect::<Vec<_>>()).map_err(wording)?;
    let png = picture::png(fitting.size, |context| {
        for (bitmap, &((x, y), (width, height))) in bitmaps.iter().zip(&fitting.places) {
            let _ = context.draw_image_with_image_bitmap_and_dw_and_dh(
                bitmap,
                x.into(),
                y.into(),
                width.into(),
                height.into(),
            );
            bitmap.close();
        }
    });
    Ok(png.await.and_then(|png| skin::plain_png(&png)).ok_or(msg::skin_not_an_image())?.into())
}
