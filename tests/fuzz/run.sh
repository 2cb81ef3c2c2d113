#!/usr/bin/env bash
# Usage: ./build.sh fuzz [SECONDS [TARGET...]]
# Fuzzes each reader in turn, for five minutes by default. A finding lands in tests/fuzz/artifacts;
# once it is mended, it belongs in tests/files/findings.rs.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/toolchain.sh
need_native_rust
have cargo-fuzz || cargo_tool cargo-fuzz 0.13.2 cargo-fuzz

seconds=${1:-300}
if [ $# -gt 1 ]; then shift; else set -- scene table snapshot; fi

# The engine's own versions of its dependencies.
[ -f tests/fuzz/Cargo.lock ] || cp Cargo.lock tests/fuzz/
for target in "$@"; do
  say "Fuzzing the $target reader for $seconds s"
  # Without a sanitizer, stable Rust will do. Overflow checks and debug assertions are on.
  # Tracing comparisons took half of the time, and the seeds already hold every keyword.
  cargo fuzz run --fuzz-dir tests/fuzz --sanitizer none --no-trace-compares --codegen-units 16 \
    "$target" -- -max_total_time="$seconds" -timeout=60 -rss_limit_mb=2048 -max_len=16384
done
