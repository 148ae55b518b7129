//! The engine. [`Position`] keeps line patterns up to date, [`Engine`] searches with a fitted evaluation, and
//! [`Solver`] proves forced wins.

mod alphabeta;
mod engine;
mod evaluation;
pub mod features;
mod memory;
mod order;
mod points;
mod position;
mod pruning;
pub mod score;
mod shape;
mod solver;
mod tactics;
pub mod weights;

pub use engine::{Clock, Engine, Limits, Thought};
pub use points::Points;
pub use position::Position;
pub use shape::{Shape, Threat};
pub use solver::{GaveUp, MAX_LENGTH, Proof, Solver, Threats};
pub use tactics::Duty;
