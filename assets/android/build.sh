# shellcheck shell=bash
# The Android part of ../../build.sh, which sources it. It needs no NDK.

ANDROID_TRIPLE=aarch64-linux-android

# Sets ANDROID_JAR, FRAMEWORK and DEX, and puts aapt2, zipalign and apksigner on the PATH.
find_android_tools() {
    local sdk tools platform
    for sdk in "${ANDROID_HOME:-}" "${ANDROID_SDK_ROOT:-}" "$HOME/Android/Sdk" "$HOME/Library/Android/sdk"; do
        tools=$(find "$sdk/build-tools" -maxdepth 2 -name d8 2>/dev/null | sort -V | tail -n 1 || true)
        platform=$(find "$sdk/platforms" -maxdepth 2 -name android.jar 2>/dev/null | sort -V | tail -n 1 || true)
        if [ -n "$tools" ] && [ -n "$platform" ]; then
            PATH=$(dirname "$tools"):$PATH
            ANDROID_JAR=$platform FRAMEWORK=$platform DEX=d8
            return
        fi
    done
    FRAMEWORK=/usr/share/android-framework-res/framework-res.apk
    if ! command -v apt-get >/dev/null || [ ! -f "$FRAMEWORK" ]; then
        fail "Android's tools are missing. Install the Android SDK with a platform and build-tools and set
ANDROID_HOME, or on Debian run: apt-get install aapt zipalign apksigner android-framework-res default-jdk-headless zip"
    fi
    tools=$TARGET/android-tools
    [ -d "$tools/usr" ] || fetch_old_debian_tools "$tools"
    ANDROID_JAR=$(find "$tools/usr" -type f -name '*android*.jar' -path '*23*' | head -n 1)
    DEX=$(find "$tools/usr" -type f -name 'com.android.dx*.jar' | head -n 1)
}

# Debian 12 has no dexer and no android.jar. Debian 11's are unpacked here, and nothing is installed.
fetch_old_debian_tools() {
    local mirror folder package
    # shellcheck disable=SC2016 # apt fills the field in.
    mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)}
    [ -n "$mirror" ] || fail "no Debian mirror is known. Run apt-get update, or set DEBIAN_MIRROR."
    mkdir -p "$1/lists/partial"
    folder=$(cd "$1" && pwd)
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bullseye main" >"$folder/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)")
    (cd "$folder" && "${apt[@]}" update && "${apt[@]}" download dalvik-exchange libandroid-23-java)
    for package in "$folder"/*.deb; do dpkg -x "$package" "$folder"; done
}

# Links against empty stand-ins of the system's libraries. The phone supplies the real ones.
build_android_library() {
    local stubs=$1 lld library link=()
    lld=$(rustc --print sysroot)/lib/rustlib/$(rustc -vV | sed -n 's/^host: //p')/bin/rust-lld
    mkdir -p "$stubs"
    local compile=(rustc --edition 2024 --target "$ANDROID_TRIPLE" --crate-type lib -O -C panic=abort)
    "${compile[@]}" --emit "obj=$stubs/unwind.o" assets/android/unwind.rs
    echo 'INPUT(unwind.o)' >"$stubs/libunwind.a"
    echo '#![no_std]' | "${compile[@]}" --emit "obj=$stubs/empty.o" -
    for library in c m dl log android; do
        "$lld" -flavor gnu -shared -soname "lib$library.so" -o "$stubs/lib$library.so" "$stubs/empty.o"
        link+=(-C "link-arg=-l$library")
    done
    CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$lld cargo rustc --locked --release --lib --crate-type cdylib \
        --target "$ANDROID_TRIPLE" -- -L "$(cd "$stubs" && pwd)" -C link-arg=--no-as-needed "${link[@]}" \
        -C link-arg=-zmax-page-size=16384 -C link-arg=-zcommon-page-size=16384 -C link-arg=-soname=libgridcade.so
}

# Android installs an update only if the same key signed it, so the key outlives any checkout.
find_android_key() {
    KEYSTORE=${GRIDCADE_KEYSTORE:-${XDG_CONFIG_HOME:-$HOME/.config}/gridcade/android.p12}
    if [ ! -f "$KEYSTORE" ]; then
        [ -z "${GRIDCADE_KEYSTORE:-}" ] || fail "GRIDCADE_KEYSTORE names $KEYSTORE, which is not there."
        (
            umask 077
            mkdir -p "$(dirname "$KEYSTORE")"
            head -c 24 /dev/urandom | base64 >"$KEYSTORE.password"
            keytool -genkeypair -keystore "$KEYSTORE" -storepass:file "$KEYSTORE.password" -alias gridcade \
                -keyalg RSA -keysize 3072 -validity 36500 -dname CN=Gridcade
        )
        echo "A signing key was made in $KEYSTORE. Keep a copy of it and of its password file."
    fi
    KEY_PASSWORD=file:$KEYSTORE.password
    if [ -n "${GRIDCADE_KEYSTORE_PASSWORD:-}" ]; then KEY_PASSWORD=env:GRIDCADE_KEYSTORE_PASSWORD; fi
}

build_android() {
    local out=$TARGET/android tool major minor patch
    need_target "$ANDROID_TRIPLE"
    need javac "a Java Development Kit (Debian: default-jdk-headless)"
    need zip "zip"
    find_android_tools
    for tool in aapt2 zipalign apksigner; do need "$tool" "Android's build-tools (Debian: aapt zipalign apksigner)"; done
    find_android_key
    rm -rf "$out"
    mkdir -p "$out"/{classes,res/mipmap-nodpi,res/mipmap-anydpi,apk/lib/arm64-v8a,apk/assets}
    build_android_library "$out/stubs"
    cp "$TARGET/$ANDROID_TRIPLE/release/libgridcade.so" "$out/apk/lib/arm64-v8a/"
    licences >"$out/apk/assets/LICENSE.txt"

    javac -Xlint:all,-options,-deprecation,-classfile -Werror -source 8 -target 8 -bootclasspath "$ANDROID_JAR" -d "$out/classes" \
        assets/android/MainActivity.java "$(crate_folder miniquad "$ANDROID_TRIPLE")/java/QuadNative.java"
    if [ "$DEX" = d8 ]; then
        d8 --release --min-api 26 --lib "$ANDROID_JAR" --output "$out/apk" "$out"/classes/{org/gridcade,quad_native}/*.class
    else
        java -cp "$DEX" com.android.dx.command.Main --dex --min-sdk-version=26 --output="$out/apk/classes.dex" "$out/classes"
    fi

    cp assets/icon.png "$out/res/mipmap-nodpi/"
    cp assets/android/launcher.xml "$out/res/mipmap-anydpi/"
    IFS=. read -r major minor patch <<<"${VERSION%%-*}"
    aapt2 compile --dir "$out/res" -o "$out/res.zip"
    aapt2 link -I "$FRAMEWORK" --manifest assets/android/AndroidManifest.xml -o "$out/plain.apk" \
        --version-name "$VERSION" --version-code $((major * 1000000 + minor * 1000 + patch)) "$out/res.zip"
    (cd "$out/apk" && zip -qr9XD ../plain.apk .)
    zipalign -f 4 "$out/plain.apk" "$out/aligned.apk"
    apksigner sign --ks "$KEYSTORE" --ks-pass "$KEY_PASSWORD" --v4-signing-enabled false --out dist/gridcade.apk "$out/aligned.apk"
    echo "dist/gridcade.apk is ready."
}
