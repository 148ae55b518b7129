//! The `tessera` command: the server of the sync API and the web app, its maintenance, and a Gomoku client for
//! terminals.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
mod auth;
mod commands;
mod config;
mod connections;
mod crypto;
mod fairness;
mod http;
mod https;
mod language;
mod maintenance;
mod notifier;
mod outgoing;
mod push;
mod rate_limit;
mod rooms;
mod state;
mod store;
mod system;
mod terminal;
mod together;
mod usernames;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use config::{DataFolder, ServeOptions};

#[derive(Parser)]
#[command(name = "tessera", version, about = "Tessera's server")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the app and the sync API
    Serve(Box<ServeOptions>),
    /// Play Gomoku online, in this terminal
    Play(terminal::PlayOptions),
    /// Write a consistent, verified copy of the database, also while the server runs
    Backup {
        #[command(flatten)]
        data: DataFolder,
        file: PathBuf,
    },
    /// Replace the database with a backup; the server must be stopped
    Restore {
        #[command(flatten)]
        data: DataFolder,
        file: PathBuf,
    },
    /// Set a user's password and sign out their devices, also while the server runs
    ResetPassword {
        #[command(flatten)]
        data: DataFolder,
        username: String,
        /// Make the account if there is none, as when registration is closed
        #[arg(long)]
        create: bool,
    },
    /// List, disable, enable or delete accounts, also while the server runs
    #[command(subcommand)]
    Accounts(commands::AccountsCommand),
    /// Print a link with which someone can register although registration is closed
    Invite(commands::InviteOptions),
    /// Take a record out of public view, also while the server runs; its owner keeps it
    Unpublish {
        #[command(flatten)]
        data: DataFolder,
        #[command(flatten)]
        target: commands::PublicRecordName,
    },
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Serve(options) => commands::serve(*options),
        Command::Play(options) => terminal::play(options),
        Command::Backup { data, file } => commands::backup(&data, &file),
        Command::Restore { data, file } => commands::restore(&data, &file),
        Command::ResetPassword { data, username, create } => commands::reset_password(&data, &username, create),
        Command::Accounts(command) => commands::accounts(command),
        Command::Invite(options) => commands::invite(options),
        Command::Unpublish { data, target } => commands::unpublish(&data, target),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", format!("{error:#}").replace(char::is_control, " "));
            ExitCode::FAILURE
        }
    }
}
