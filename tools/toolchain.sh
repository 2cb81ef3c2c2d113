# shellcheck shell=bash
# Finds each tool that build.sh needs, or installs it into a per-user cache.
# The user's own tools come first, and their default toolchain is never changed.
# Written for bash 3.2, which is what macOS has.

CACHE="${STARWHEEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/starwheel}"
WASM_TARGET=wasm32-unknown-unknown
CACHED_RUST_VERSION=1.96.0
OLDEST_NODE=20
OLDEST_WASM_OPT=121

say() { printf '==> %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null 2>&1; }
use_bin() { export PATH="$1:$PATH"; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Installs conda-forge packages into the folder $1, with whichever client is on PATH.
conda_install() {
  local prefix=$1 client
  shift
  for client in micromamba mamba conda pixi ""; do
    if have "$client"; then break; fi
  done
  [ -n "$client" ] || return 1
  say "Installing $* from conda-forge into $prefix"
  rm -rf "$prefix" "$prefix.pixi"
  mkdir -p "$CACHE"
  if [ "$client" = pixi ]; then
    pixi init --channel conda-forge "$prefix.pixi" &&
      pixi add --manifest-path "$prefix.pixi/pixi.toml" "$@" &&
      ln -s "$prefix.pixi/.pixi/envs/default" "$prefix"
  else
    "$client" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@"
  fi >&2 || {
    rm -rf "$prefix"
    return 1
  }
}

# Installs Debian packages, where that needs no password.
apt_install() {
  [ "$(id -u)" = 0 ] && have apt-get || return 1
  say "Installing $* with apt-get"
  { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"; } >/dev/null
}

rust_is_recent() {
  local oldest found
  oldest=$(sed -n 's/^rust-version = "1\.\([0-9]*\).*/\1/p' Cargo.toml)
  found=$(rustc --version 2>/dev/null | sed -n 's/^rustc 1\.\([0-9]*\).*/\1/p')
  have cargo && [ "${found:-0}" -ge "${oldest:-1}" ]
}

rust_has_wasm() {
  [ -d "$(rustc --print sysroot)/lib/rustlib/$WASM_TARGET" ]
}

add_wasm_target() {
  have rustup || return 1
  say "Asking rustup for the $WASM_TARGET target"
  rustup target add "$WASM_TARGET" >/dev/null 2>&1 && rust_has_wasm
}

# Rust links programs, and so build scripts and macros, with the C compiler.
need_linker() {
  if cc --version >/dev/null 2>&1; then return; fi
  [ "$(uname)" != Darwin ] || fail "Rust needs Apple's linker. Run: xcode-select --install"
  if [ -x "$CACHE/linker/bin/cc" ] || conda_install "$CACHE/linker" gcc; then
    use_bin "$CACHE/linker/bin"
  else
    apt_install gcc libc6-dev || fail "Rust needs a linker. Run: sudo apt-get install gcc libc6-dev"
  fi
}

need_rust() {
  need_linker
  if rust_is_recent && rust_has_wasm; then return; fi
  if [ ! -x "$CACHE/rust/bin/cargo" ]; then
    if rust_is_recent && add_wasm_target; then return; fi
    conda_install "$CACHE/rust" "rust=$CACHED_RUST_VERSION" \
      "rust-std-$WASM_TARGET=$CACHED_RUST_VERSION" ||
      fail "A recent Rust with the $WASM_TARGET target is needed. Install rustup (https://rustup.rs)," \
        "then run: rustup update && rustup target add $WASM_TARGET"
  fi
  use_bin "$CACHE/rust/bin"
}

# For native builds any recent Rust will do. The cached one is preferred when it is there, so that
# the two do not rebuild each other's output.
need_native_rust() {
  need_linker
  if [ -x "$CACHE/rust/bin/cargo" ] || ! rust_is_recent; then need_rust; fi
}

need_rust_linters() {
  if cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1; then return; fi
  say "Asking rustup for clippy and rustfmt"
  rustup component add clippy rustfmt || fail "The tests need clippy and rustfmt."
}

# Puts the programs of the crate $1, version $2, on PATH; $3 is one of them.
cargo_tool() {
  local root="$CACHE/$3-$2"
  if [ ! -x "$root/bin/$3" ]; then
    say "Compiling $1 $2 into $root (once; it takes a few minutes)"
    # Light optimisation halves the wait, and these tools run for only a second.
    local install=(env CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off
      cargo install --quiet "$1" --version "$2" --root "$root")
    # The newest dependencies may need a newer Rust, and a mirror may lack those of the lock file.
    "${install[@]}" || "${install[@]}" --locked
  fi
  use_bin "$root/bin"
}

# The program must have exactly the version of the library.
need_wasm_bindgen() {
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/^version = "\(.*\)"/\1/p;}' Cargo.lock)
  if [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ]; then return; fi
  [ -d "$CACHE/wasm-bindgen-$version/bin" ] || download_wasm_bindgen "$version" || true
  cargo_tool wasm-bindgen-cli "$version" wasm-bindgen
}

# Fetches its makers' own build of version $1, as wasm-pack does, to where cargo_tool would put it.
download_wasm_bindgen() {
  local system root="$CACHE/wasm-bindgen-$1"
  case "$(uname -sm)" in
    "Linux x86_64") system=x86_64-unknown-linux-musl ;;
    "Linux aarch64") system=aarch64-unknown-linux-musl ;;
    "Darwin x86_64") system=x86_64-apple-darwin ;;
    "Darwin arm64") system=aarch64-apple-darwin ;;
    *) return 1 ;;
  esac
  mkdir -p "$root/download"
  curl --fail --silent --location --connect-timeout 10 --max-time 300 \
    "https://github.com/wasm-bindgen/wasm-bindgen/releases/download/$1/wasm-bindgen-$1-$system.tar.gz" |
    tar -xz -C "$root/download" --strip-components 1 2>/dev/null &&
    "$root/download/wasm-bindgen" --version >/dev/null &&
    mv "$root/download" "$root/bin"
}

need_wasm_pack() {
  if have wasm-pack; then return; fi
  # conda-forge has it ready built. It goes last on PATH, so that it brings no other Rust with it.
  if [ -x "$CACHE/wasm-pack/bin/wasm-pack" ] || conda_install "$CACHE/wasm-pack" wasm-pack; then
    export PATH="$PATH:$CACHE/wasm-pack/bin"
  else
    cargo_tool wasm-pack 0.14.0 wasm-pack
  fi
}

need_wasm_opt() {
  local found
  found=$(wasm-opt --version 2>/dev/null | sed -n 's/^wasm-opt version \([0-9]*\).*/\1/p') || true
  if [ "${found:-0}" -ge "$OLDEST_WASM_OPT" ]; then return; fi
  # conda-forge's native build is several times quicker than npm's.
  if [ -x "$CACHE/binaryen/bin/wasm-opt" ] || { [ ! -d "$CACHE/binaryen" ] &&
    conda_install "$CACHE/binaryen" "binaryen>=$OLDEST_WASM_OPT"; }; then
    use_bin "$CACHE/binaryen/bin"
    return
  fi
  if [ ! -x "$CACHE/binaryen/node_modules/.bin/wasm-opt" ]; then
    say "Installing wasm-opt into $CACHE/binaryen"
    npm install --silent --prefix "$CACHE/binaryen" binaryen@132 >&2
  fi
  use_bin "$CACHE/binaryen/node_modules/.bin"
}

need_node() {
  local found
  found=$(node --version 2>/dev/null | sed 's/^v\([0-9]*\).*/\1/') || true
  if [ "${found:-0}" -ge "$OLDEST_NODE" ] && have npm; then return; fi
  [ -x "$CACHE/node/bin/node" ] || conda_install "$CACHE/node" nodejs=22 ||
    fail "Node.js $OLDEST_NODE or later is needed, with npm. Install it from https://nodejs.org"
  use_bin "$CACHE/node/bin"
}

# Installs the npm packages of the folder $1, unless they are newer than its lock file.
need_node_modules() {
  need_node
  local installed="$1/node_modules/.package-lock.json"
  if [ -f "$installed" ] && ! [ "$1/package-lock.json" -nt "$installed" ]; then return; fi
  say "Installing the npm packages of $1/package.json"
  # Without --ignore-scripts, npm would run this script again, as the package's "prepare".
  (cd "$1" && npm ci --ignore-scripts --include=dev --no-audit --no-fund --loglevel=error >&2)
}

# Sets the variable $1 to the program that the user chose there, or to the first of the rest that
# runs. Fails if there is none.
find_program() {
  local variable=$1 candidate
  shift
  for candidate in "${!variable:-}" "$@"; do
    if have "$candidate" && "$candidate" --version >/dev/null 2>&1; then
      export "$variable=$(command -v "$candidate")"
      return
    fi
  done
  return 1
}

find_chrome() {
  find_program CHROME chromium chromium-browser google-chrome google-chrome-stable \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
    "/Applications/Chromium.app/Contents/MacOS/Chromium" &&
    find_program CHROMEDRIVER chromedriver
}

find_firefox() {
  find_program FIREFOX firefox-esr firefox "$CACHE/firefox/bin/firefox" \
    /Applications/Firefox.app/Contents/MacOS/firefox
}

need_browsers() {
  local chrome_cure="sudo apt-get install chromium chromium-driver"
  local firefox_cure="sudo apt-get install firefox-esr"
  if [ "$(uname)" = Darwin ]; then
    chrome_cure="npx @puppeteer/browsers install chrome@stable, and the same for chromedriver@stable"
    firefox_cure="brew install --cask firefox"
  fi
  find_chrome || { apt_install chromium chromium-driver && find_chrome; } ||
    fail "The tests need Chrome and its driver. Run: $chrome_cure." \
      "If they are not on PATH, set CHROME and CHROMEDRIVER."
  find_firefox ||
    { { apt_install firefox-esr || conda_install "$CACHE/firefox" firefox; } && find_firefox; } ||
    fail "The tests need Firefox. Set FIREFOX, or run: $firefox_cure"
}
