# shellcheck shell=bash
# The web part of ../../build.sh, which sources it.

WEB=wasm32-unknown-unknown

# `cargo build`, with the standard library compiled afresh: for size, and with no text for panics.
# Those flags are unstable, so a Rust that refuses them, or has no sources, builds a larger page.
cargo_web() {
    # Strength reduction in loops costs 4 KB, and browsers run no faster for it.
    local sources small="-Zunstable-options -Cpanic=immediate-abort -Cllvm-args=-disable-lsr"
    local build=(cargo build --locked --profile web --target "$WEB" "$@")
    sources=$(rustc --print sysroot)/lib/rustlib/src
    [ -d "$sources" ] || ! command -v rustup >/dev/null || rustup component add rust-src || true
    if [ -d "$sources" ] && RUSTC_BOOTSTRAP=1 RUSTFLAGS="$RUSTFLAGS $small" "${build[@]}" \
        -Zbuild-std=std,panic_abort -Zbuild-std-features=optimize_for_size; then
        return
    fi
    echo "build.sh: using Rust's stock standard library, which makes the page an eighth larger." >&2
    need_target "$WEB"
    "${build[@]}"
}

as_data() {
    printf 'data:%s;base64,' "$1"
    base64 <"$2" | tr -d '\n'
}

build_web() {
    local out=dist/web wasm=$TARGET/$WEB/web/packer.wasm script=$TARGET/$WEB/web/gridcade.js release line
    cargo_web
    PROGRAM=$(cd "$TARGET" && pwd)/$WEB/web/gridcade.wasm cargo_web --package packer
    cat "$(crate_folder miniquad "$WEB")/js/gl.js" assets/web/{platform,video,start}.js |
        sed -e 's|/\*\*[^*]*\*/ *||g' -e 's/^ *//' -e '/^\/\//d' -e '/^$/d' >"$script"
    release=$(cat "$wasm" "$script" assets/web/* assets/icon.png | cksum | cut -d ' ' -f 1)
    rm -rf "$out"
    mkdir -p "$out"
    cp "$wasm" "$out/gridcade-$release.wasm"
    cp "$script" "$out/gridcade-$release.js"
    cp assets/icon.png assets/web/manifest.json "$out"
    licences >"$out/LICENSE.txt"
    sed "s/@RELEASE@/$release/" assets/web/offline.js >"$out/offline.js"
    sed -e "s/\"gridcade\./\"gridcade-$release./" -e "s/data-bytes=\"0\"/data-bytes=\"$(($(wc -c <"$wasm")))\"/" \
        assets/web/index.html >"$out/index.html"

    while IFS= read -r line; do
        case $line in
            *data-hosted*) ;;
            *'"icon.png"'*) echo "${line%%icon.png*}$(as_data image/png assets/icon.png)${line#*icon.png}" ;;
            *'.wasm"'*) echo "${line%%gridcade-*}$(as_data application/wasm "$wasm")${line#*.wasm}" ;;
            '<script'*) printf '<script>\n%s\n</script>\n<!--\n%s\n-->\n' "$(cat "$script")" "$(licences | tr -s -)" ;;
            *) echo "$line" ;;
        esac
    done <"$out/index.html" >dist/gridcade.html
    echo "dist/web/ and dist/gridcade.html are ready."
}
