#!/usr/bin/env bash
# Plays each game in the real window, and leaves screenshots. It needs a display, such as xvfb-run's.
# Usage: window.sh PROGRAM OUT VIDEO
set -euo pipefail
out=$2 video=$3
home=$(mktemp -d)
export XDG_DATA_HOME=$home/data LANG=C.UTF-8
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$home"' EXIT

fail() {
    echo "window.sh: $*" >&2
    cat "$home/log" >&2
    exit 1
}

# The program runs alone in an empty folder, with no ffmpeg to lean on.
mkdir "$home/alone"
cp "$1" "$home/alone/gridcade"
start() {
    (cd "$home/alone" && PATH=/nowhere exec ./gridcade "$@" >>"$home/log" 2>&1) &
    game=$!
    window=$(timeout 30 xdotool search --sync --onlyvisible --name '^Gridcade$')
    xdotool windowmove "$window" 0 0 windowfocus "$window" sleep 1
}

stop() {
    import -window root "$out/window-$1.png"
    kill "$game"
    wait "$game" || true
}

saves() {
    cat "$XDG_DATA_HOME/gridcade/$1"* 2>/dev/null | cksum
}

# Repeats an xdotool command until it has changed the saves whose keys start so.
play() {
    local before
    before=$(saves "$1" || true)
    for _ in {1..20}; do
        xdotool "${@:2}" sleep 0.6
        [ "$(saves "$1" || true)" = "$before" ] || return 0
    done
    fail "no move in $1 was saved"
}

start island
xdotool key --delay 150 Down Down Right Return sleep 1
play island key Right
stop island

start tactics
play tactics key Escape
play tactics key e
stop tactics

start builder
play builder mousemove 640 340 click 1
stop builder

start pong
play pong key Up
stop pong

start "$video"
play slide.game key --delay 60 Right Down Left Left Up
board() { import -window root -crop 400x400+440+160 rgb:- | cksum; }
sleep 1
[ "$(board)" != "$(sleep 0.5 && board)" ] || fail "the video stands still"
grep -q "$(basename "$video")" "$XDG_DATA_HOME/gridcade/slide.picture" || fail "the video did not open"
stop slide

[ ! -s "$home/log" ] || fail "the program printed something"
if message=$(env -u DISPLAY -u WAYLAND_DISPLAY "$1" 2>&1) || [[ $message != *display* || $message == *panic* ]]; then
    fail "with no display it said: $message"
fi
echo "The window plays."
