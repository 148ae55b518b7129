//! Gives the Lab its clock, its canvas and its messages.
//!
//! A message is an array of some JSON and, for some, bytes or a canvas. The first has the memory cap in MiB. Work
//! is done in slices between messages, so nothing that the player does waits for a long step.

use std::cell::RefCell;

use js_sys::Uint8Array;
use tessera_life::lab::Lab;
use tessera_life::lab::protocol::{Figures, Report};
use tessera_workers::{post, scope};
use wasm_bindgen::prelude::*;
use web_sys::{MessageChannel, OffscreenCanvas, Performance};

use crate::painter::Painter;

/// What computing and drawing may take together, of a frame's 16.7 ms.
const FRAME_BUDGET_MS: f64 = 13.0;
const MIN_WORK_MS: f64 = 4.0;
const FIRST_HEAP_BYTES: usize = 48 << 20;
const FRAME_PATIENCE_MS: i32 = 50;
/// While going to a generation, the board is shown this often.
const GLIMPSE_MS: f64 = 100.0;
/// During a run, a draft is made this often if it is quick.
const RUNNING_DRAFT_MS: f64 = 2000.0;

struct Host {
    lab: Lab,
    painter: Option<Painter>,
    clock: Performance,
    /// Whether a frame, a slice of work, a timer or a draft has been asked for.
    awaits_frame: bool,
    awaits_slice: bool,
    awaits_timer: bool,
    awaits_draft: bool,
    slices: MessageChannel,
    /// Work since the board last changed, and the figures then.
    work_ms: f64,
    figures: Figures,
    draw_ms: f64,
    shown_at: f64,
    draft_ms: f64,
    drafted_at: f64,
}

thread_local! {
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
    static ON_FRAME: js_sys::Function = callback(Host::frame);
    static ON_SLICE: js_sys::Function = callback(|host, _| host.slice());
    static ON_TIMER: js_sys::Function = callback(|host, _| {
        host.awaits_timer = false;
        if host.awaits_frame {
            host.work(FRAME_PATIENCE_MS.into());
        }
        host.go_on();
    });
    static ON_DRAFT: js_sys::Function = callback(|host, _| host.draft());
}

fn callback(work: fn(&mut Host, f64)) -> js_sys::Function {
    let run = move |time: JsValue| {
        HOST.with_borrow_mut(|host| host.iter_mut().for_each(|it| work(it, time.as_f64().unwrap_or(0.0))))
    };
    Closure::<dyn Fn(JsValue)>::new(run).into_js_value().unchecked_into()
}

#[wasm_bindgen]
pub fn receive(json: &str, attachment: JsValue) -> Result<(), JsValue> {
    HOST.with_borrow_mut(|host| {
        let Some(host) = host else {
            *host = Some(Host::new(json.parse::<usize>().map_err(|_| "no memory cap")? << 20)?);
            return Ok(());
        };
        match attachment.dyn_into::<OffscreenCanvas>() {
            Ok(canvas) => host.painter = Some(Painter::new(canvas)?),
            Err(other) => {
                let command = serde_json::from_str(json).map_err(|error| error.to_string())?;
                host.lab.apply(command, &other.dyn_ref().map(Uint8Array::to_vec).unwrap_or_default());
            }
        }
        host.ask_for_frame();
        host.go_on();
        Ok(())
    })
}

impl Host {
    fn new(max_bytes: usize) -> Result<Self, JsValue> {
        let slices = MessageChannel::new()?;
        ON_SLICE.with(|on_slice| slices.port1().set_onmessage(Some(on_slice)));
        let lab = Lab::new(max_bytes);
        // The allocator grows the memory in small steps, each of which is slow once that is large. What is freed stays.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(FIRST_HEAP_BYTES)));
        Ok(Self {
            lab,
            painter: None,
            clock: scope().performance().ok_or("no clock")?,
            awaits_frame: false,
            awaits_slice: false,
            awaits_timer: false,
            awaits_draft: false,
            slices,
            work_ms: 0.0,
            figures: Figures::default(),
            draw_ms: 0.0,
            shown_at: 0.0,
            draft_ms: 0.0,
            drafted_at: f64::MIN,
        })
    }

    fn ask_for_frame(&mut self) {
        if !std::mem::replace(&mut self.awaits_frame, true) {
            let _ = ON_FRAME.with(|on_frame| scope().request_animation_frame(on_frame));
        }
    }

    /// Sends what there is to tell, and arranges for what there is to do.
    fn go_on(&mut self) {
        self.lab.reports().iter().for_each(|(report, bytes)| post(report, bytes));
        if self.lab.is_busy() && self.awaits_frame && self.painter.is_some() {
            // Work would keep the frame waiting. But a hidden page gets none, and then the work goes on.
            if !std::mem::replace(&mut self.awaits_timer, true) {
                let _ = ON_TIMER
                    .with(|it| scope().set_timeout_with_callback_and_timeout_and_arguments_0(it, FRAME_PATIENCE_MS));
            }
        } else if self.lab.is_busy() && !std::mem::replace(&mut self.awaits_slice, true) {
            // Unlike a timer, a message is not delayed.
            let _ = self.slices.port2().post_message(&JsValue::NULL);
        }
        let now = self.clock.now();
        let is_routine =
            self.lab.is_running() && self.draft_ms < MIN_WORK_MS && now > self.drafted_at + RUNNING_DRAFT_MS;
        if (self.lab.is_draft_due() || is_routine) && !std::mem::replace(&mut self.awaits_draft, true) {
            // Drafts take a tenth of the time at most, and those of a small board are made at once.
            let wait_ms = (self.drafted_at + 10.0 * self.draft_ms - now).max(0.0);
            let _ =
                ON_DRAFT.with(|it| scope().set_timeout_with_callback_and_timeout_and_arguments_0(it, wait_ms as i32));
        }
    }

    fn work(&mut self, budget_ms: f64) {
        let start = self.clock.now();
        while self.lab.work() && self.clock.now() < start + budget_ms {}
        self.work_ms += self.clock.now() - start;
    }

    fn frame(&mut self, time_ms: f64) {
        self.awaits_frame = false;
        if self.lab.is_running() {
            self.ask_for_frame();
            self.lab.tick(time_ms);
            self.work((FRAME_BUDGET_MS - self.draw_ms).max(MIN_WORK_MS));
        }
        self.show();
        self.go_on();
    }

    fn slice(&mut self) {
        self.awaits_slice = false;
        self.work(MIN_WORK_MS);
        if !self.lab.is_busy() && self.painter.is_none() {
            self.show();
        } else if !self.lab.is_busy()
            || self.painter.is_some() && self.clock.now() > self.shown_at + GLIMPSE_MS.max(10.0 * self.draw_ms)
        {
            self.ask_for_frame();
        }
        self.go_on();
    }

    fn show(&mut self) {
        let start = self.clock.now();
        if let Some(painter) = &mut self.painter {
            painter.paint(self.lab.scene(), self.lab.pixels());
        }
        let mut figures =
            Figures { compute_us: self.figures.compute_us, draw_us: self.figures.draw_us, ..self.lab.figures() };
        self.shown_at = self.clock.now();
        self.draw_ms = self.shown_at - start;
        if figures != self.figures {
            if figures.generation != self.figures.generation {
                figures.compute_us = (std::mem::take(&mut self.work_ms) * 1000.0) as u32;
            }
            figures.draw_us = (self.draw_ms * 1000.0) as u32;
            post(&Report::Figures(figures.clone()), &[]);
            self.figures = figures;
        }
    }

    fn draft(&mut self) {
        let start = self.clock.now();
        self.lab.keep_draft();
        self.drafted_at = self.clock.now();
        (self.draft_ms, self.awaits_draft) = (self.drafted_at - start, false);
        self.go_on();
    }
}
