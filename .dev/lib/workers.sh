# shellcheck shell=bash
# Builds the workers of bench/ffi into build/ffi.

# shellcheck source=.dev/lib/bindings.sh
source .dev/lib/bindings.sh

need_languages
install_needs
install_for_bindings
install_wheel

say "building the workers"
mkdir -p build/ffi
read -ra flags < <(pkg-config --cflags --libs osfilter)
quietly "${CC:-cc}" -O2 -o build/ffi/c bench/ffi/worker.c "${flags[@]}"
(cd bench/ffi/go && quietly go build -o "$root/build/ffi/go")
(cd bench/ffi/rust && quietly cargo build --release)
cp "$CARGO_TARGET_DIR/release/worker" build/ffi/rust

# with_workers PYTHON_ARGUMENT...
with_workers() {
    LD_LIBRARY_PATH=$(pkg-config --variable=libdir osfilter) PYTHONPATH=build/python "$python" "$@"
}
