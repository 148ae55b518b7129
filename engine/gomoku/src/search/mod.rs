//! The engine. [`Position`] keeps line patterns up to date, [`Engine`] searches with a fitted evaluation, and
//! [`Solver`] proves forced wins.

mod alphabeta;
mod engine;
mod evaluation;
pub mod features;
mod order;
mod points;
mod position;
mod pruning;
pub mod score;
mod shape;
mod solver;
mod tactics;
mod transposition;
pub mod weights;

pub use engine::{Clock, Engine, Limits, SearchResult};
pub use points::Points;
pub use position::Position;
pub use shape::{Shape, Threat};
pub use solver::{AttackWith, GaveUp, MAX_LENGTH, Proof, Solver};
pub use tactics::ForcedReply;
