//! `tessera serve`.

use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::Context;
use tokio::net::TcpListener;

use crate::config::{ServeOptions, USUAL_GOMOKU_ADDRESS};
use crate::http::{self, App, Site};
use crate::rooms::{Rooms, tcp};
use crate::store::{Store, StoreOptions};
use crate::system;
use crate::upkeep::{self, Backups};

/// Reads, checks of pushes and password hashes run on these. Each has a stack, and may hold a page of a pull.
const BLOCKING_THREADS: usize = 8;

pub fn serve(options: ServeOptions) -> anyhow::Result<()> {
    let coloured = std::io::stderr().is_terminal() && system::wants_colour();
    let logs = tracing_subscriber::fmt().with_writer(std::io::stderr).with_ansi(coloured).with_target(false);
    // A full disk, or a closed pipe, must not take the server down by way of its log.
    logs.log_internal_errors(false).with_max_level(options.log).init();
    tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(BLOCKING_THREADS)
        .enable_all()
        .build()?
        .block_on(run(options))
}

async fn run(options: ServeOptions) -> anyhow::Result<()> {
    let tls = options.tls_cert.as_deref().zip(options.tls_key.as_deref()).map(http::tls_acceptor).transpose()?;
    let site = match &options.web {
        Some(folder) => {
            Site::from_folder(folder).with_context(|| format!("cannot read the site in {}", folder.display()))?
        }
        None => Site::embedded(),
    };
    let listener = bind(&options.listen).await?;
    let metrics_listener = match options.metrics_listen {
        Some(address) => Some(bind(&address.to_string()).await?),
        None => None,
    };
    let folder = options.data.path()?;
    let store = Store::open(&folder, StoreOptions { cache_bytes: options.cache, commit_group: options.commit_group })?;
    system::survive_hangups()?;
    upkeep::remove_unfinished_copies(&folder);
    upkeep::erase_if_due(&store, std::time::Duration::ZERO).await;
    let gomoku_listener = bind_gomoku(options.gomoku_listen.as_deref()).await?;
    let stop = system::stop_signal()?;

    if site.is_empty() {
        tracing::warn!("this build has no app embedded, so only the API is served; see --web");
    }
    let games = store.read(|tables| tables.live_games()).await?;
    let backups = Backups::new(&options, folder.clone());
    let app = Arc::new(App::new(options, store, backups, site));
    upkeep::start(&app);
    Rooms::start(&app, games);
    if let Some(listener) = gomoku_listener {
        tracing::info!("Gomoku's text protocol is at {}", listener.local_addr()?);
        tokio::spawn(tcp::serve(listener, app.clone()));
    }
    if let Some(listener) = metrics_listener {
        tracing::info!("metrics are at http://{}/metrics", listener.local_addr()?);
        http::serve_metrics(listener, app.clone());
    }
    tokio::spawn(super::errand::answer_requests(folder.clone(), app.clone()));
    tracing::info!(version = env!("CARGO_PKG_VERSION"), data = ?folder, "started");
    println!("Tessera is at {}://{}", if tls.is_some() { "https" } else { "http" }, listener.local_addr()?);

    http::serve(listener, tls, app.clone(), stop).await;
    app.rooms.close().await;
    app.store.close().await;
    tracing::info!("stopped");
    Ok(())
}

/// The usual port is often another program's, or a second server's. That is no reason not to serve the rest.
async fn bind_gomoku(chosen: Option<&str>) -> anyhow::Result<Option<TcpListener>> {
    match chosen {
        Some("off") => Ok(None),
        Some(address) => bind(address).await.map(Some),
        None => Ok(bind(USUAL_GOMOKU_ADDRESS)
            .await
            .inspect_err(|error| tracing::warn!("{error}; see --gomoku-listen"))
            .ok()),
    }
}

async fn bind(address: &str) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|error| match error.kind() {
        std::io::ErrorKind::AddrInUse => {
            anyhow::anyhow!("cannot listen on {address}: another program is using that port")
        }
        _ => anyhow::anyhow!("cannot listen on {address}: {error}"),
    })
}
