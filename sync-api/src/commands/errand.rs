//! An operator's change to the database, whether or not a server has it open.
//!
//! Only one process may write to the database. While a server has it, the command leaves its
//! request in the data folder, and the server answers there. Whoever can write to that folder
//! could replace the database anyway, so this opens no new door.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::{password, unpublish};
use crate::http::App;
use crate::store::{AccountId, OpenError, Store, StoreOptions};
use crate::system;

const POLL_INTERVAL: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(20);
const REQUEST_EXTENSION: &str = "request";
const ANSWER_EXTENSION: &str = "answer";

#[derive(Serialize, Deserialize)]
pub enum AdminCommand {
    Password(password::Reset),
    Unpublish(unpublish::Target),
}

impl AdminCommand {
    pub fn run(self, folder: &Path) -> anyhow::Result<()> {
        match Store::open(folder, StoreOptions::default()) {
            Ok(store) => tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
                let result = self.apply(&store).await;
                store.close().await;
                result.map(drop)
            }),
            Err(OpenError::Locked(_)) => ask_server(folder, &self),
            Err(error) => Err(error.into()),
        }
    }

    /// Returns the account that has changed, and words for the log.
    async fn apply(self, store: &Store) -> anyhow::Result<(AccountId, &'static str)> {
        Ok(match self {
            Self::Password(reset) => (password::apply(store, reset).await?, "set a password"),
            Self::Unpublish(target) => (unpublish::apply(store, target).await?, "made a record private"),
        })
    }
}

/// Writes under another name first, so that the other side never reads half a file.
fn publish(path: &Path, contents: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("draft");
    fs::write(&draft, contents)?;
    fs::rename(draft, path)
}

fn ask_server(folder: &Path, errand: &AdminCommand) -> anyhow::Result<()> {
    let request = folder.join(hex::encode(system::random::<8>())).with_extension(REQUEST_EXTENSION);
    let answer = request.with_extension(ANSWER_EXTENSION);
    publish(&request, &serde_json::to_vec(errand)?).with_context(|| format!("cannot write to {}", folder.display()))?;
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
            let result = async { serde_json::from_slice::<AdminCommand>(&request)?.apply(&app.store).await }.await;
            if let Ok((account, deed)) = result {
                tracing::info!(%account, "the operator {deed}");
                app.hub.nudge(account);
            }
            let failure = result.err().map(|error| format!("{error:#}")).unwrap_or_default();
            if let Err(error) = publish(&path.with_extension(ANSWER_EXTENSION), failure.as_bytes()) {
                tracing::warn!(%error, "cannot answer the operator");
            }
        }
    }
}
