#!/bin/sh
# Puts Gridcade in this user's menu of applications. The game also runs where it is.
set -eu
cd "$(dirname "$0")"
data=${XDG_DATA_HOME:-$HOME/.local/share}
install -D gridcade "$HOME/.local/bin/gridcade"
install -D -m 644 gridcade.png "$data/icons/hicolor/256x256/apps/gridcade.png"
mkdir -p "$data/applications"
{
    grep -v '^Exec=' gridcade.desktop
    printf 'Exec="%s" %%F\n' "$HOME/.local/bin/gridcade"
} >"$data/applications/gridcade.desktop"
echo "Gridcade is in your menu of applications."
