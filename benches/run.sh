# shellcheck shell=bash
# Builds the program and its peers, then measures both. See docs/speed.md.
# Usage: GRIDCADE_DATA=FOLDER ./build.sh bench [PART...]
: "${GRIDCADE_DATA:?must name the folder of public puzzles and maps; see docs/speed.md}"
target=$(realpath "${CARGO_TARGET_DIR:-target}")
work=$target/bench
mkdir -p "$work/peers"

cargo build --locked --release --bins --examples
# The peers are built in a crate of their own, so that they are never dependencies of the game.
{
    printf '[workspace]\n[package]\nname = "peers"\nedition = "2024"\n[profile.release]\nlto = true\n[dependencies]\n'
    printf 'macroquad = { version = "=0.4.16", default-features = false }\npathfinding = "4"\nslidy = "0.7"\n'
    for peer in empty tiles reach fifteen; do
        printf '[[bin]]\nname = "%s"\npath = "%s"\n' "$peer" "$PWD/benches/peers/$peer.rs"
    done
} >"$work/peers/Cargo.toml"
# slidy uses a function that is not yet stable in every Rust that builds the game.
RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zcrate-attr=feature(isolate_most_least_significant_one) --cap-lints allow' \
    cargo build --release --manifest-path "$work/peers/Cargo.toml" --target-dir "$work/peers/target"
build_web
cargo_web --example solvers
npm install --prefix tests/drive --no-package-lock --no-audit --no-fund --silent
xvfb-run -a -s "-screen 0 1280x720x24 -noreset -fbdir $work" node benches/table.mjs "$target" "$@"
