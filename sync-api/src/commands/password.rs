//! `tessera reset-password`.
//!
//! Only one process may write to the database. While a server has it, the command leaves its
//! request in the data folder, and the server answers there. Whoever can write to that folder
//! could replace the database anyway, so this opens no new door.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, anyhow, bail};
use serde::{Deserialize, Serialize};
use tessera_engine::account::{Password, Username};
use tessera_engine::text::excerpt;

use crate::auth::hash_password;
use crate::config::DataFolder;
use crate::http::App;
use crate::store::{AccountId, OpenError, Store, StoreOptions};
use crate::system;

const POLL_INTERVAL: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(20);
const REQUEST_EXTENSION: &str = "password-request";
const ANSWER_EXTENSION: &str = "password-answer";

#[derive(Serialize, Deserialize)]
struct Reset {
    username: String,
    hash: String,
    create: bool,
}

pub fn reset_password(data: &DataFolder, username: &str, create: bool) -> anyhow::Result<()> {
    let folder = data.path()?;
    let username = Username::new(username).context("the username is not valid")?.as_str().to_owned();
    if !create {
        crate::store::require_database(&folder)?;
    }
    let reset = Reset { username: username.clone(), hash: hash_password(&read_password()?)?, create };
    match Store::open(&folder, StoreOptions::default()) {
        Ok(store) => tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
            let result = apply(&store, reset).await;
            store.close().await;
            result.map(drop)
        })?,
        Err(OpenError::Locked(_)) => ask_server(&folder, &reset)?,
        Err(error) => return Err(error.into()),
    }
    println!("The password of {username} is set, and their devices are signed out. Their records are untouched.");
    Ok(())
}

fn read_password() -> anyhow::Result<Password> {
    if !io::stdin().is_terminal() {
        let line = io::stdin().lines().next().context("no password on standard input")??;
        return Ok(Password::new(line.trim_start_matches('\u{feff}'))?);
    }
    let typed = rpassword::prompt_password("New password: ")?;
    let password = Password::new(&typed)?;
    if rpassword::prompt_password("Once more: ")? != typed {
        bail!("the two passwords differ");
    }
    Ok(password)
}

async fn apply(store: &Store, reset: Reset) -> anyhow::Result<AccountId> {
    let username = Username::new(&reset.username)?;
    let found = store.write(move |tables| match tables.account_named(&username)? {
        Some((id, _)) => tables.set_password(id, reset.hash, None).map(|()| Some(id)),
        None if reset.create => tables.create_account(&username, reset.hash, system::now()),
        None => Ok(None),
    });
    found.await?.ok_or_else(|| anyhow!("there is no user named \"{}\"; --create makes one", excerpt(&reset.username)))
}

/// Writes under another name first, so that the other side never reads half a file.
fn publish(path: &Path, contents: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("draft");
    fs::write(&draft, contents)?;
    fs::rename(draft, path)
}

fn ask_server(folder: &Path, reset: &Reset) -> anyhow::Result<()> {
    let request = folder.join(hex::encode(system::random::<8>())).with_extension(REQUEST_EXTENSION);
    let answer = request.with_extension(ANSWER_EXTENSION);
    publish(&request, &serde_json::to_vec(reset)?).with_context(|| format!("cannot write to {}", folder.display()))?;
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Ok(failure) = fs::read_to_string(&answer) {
            fs::remove_file(answer)?;
            return if failure.is_empty() { Ok(()) } else { Err(anyhow!(failure)) };
        }
        std::thread::sleep(POLL_INTERVAL / 5);
    }
    let _ = fs::remove_file(request);
    bail!("the database in {} is in use, and no server answered; run this as the server's user", folder.display())
}

/// The server's side.
pub async fn answer_requests(folder: PathBuf, app: Arc<App>) {
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let paths = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == REQUEST_EXTENSION)) {
            let Ok(request) = fs::read(&path).and_then(|bytes| fs::remove_file(&path).map(|()| bytes)) else {
                continue;
            };
            let result = async { apply(&app.store, serde_json::from_slice(&request)?).await }.await;
            if let Ok(account) = result {
                tracing::info!(%account, "the operator set a password");
                app.hub.nudge(account);
            }
            let failure = result.err().map(|error| format!("{error:#}")).unwrap_or_default();
            if let Err(error) = publish(&path.with_extension(ANSWER_EXTENSION), failure.as_bytes()) {
                tracing::warn!(%error, "cannot answer a password reset");
            }
        }
    }
}
