//! Puts a scene on the page's canvas.

use tessera_life::lab::{Frame, Scene};
use tessera_life::raster::{Rgb, mix};
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{ImageData, OffscreenCanvas, OffscreenCanvasRenderingContext2d as Context};

const SELECTION: Rgb = [56, 132, 244];

pub struct Painter {
    screen: Context,
    /// The cells at one pixel each, to be scaled onto the screen.
    cells: Context,
    version: Option<u64>,
    last: Option<Scene>,
}

fn context(canvas: &OffscreenCanvas) -> Result<Context, JsValue> {
    let options = js_sys::Object::new();
    js_sys::Reflect::set(&options, &"alpha".into(), &false.into())?;
    Ok(canvas.get_context_with_context_options("2d", &options)?.ok_or("no canvas context")?.unchecked_into())
}

fn css([red, green, blue]: Rgb, percent: u8) -> String {
    format!("rgb({red} {green} {blue} / {percent}%)")
}

/// Warm on paper and cool on ink, like the page around it.
fn grey(scene: &Scene) -> Rgb {
    if scene.colours.dead[0] > 128 { [136, 128, 116] } else { [116, 123, 156] }
}

fn resize(canvas: &OffscreenCanvas, width: u32, height: u32) {
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
}

impl Painter {
    pub fn new(canvas: OffscreenCanvas) -> Result<Self, JsValue> {
        Ok(Self { screen: context(&canvas)?, cells: context(&OffscreenCanvas::new(1, 1)?)?, version: None, last: None })
    }

    pub fn paint(&mut self, scene: Scene, pixels: &[u8]) {
        if self.last.as_ref() == Some(&scene) {
            return;
        }
        resize(&self.screen.canvas(), scene.size.0 as u32, scene.size.1 as u32);
        // A lost context draws nothing, and the next frame tries again.
        if self.paint_cells(&scene, pixels).is_ok() {
            self.paint_lines(&scene);
            self.paint_frames(&scene);
            self.last = Some(scene);
        }
    }

    fn paint_cells(&mut self, scene: &Scene, pixels: &[u8]) -> Result<(), JsValue> {
        let ((columns, rows), [left, top, width, height]) =
            ((scene.pixels.0 as u32, scene.pixels.1 as u32), scene.place);
        let buffer = self.cells.canvas();
        if self.version.replace(scene.version) != Some(scene.version) {
            // Panning changes the size by one all the time, so it only grows.
            resize(&buffer, buffer.width().max(columns), buffer.height().max(rows));
            self.cells.put_image_data(
                &ImageData::new_with_u8_clamped_array_and_sh(Clamped(pixels), columns, rows)?,
                0.0,
                0.0,
            )?;
        }
        // Each pixel is enlarged, never reduced, so none is lost.
        self.screen.set_image_smoothing_enabled(false);
        self.screen.draw_image_with_offscreen_canvas_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
            &buffer,
            0.0,
            0.0,
            columns.into(),
            rows.into(),
            left,
            top,
            width,
            height,
        )
    }

    fn paint_lines(&self, scene: &Scene) {
        let Some((step, first_column, first_row)) = scene.lines else { return };
        let ((width, height), thickness) = (scene.size, (step / 22.0).round().max(1.0));
        for (strength, only_tenths) in [(0.13, false), (0.27, true)] {
            self.screen.set_fill_style_str(&css(mix(scene.colours.dead, grey(scene), strength), 100));
            let places = |start: f64, count: usize, first: u8| {
                let wanted = (0..count).filter(move |index| !only_tenths || (index + usize::from(first)) % 10 == 0);
                wanted.map(move |index| start + index as f64 * step)
            };
            places(scene.place[0], scene.pixels.0, first_column)
                .for_each(|x| self.screen.fill_rect(x, 0.0, thickness, height));
            places(scene.place[1], scene.pixels.1, first_row)
                .for_each(|y| self.screen.fill_rect(0.0, y, width, thickness));
        }
    }

    fn outline(&self, [left, top, width, height]: Frame, colour: &str, thickness: f64) {
        self.screen.set_stroke_style_str(colour);
        self.screen.set_line_width(thickness);
        self.screen.stroke_rect(left - thickness / 2.0, top - thickness / 2.0, width + thickness, height + thickness);
    }

    fn paint_frames(&self, scene: &Scene) {
        let (thin, (screen_width, screen_height)) = (scene.ratio.round().max(1.0), scene.size);
        if let Some(frame @ [left, top, width, height]) = scene.grid {
            self.screen.set_fill_style_str(&css(mix(scene.colours.dead, grey(scene), 0.22), 100));
            self.screen.fill_rect(0.0, 0.0, screen_width, top.max(0.0));
            self.screen.fill_rect(0.0, 0.0, left.max(0.0), screen_height);
            self.screen.fill_rect(0.0, top + height, screen_width, screen_height + 99.0);
            self.screen.fill_rect(left + width, 0.0, screen_width + 99.0, screen_height);
            self.outline(frame, &css(grey(scene), 100), thin);
        }
        if let Some(frame @ [left, top, width, height]) = scene.selection {
            self.screen.set_fill_style_str(&css(SELECTION, 14));
            self.screen.fill_rect(left, top, width, height);
            self.outline(frame, &css(SELECTION, 100), 2.0 * thin);
        }
        scene.ghost.inspect(|&frame| self.outline(frame, &css(scene.colours.alive, 45), thin));
        scene.cursor.inspect(|&frame| self.outline(frame, &css(scene.colours.dead.map(|it| !it), 100), 2.0 * thin));
    }
}
