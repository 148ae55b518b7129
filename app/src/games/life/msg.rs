//! This has the messages of the catalogues in `text`, together with the shared ones.
#![cfg(target_arch = "wasm32")]

pub use crate::kit::text::msg::*;

include!(concat!(env!("OUT_DIR"), "/messages-life.rs"));
