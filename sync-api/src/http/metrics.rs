//! Serves Prometheus metrics on an address of their own, so that they need not be public.

use std::sync::Arc;
use std::time::Duration;

use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tessera_engine::sync::wire::{Outcome, Status};
use tokio::net::TcpListener;
use warp::Filter;
use warp::http::{StatusCode, header};

use super::HttpState;

type Label = [(&'static str, &'static str); 1];

pub struct Metrics {
    requests: Family<[(&'static str, String); 2], Counter>,
    durations: Family<Label, Histogram>,
    changes: Family<Label, Counter>,
}

impl Default for Metrics {
    fn default() -> Self {
        let durations =
            Family::new_with_constructor((|| Histogram::new(exponential_buckets(0.001, 4.0, 8))) as fn() -> _);
        Self { requests: Family::default(), durations, changes: Family::default() }
    }
}

impl Metrics {
    pub fn count_request(&self, route: &'static str, status: StatusCode, took: Duration) {
        self.requests.get_or_create(&[("route", route.into()), ("status", status.as_str().into())]).inc();
        self.durations.get_or_create(&[("route", route)]).observe(took.as_secs_f64());
    }

    pub fn count_outcomes(&self, outcomes: &[Outcome]) {
        for same_status in outcomes.chunk_by(|one, other| one.status == other.status) {
            let status = match same_status[0].status {
                Status::Applied => "applied",
                Status::Conflict => "conflict",
                Status::Rejected => "rejected",
                Status::Deferred => "deferred",
            };
            self.changes.get_or_create(&[("status", status)]).inc_by(same_status.len() as u64);
        }
    }
}

fn render(http: &HttpState) -> String {
    let HttpState { server, metrics, .. } = http;
    let counts = server.store.counts();
    let mut registry = Registry::with_prefix("tessera");
    registry.register("requests", "HTTP requests", metrics.requests.clone());
    registry.register("request_seconds", "Time to answer a request", metrics.durations.clone());
    registry.register("changes", "Pushed changes, by outcome", metrics.changes.clone());
    registry.register("writes", "Requests that wrote to the database", ConstCounter::new(counts.writes));
    registry.register("commits", "Durable commits", ConstCounter::new(counts.commits));
    registry.register("commit_failures", "Commits that failed", ConstCounter::new(counts.failures));
    registry.register("connections", "Open connections", ConstGauge::new(server.connections.open_count() as i64));
    let live_sockets = server.notifier.socket_count();
    registry.register("live_sockets", "Devices waiting for a nudge", ConstGauge::new(live_sockets as i64));
    registry.register("database_bytes", "Size of the database file", ConstGauge::new(server.store.file_bytes() as i64));
    if let Some(backups) = &http.backups {
        let seconds = backups.age().map_or(f64::INFINITY, |age| age.as_secs_f64());
        registry.register("backup_age_seconds", "Age of the server's newest backup", ConstGauge::new(seconds));
    }
    let mut text = String::new();
    let _ = prometheus_client::encoding::text::encode(&mut text, &registry);
    text
}

pub fn serve_metrics(listener: TcpListener, http: Arc<HttpState>) {
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let metrics =
        warp::path!("metrics").map(move || warp::reply::with_header(render(&http), header::CONTENT_TYPE, media_type));
    tokio::spawn(warp::serve(metrics).incoming(listener).run());
}
