#!/usr/bin/env bash
# Opens the one-file page in Firefox and makes a move in Slide. It needs a display.
# Usage: firefox.sh PAGE OUT
set -euo pipefail
profile=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$profile"' EXIT
cat >"$profile/user.js" <<'SETTINGS'
user_pref("webgl.force-enabled", true);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("termsofuse.bypassNotification", true);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
SETTINGS
firefox-esr --offline --profile "$profile" --width 1280 --height 720 "file://$(realpath "$1")" >/dev/null 2>&1 &
window=$(timeout 90 xdotool search --sync --onlyvisible --name '^Gridcade')
# Firefox keeps the database's keys with each letter moved on by one: this is `slide.game`.
for _ in {1..30}; do
    xdotool windowfocus "$window" sleep 2 key --delay 200 2 Right Down Left
    if grep -rqaF tmjef/hbnf "$profile/storage"; then
        import -window root "$2/firefox.png"
        echo "The page plays in Firefox."
        exit
    fi
done
import -window root "$2/firefox.png"
echo "firefox.sh: Slide was never saved" >&2
exit 1
