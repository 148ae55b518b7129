//! `tessera serve`.

mod ports;

use std::io::{IsTerminal, Write};
use std::sync::Arc;

use anyhow::Context;

use crate::config::ServeOptions;
use crate::http::{self, HttpState, Site};
use crate::https::{CertificateFiles, Https};
use crate::maintenance::{self, Backups};
use crate::rooms::{RoomService, tcp};
use crate::state::ServerState;
use crate::store::{Store, StoreOptions};
use crate::{push, system, together};

/// Short reads of the database run on these threads. Work that a client can make long has threads of its own.
const BLOCKING_THREADS: usize = 8;

pub fn serve(options: ServeOptions) -> anyhow::Result<()> {
    if let Some(mistake) = options.https.mistake() {
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{mistake}\n")).exit();
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    crate::allocator::restart_with_settings();
    let coloured = std::io::stderr().is_terminal() && system::wants_colour();
    let logs = tracing_subscriber::fmt().with_writer(std::io::stderr).with_ansi(coloured).with_target(false);
    // A log that cannot be written, because the disk is full or a pipe is closed, must not stop the server.
    logs.log_internal_errors(false).with_max_level(options.log).init();
    tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(BLOCKING_THREADS)
        .enable_all()
        .build()?
        .block_on(run(options))
}

async fn run(options: ServeOptions) -> anyhow::Result<()> {
    let certificate_files = match (&options.https.tls_cert, &options.https.tls_key) {
        (Some(chain), Some(key)) => Some(CertificateFiles::open(chain, key)?),
        _ => None,
    };
    let site = match &options.web {
        Some(folder) => {
            Site::from_folder(folder).with_context(|| format!("cannot read the site in {}", folder.display()))?
        }
        None => Site::embedded(),
    };
    let listener = ports::bind_main(&options).await?;
    let address = listener.local_addr()?;
    let redirect_listener = ports::bind_redirect(&options.https, address).await?;
    let metrics_listener = match options.metrics_listen {
        Some(address) => Some(ports::bind(&address.to_string()).await?),
        None => None,
    };
    let folder = options.data.path()?;
    let store = Store::open(&folder, StoreOptions { cache_bytes: options.cache, commit_group: options.commit_group })?;
    let hangups = system::catch_hangups()?;
    maintenance::remove_unfinished_copies(&folder);
    maintenance::erase_if_due(&store, std::time::Duration::ZERO).await;
    let gomoku_listener = ports::bind_gomoku(options.gomoku_listen.as_deref()).await?;
    let https = Https::start(&options.https, certificate_files, &folder, address, hangups)?.map(Arc::new);
    let stop = system::stop_signal()?;

    if site.is_empty() {
        tracing::warn!("this build has no app embedded, so only the API is served; see --web");
    }
    let stored_rooms = store.read(|tables| tables.stored_rooms()).await?;
    let backups = Backups::new(&options, folder.clone());
    let (alerts, waiting_alerts) = tokio::sync::mpsc::channel(push::MAX_WAITING_ALERTS);
    let server = Arc::new(ServerState::new(options, store, alerts));
    together::start(&server).await;
    tokio::spawn(push::send_alerts(server.clone(), waiting_alerts));
    maintenance::start(&server, backups.clone());
    let rooms = RoomService::start(server.clone(), stored_rooms);
    let http_state = Arc::new(HttpState::new(server.clone(), rooms.clone(), backups, site, folder.clone()));
    if let Some(listener) = gomoku_listener {
        tracing::info!("Gomoku's text protocol is at {}", listener.local_addr()?);
        tokio::spawn(tcp::serve(listener, rooms.clone()));
    }
    if let Some(listener) = metrics_listener {
        tracing::info!("metrics are at http://{}/metrics", listener.local_addr()?);
        http::serve_metrics(listener, http_state.clone());
    }
    tokio::spawn(super::admin_command::answer_requests(folder.clone(), server.clone()));
    tracing::info!(version = env!("CARGO_PKG_VERSION"), data = ?folder, "started");
    let origin = https.as_deref().map_or_else(|| format!("http://{address}"), Https::origin);
    print_address(server.address.get_or_init(|| origin), https.as_deref());

    http::serve([listener].into_iter().chain(redirect_listener).collect(), https, http_state, stop).await;
    rooms.close().await;
    server.store.close().await;
    tracing::info!("stopped");
    Ok(())
}

fn print_address(origin: &str, https: Option<&Https>) {
    let instructions = https.map(Https::instructions).unwrap_or_default();
    // The text goes out in one piece, for scripts that wait for its first line. A closed pipe must not stop the server.
    let _ = std::io::stdout().write_all(format!("Tessera is at {origin}\n{instructions}").as_bytes());
}
