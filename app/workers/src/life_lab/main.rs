//! This is the Life Lab's worker. Natively it builds to nothing.

#[cfg(target_arch = "wasm32")]
mod host;
#[cfg(target_arch = "wasm32")]
mod painter;

fn main() {
    #[cfg(target_arch = "wasm32")]
    tessera_workers::report_panics();
}
