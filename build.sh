#!/usr/bin/env bash
# Builds Gridcade's packages under dist/. See docs/platforms.md.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
    cat <<'TEXT'
Usage: ./build.sh WHAT

  web        dist/web/ for any static host, and dist/gridcade.html, the same in one file
  android    dist/gridcade.apk
  windows    dist/gridcade.exe
  desktop    this machine's own package
  release    all of these and their checksums, in dist/release/
  bench      measures the speed goals, and prints them as a table
TEXT
}

fail() {
    echo "build.sh: $*" >&2
    exit 1
}

need() {
    command -v "$1" >/dev/null || fail "$1 is missing. Install $2."
}

has_target() {
    [ -d "$(rustc --print sysroot)/lib/rustlib/$1/lib" ]
}

add_target() {
    has_target "$1" || { command -v rustup >/dev/null && rustup target add "$1" && has_target "$1"; }
}

need_target() {
    add_target "$1" || fail "Rust's standard library for $1 is missing. Install rustup and run: rustup target add $1"
}

# The folder of a crate's sources, for the files that come with miniquad.
crate_folder() {
    cargo metadata --format-version 1 --locked --filter-platform "$2" | tr ',' '\n' |
        sed -n "s|^\"manifest_path\":\"\(.*[/\\\\]$1-[0-9.]*\)[/\\\\]*Cargo.toml\"\$|\1|p" | head -n 1
}

licences() {
    cat LICENSE
    printf '\nThe font, Galmuri:\n\n'
    cat assets/font/OFL.txt
}

build_windows() {
    local triple=x86_64-pc-windows-gnu
    if [ "${OS:-}" = Windows_NT ]; then
        cargo build --locked --release
        cp "$TARGET/release/gridcade.exe" dist/
    else
        need x86_64-w64-mingw32-gcc "MinGW-w64 (Debian: gcc-mingw-w64-x86-64; Homebrew: mingw-w64)"
        if ! add_target "$triple" && [ -d "$(rustc --print sysroot)/lib/rustlib/src" ]; then
            # With Rust's sources but no library for Windows, the library is built too.
            RUSTC_BOOTSTRAP=1 cargo build --locked --release --target "$triple" -Zbuild-std=std,panic_abort
        else
            need_target "$triple"
            cargo build --locked --release --target "$triple"
        fi
        cp "$TARGET/$triple/release/gridcade.exe" dist/
    fi
    echo "dist/gridcade.exe is ready."
}

# Prints a number as four bytes, the highest first.
big_endian() {
    printf '%b' "$(printf '\\0%o' $(($1 >> 24)) $(($1 >> 16 & 255)) $(($1 >> 8 & 255)) $(($1 & 255)))"
}

build_desktop() {
    local folder size
    if [ "${OS:-}" = Windows_NT ]; then
        build_windows
        return
    fi
    cargo build --locked --release
    if [ "$(uname -s)" = Darwin ]; then
        folder=dist/Gridcade.app/Contents
        rm -rf dist/Gridcade.app
        mkdir -p "$folder/MacOS" "$folder/Resources"
        cp "$TARGET/release/gridcade" "$folder/MacOS/"
        sed "s/@VERSION@/$VERSION/" assets/desktop/Info.plist >"$folder/Info.plist"
        licences >"$folder/Resources/LICENSE.txt"
        # An icon file is a header and a PNG; `ic08` is the one of 256 pixels.
        size=$(($(wc -c <assets/icon.png)))
        { printf icns; big_endian $((size + 16)); printf ic08; big_endian $((size + 8)); cat assets/icon.png; } >"$folder/Resources/icon.icns"
        if command -v codesign >/dev/null; then codesign --force --sign - dist/Gridcade.app; fi
        tar -C dist -czf "dist/gridcade-macos-$(uname -m).tar.gz" Gridcade.app
        echo "dist/Gridcade.app is ready."
    else
        folder=$TARGET/package/gridcade
        rm -rf "$folder"
        mkdir -p "$folder"
        cp "$TARGET/release/gridcade" assets/desktop/{gridcade.desktop,install.sh} "$folder"
        cp assets/icon.png "$folder/gridcade.png"
        licences >"$folder/LICENSE.txt"
        tar -C "$TARGET/package" --owner 0 --group 0 -czf "dist/gridcade-linux-$(uname -m).tar.gz" gridcade
        echo "dist/gridcade-linux-$(uname -m).tar.gz is ready."
    fi
}

build_release() {
    need zip "zip"
    rm -rf dist/release dist/gridcade-*.tar.gz
    build_web
    build_android
    build_windows
    build_desktop
    mkdir -p dist/release
    (cd dist/web && zip -qr ../release/gridcade-web.zip .)
    find dist -maxdepth 1 -type f -name 'gridcade*' -exec cp {} dist/release/ \;
    licences >dist/release/LICENSE.txt
    (cd dist/release && shasum -a 256 gridcade* >SHA256SUMS)
    echo "dist/release/ holds Gridcade $VERSION."
}

# shellcheck source=assets/android/build.sh
source assets/android/build.sh
# shellcheck source=assets/web/build.sh
source assets/web/build.sh

need cargo "Rust, from https://rustup.rs"
TARGET=${CARGO_TARGET_DIR:-target}
VERSION=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml | head -n 1)
# A package holds no path of the machine that built it.
export RUSTFLAGS="${RUSTFLAGS:-} --remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo"
mkdir -p dist
case ${1:-} in
    web | android | windows | desktop | release) "build_$1" ;;
    bench)
        shift
        # shellcheck source=benches/run.sh
        source benches/run.sh
        ;;
    -h | --help) usage ;;
    *) usage >&2; exit 2 ;;
esac
