//! The Life Lab's worker. Natively this builds to nothing.

#[cfg(target_arch = "wasm32")]
mod life_lab;

fn main() {
    #[cfg(target_arch = "wasm32")]
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}
