//! Says what the mouse's buttons and its wheel mean on the Lab's board.

use tessera_life::lab::protocol::Tool;

pub const MIDDLE_BUTTON: i16 = 1;
const RIGHT_BUTTON: i16 = 2;
const PEN_ERASER: i16 = 5;

/// The wheel turns this many pixels to double the size of a cell.
const WHEEL_PIXELS_PER_DOUBLING: f64 = 240.0;
const PINCH_PIXELS_PER_DOUBLING: f64 = 70.0;
const PIXELS_PER_LINE: f64 = 40.0;

pub struct Press {
    /// Buttons are numbered as in the browser's pointer events.
    pub button: i16,
    /// The command key is Ctrl, or Cmd on a Mac.
    pub has_command_key: bool,
    pub has_shift: bool,
}

impl Press {
    /// Returns the tool that this press uses in place of the chosen one, if any.
    pub fn tool(&self) -> Option<Tool> {
        match self.button {
            _ if self.has_command_key => Some(Tool::Pan),
            MIDDLE_BUTTON => Some(Tool::Pan),
            RIGHT_BUTTON | PEN_ERASER => Some(Tool::Erase),
            _ => self.has_shift.then_some(Tool::Select),
        }
    }
}

pub struct WheelTurn {
    pub downwards: f64,
    /// Some mice count in lines.
    pub is_in_pixels: bool,
    /// Browsers report a pinch on a touchpad as a wheel with Ctrl.
    pub is_pinch: bool,
}

impl WheelTurn {
    pub fn zoom_factor(&self) -> f64 {
        let pixels = if self.is_in_pixels { self.downwards } else { self.downwards * PIXELS_PER_LINE };
        let per_doubling = if self.is_pinch { PINCH_PIXELS_PER_DOUBLING } else { WHEEL_PIXELS_PER_DOUBLING };
        (-pixels / per_doubling).clamp(-1.0, 1.0).exp2()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buttons_and_keys_override_the_chosen_tool() {
        let tool = |button, has_command_key, has_shift| Press { button, has_command_key, has_shift }.tool();
        assert_eq!(tool(0, false, false), None);
        assert_eq!(tool(0, false, true), Some(Tool::Select));
        assert_eq!([tool(MIDDLE_BUTTON, false, true), tool(RIGHT_BUTTON, true, false)], [Some(Tool::Pan); 2]);
        assert_eq!([tool(RIGHT_BUTTON, false, true), tool(PEN_ERASER, false, false)], [Some(Tool::Erase); 2]);
    }

    #[test]
    fn one_event_of_the_wheel_at_most_doubles_or_halves_the_zoom() {
        let factor = |downwards, is_in_pixels, is_pinch| WheelTurn { downwards, is_in_pixels, is_pinch }.zoom_factor();
        assert_eq!([factor(-240.0, true, false), factor(-6.0, false, false), factor(-70.0, true, true)], [2.0; 3]);
        assert!((1.4..1.42).contains(&factor(-120.0, true, false)));
        assert_eq!(factor(9000.0, true, false), 0.5);
    }
}
