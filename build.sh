#!/usr/bin/env bash
# The one entry point. It installs missing tools into a per-user cache (see tools/toolchain.sh).
set -euo pipefail
cd "$(dirname "$0")"
source tools/toolchain.sh

PACKER=(tools/packer/lib.rs --edition 2024 --crate-type cdylib --target "$WASM_TARGET"
  -C target-feature=+simd128 -C opt-level=2 --check-cfg 'cfg(packing)')
WASM_FEATURES=(--enable-simd --enable-bulk-memory --enable-sign-ext --enable-mutable-globals
  --enable-nontrapping-float-to-int --enable-reference-types --enable-multivalue)

usage() {
  cat <<'USAGE'
Usage: ./build.sh [COMMAND]

  (none)   build the library and the pages into www/dist
  run      build, then open the galaxy in a browser
  quick    a faster build of a larger, slightly slower library, for editing
  cli      build the command line, target/release/starwheel
  test     linters, type check, native, WebAssembly, Node and page tests
  bench    the benchmarks; further arguments choose rows
  soak     the tests that take many minutes
  fuzz     fuzz the scene, table and snapshot readers

Settings: STARWHEEL_CACHE (where tools go), CHROME, CHROMEDRIVER, FIREFOX (paths of programs).
USAGE
}

# Builds www/dist with the cargo profile $1.
build_web() {
  local profile=$1 bindings=target/bindings
  local compiled="${CARGO_TARGET_DIR:-target}/$WASM_TARGET/$profile/starwheel.wasm"
  need_rust
  need_wasm_bindgen
  need_node_modules .

  say "Compiling to WebAssembly ($profile)"
  local wrapper=
  if [ "$profile" = release ]; then wrapper=$PWD/tools/rustc-small.mjs; fi
  # Cargo skips link-time optimisation when it builds the rlib too.
  RUSTC_WORKSPACE_WRAPPER=$wrapper \
    cargo rustc --lib --crate-type cdylib --target "$WASM_TARGET" --profile "$profile"

  local stamp
  stamp="$profile $(find "$compiled" build.sh tools -type f -exec cat {} + | cksum)"
  if [ "$stamp" != "$(cat "$bindings/stamp" 2>/dev/null)" ]; then
    rm -rf "$bindings"
    mkdir -p "$bindings"
    if [ "$profile" = release ]; then
      bind_small "$compiled" "$bindings"
      build_packer "$bindings"
    else
      bind "$compiled" "$bindings"
    fi
    echo "$stamp" >"$bindings/stamp"
  fi

  say "Bundling www/dist"
  node tools/bundle.mjs "--$profile"
}

# Writes the module $1 and its JavaScript bindings into the folder $2.
bind() {
  wasm-bindgen "$1" --target web --omit-default-module-path --out-dir "$2"
}

# Like bind, and makes the module as small as it can. docs/architecture.md gives the steps.
bind_small() {
  local stripped="$2/starwheel.wasm" engine="$2/starwheel_bg.wasm"
  need_wasm_opt
  say "Optimising the WebAssembly"
  node tools/shrink/main.mjs strip-panics "$1" "$stripped"
  bind "$stripped" "$2"
  # - The lowest kilobyte is the far end of Rust's stack. Saying so lets offsets fold into loads.
  # - Inlining all that has one caller makes huge functions, which browsers compile late and badly.
  # - In order of name, like functions lie together and pack better.
  wasm-opt "$engine" -o "$engine" -Oz "${WASM_FEATURES[@]}" --strip-debug --strip-producers \
    --low-memory-unused --one-caller-inline-max-function-size 40 --reorder-functions-by-name
  node tools/shrink/main.mjs renumber-locals "$engine" "$engine"
}

# Writes the packer and the unpacker into the folder $1.
build_packer() {
  rustc "${PACKER[@]}" -C lto --cfg packing -o "$1/pack.wasm"
  rustc "${PACKER[@]}" -C lto -C strip=symbols -o "$1/unpack.wasm"
  wasm-opt "$1/unpack.wasm" -o "$1/unpack.wasm" -Oz "${WASM_FEATURES[@]}"
}

open_page() {
  local page="$PWD/www/index.html"
  if [ "$(uname)" = Darwin ] && open "$page"; then
    say "Opened $page"
  elif [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] && have xdg-open; then
    xdg-open "$page" >/dev/null 2>&1 &
    say "Opened $page"
  else
    say "Open this address in a browser:"
    node -p 'require("node:url").pathToFileURL(process.argv[1]).href' "$page"
  fi
}

lint() {
  need_rust_linters
  say "Checking format, lints and types"
  cargo fmt --check
  rustfmt --check --edition 2024 tools/packer/lib.rs
  clippy-driver "${PACKER[@]}" -D warnings --emit metadata -o target/packer.rmeta
  clippy-driver "${PACKER[@]}" -D warnings --emit metadata -o target/packer.rmeta --cfg packing
  cargo clippy --all-targets -- -D warnings
  cargo clippy --all-targets --target "$WASM_TARGET" -- -D warnings
  npx biome ci --error-on-warnings
  npx tsc -p www
  npx tsc -p www/examples
}

# The page tests watch animations, so they run one file at a time.
node_test() {
  node --test --test-reporter=spec --test-concurrency=1 "$@"
}

run_tests() {
  build_web release
  need_wasm_pack
  need_browsers
  lint
  say "Testing natively"
  cargo test
  say "Testing the WebAssembly in Chrome"
  WASM_BINDGEN_TEST_WEBDRIVER_JSON="$(node tools/webdriver.mjs)" WASM_BINDGEN_TEST_TIMEOUT=300 \
    wasm-pack test --headless --chrome --mode no-install --chromedriver "$CHROMEDRIVER"
  say "Testing the library in Node, and the pages in browsers"
  node_test tests/node/*.test.mjs tests/pages/*.test.mjs
  say "All tests passed"
}

command=${1:-build}
if [ $# -gt 0 ]; then shift; fi
case "$command" in
  build) build_web release ;;
  quick) build_web quick ;;
  test) run_tests ;;
  run)
    build_web release
    open_page
    ;;
  cli)
    need_native_rust
    cargo build --release --features cli --bin starwheel
    say "Built ${CARGO_TARGET_DIR:-target}/release/starwheel"
    ;;
  bench)
    build_web release
    need_node_modules benches
    node benches/main.mjs "$@"
    ;;
  soak)
    build_web release
    need_browsers
    # Tests unwind, and a second build of the library that aborts would have the same file names.
    CARGO_PROFILE_RELEASE_PANIC=unwind cargo test --release --tests -- --ignored --nocapture
    node_test tests/soak/*.mjs
    ;;
  fuzz)
    need_native_rust
    tests/fuzz/run.sh "$@"
    ;;
  help | -h | --help) usage ;;
  *)
    usage >&2
    fail "There is no command \"$command\"."
    ;;
esac
