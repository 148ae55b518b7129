//! The frame around every screen, the screens that belong to no game, and the list of games.

mod about;
mod account;
pub mod app;
mod chip;
mod crash;
mod drafts_v1;
mod frame;
mod friends;
mod games;
mod handover;
mod help;
mod home;
mod install;
mod lazy_screens;
mod library;
mod lifecycle;
mod model;
mod open;
mod profile;
mod settings;
mod tap_guard;
mod update;
mod visits;
