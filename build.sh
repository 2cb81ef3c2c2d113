#!/usr/bin/env bash
# The one entry point. It installs missing tools into a per-user cache (see tools/toolchain.sh).
set -euo pipefail
cd "$(dirname "$0")"
source tools/toolchain.sh

usage() {
  cat <<'USAGE'
Usage: ./build.sh [COMMAND]

  (none)   build the library and the pages into www/dist
  run      build, then open the galaxy in a browser
  quick    a faster build of a larger, slightly slower library, for editing
  cli      build the command line, target/release/starwheel
  schema   write the scenes' JSON Schema and TypeScript types again, from the Rust types
  test     linters, type check, native, WebAssembly, Node and page tests
  bench    the benchmarks; further arguments choose rows
  soak     the tests that take many minutes
  fuzz     fuzz the scene, table and snapshot readers

Settings: STARWHEEL_CACHE (where tools go), CHROME, CHROMEDRIVER, FIREFOX (paths of programs).
USAGE
}

# Builds www/dist with the cargo profile $1.
build_web() {
  local profile=$1
  local compiled="${CARGO_TARGET_DIR:-target}/$WASM_TARGET/$profile/starwheel.wasm"
  local bindings=www/src/bindings stamp
  # Whatever may be missing is found before anything is compiled.
  need_node_modules .
  need_rust
  need_wasm_opt
  need_wasm_bindgen

  say "Compiling to WebAssembly ($profile)"
  # Cargo skips link-time optimisation when it builds the rlib too.
  # Loops whose length is not known gain nothing from unrolling here, since the browser compiles again.
  # Inlining only small functions, and those marked for it, keeps the speed and saves a twentieth.
  with_simd cargo rustc --lib --crate-type cdylib --target "$WASM_TARGET" --profile "$profile" \
    -- -C llvm-args=-unroll-runtime=0 -C llvm-args=-unroll-allow-partial=0 \
    -C llvm-args=-inline-threshold=120 -C llvm-args=-inlinehint-threshold=325

  stamp="$profile $(cat "$compiled" build.sh tools/compress.mjs | cksum)"
  if [ "$stamp" != "$(cat "$bindings/stamp" 2>/dev/null)" ]; then
    rm -rf "$bindings"
    wasm-bindgen "$compiled" --target web --omit-default-module-path --out-dir "$bindings"
    if [ "$profile" = release ]; then
      say "Optimising the WebAssembly"
      # - A second round of -Oz saves some kilobytes more.
      # - Inlining all that has one caller makes huge functions, which browsers compile late and badly.
      # - In order of name, a function's 2D and 3D forms lie together, and gzip finds the repeats.
      # - The lowest kilobyte is the far end of Rust's stack. Saying so lets offsets fold into loads.
      wasm-opt "$bindings/starwheel_bg.wasm" -o "$bindings/starwheel_bg.wasm" -Oz -Oz \
        --one-caller-inline-max-function-size 40 --reorder-functions-by-name --low-memory-unused \
        --strip-debug --strip-producers
    fi
    node tools/compress.mjs "$profile"
    echo "$stamp" >"$bindings/stamp"
  fi

  say "Bundling www/dist"
  node tools/bundle.mjs
}

build_cli() {
  need_native_rust
  cargo build --release --features cli --bin starwheel
  say "Built ${CARGO_TARGET_DIR:-target}/release/starwheel"
}

# Runs a command that builds WebAssembly. Flags in the environment replace those of
# .cargo/config.toml, so SIMD is added to them.
with_simd() {
  if [ -n "${CARGO_ENCODED_RUSTFLAGS+set}" ]; then
    local flags=${CARGO_ENCODED_RUSTFLAGS:+$CARGO_ENCODED_RUSTFLAGS$'\x1f'}
    CARGO_ENCODED_RUSTFLAGS="$flags-Ctarget-feature=+simd128" "$@"
  elif [ -n "${RUSTFLAGS+set}" ]; then
    RUSTFLAGS="$RUSTFLAGS -Ctarget-feature=+simd128" "$@"
  else
    "$@"
  fi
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
  cargo clippy --all-targets -- -D warnings
  with_simd cargo clippy --all-targets --target "$WASM_TARGET" -- -D warnings
  npx biome ci --error-on-warnings
  npx tsc -p www
  npx tsc -p www/examples
}

# The page tests watch animations, so they run one file at a time.
node_test() {
  node --test --test-reporter=spec --test-concurrency=1 "$@"
}

run_tests() {
  need_node
  need_browsers
  build_web release
  need_wasm_pack
  lint
  say "Testing natively"
  cargo test
  say "Testing the WebAssembly in Chrome"
  WASM_BINDGEN_TEST_WEBDRIVER_JSON="$(node tools/webdriver.mjs)" WASM_BINDGEN_TEST_TIMEOUT=300 \
    with_simd wasm-pack test --headless --chrome --mode no-install --chromedriver "$CHROMEDRIVER"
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
  cli) build_cli ;;
  schema)
    need_node_modules .
    need_native_rust
    schema=$(cargo run --quiet -- schema)
    printf '%s\n' "$schema" >www/scene.schema.json
    node tools/scene-types.mjs >src/wasm/scene.d.ts
    ;;
  bench)
    build_web release
    build_cli
    need_node_modules benches
    node benches/main.mjs "$@"
    ;;
  soak)
    need_browsers
    build_web release
    need_wasm_pack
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
