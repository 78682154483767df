// A double-click on Windows opens no console. The command line attaches to the terminal's own.
#![cfg_attr(not(test), windows_subsystem = "windows")]

#[cfg(not(any(target_arch = "wasm32", target_os = "android")))]
fn main() -> std::process::ExitCode {
    gridcade::cli::main()
}

#[cfg(any(target_arch = "wasm32", target_os = "android"))]
fn main() {
    gridcade::window::run(|_| {});
}
