// A double-click on Windows opens no console. The command line attaches to the terminal's own.
#![cfg_attr(not(test), windows_subsystem = "windows")]

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    gridcade::cli::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    gridcade::window::run(|_| {});
}
