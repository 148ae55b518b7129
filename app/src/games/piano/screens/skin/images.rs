//! Turns the player's own pictures into a skin's image. Only their pixels are kept, at a bounded size.

use std::rc::Rc;

use tessera_app::platform::{files, picture};
use tessera_piano::skin::{self, ImageError, MAX_FILE_BYTES, MAX_FILE_PIXELS, Sprite};
use web_sys::{File, ImageBitmap};

use super::wording::image_error;
use crate::games::piano::model::skin::frame_files;
use crate::games::piano::msg;

/// All frames are held in memory at once, so they share one budget of pixels.
async fn decode(file: &File, pixels_left: &mut u64) -> Result<ImageBitmap, ImageError> {
    if file.size() > MAX_FILE_BYTES as f64 {
        return Err(ImageError::TooManyBytes);
    }
    let (width, height) = skin::size_of(&files::read(file).await.ok_or(ImageError::NotAnImage)?)?;
    *pixels_left = pixels_left.checked_sub(u64::from(width) * u64::from(height)).ok_or(ImageError::TooManyPixels)?;
    picture::decode(file).await.ok_or(ImageError::NotAnImage)
}

/// Returns one PNG that has the frames in a row.
pub async fn to_png(sprite: Sprite, files: Vec<File>) -> Result<Rc<[u8]>, String> {
    let mut bitmaps = Vec::new();
    let mut pixels_left = MAX_FILE_PIXELS;
    for file in frame_files(sprite, files, File::name).map_err(image_error)? {
        let bitmap = decode(&file, &mut pixels_left).await;
        bitmaps.push(bitmap.map_err(|error| msg::piano_open_failed(&file.name(), image_error(error)))?);
    }
    let sizes: Vec<_> = bitmaps.iter().map(|bitmap| (bitmap.width(), bitmap.height())).collect();
    let fitting = sprite.fit(&sizes).map_err(image_error)?;
    let png = picture::png(fitting.size, |context| {
        for (bitmap, &((x, y), (width, height))) in bitmaps.iter().zip(&fitting.places) {
            let [x, y, width, height] = [x, y, width, height].map(f64::from);
            let _ = context.draw_image_with_image_bitmap_and_dw_and_dh(bitmap, x, y, width, height);
            bitmap.close();
        }
    });
    Ok(png.await.and_then(|png| skin::plain_png(&png)).ok_or(msg::skin_not_an_image())?.into())
}
