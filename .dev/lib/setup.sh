# shellcheck shell=bash
# What the tasks share. A task states its needs, calls install_needs, and builds.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/osfilter
missing=()

say() {
    echo "dev: $*" >&2
}

die() {
    say "$@"
    exit 1
}

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local log status=0
    log=$(mktemp)
    "$@" >"$log" 2>&1 || status=$?
    ((status == 0)) || cat "$log" >&2
    rm -f "$log"
    return "$status"
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# alone NAME COMMAND...: tasks may run side by side, but not on apt or on one build tree.
alone() (
    mkdir -p "$root/build"
    exec 9>"$root/build/.$1.lock"
    flock 9
    "${@:2}"
)

apt_get() {
    alone apt quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get "$@"
}

# need_program COMMAND [DEBIAN_PACKAGE]
need_program() {
    command -v "$1" >/dev/null || missing+=("${2:-$1}")
}

# need_library PKG_CONFIG_NAME DEBIAN_PACKAGE
need_library() {
    pkg-config --exists "$1" 2>/dev/null || missing+=("$2")
}

# need_package DEBIAN_PACKAGE...: for what has no simpler test. Other systems find out on use.
need_package() {
    local package
    command -v dpkg-query >/dev/null || return 0
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
}

install_needs() {
    ((${#missing[@]} > 0)) || return 0
    command -v apt-get >/dev/null ||
        die "install these first (the names are Debian's): ${missing[*]}"
    ((EUID == 0)) || command -v sudo >/dev/null ||
        die "there is no sudo; as root, run: apt-get install ${missing[*]}"
    say "installing ${missing[*]}"
    apt_get update
    apt_get install -y --no-install-recommends "${missing[@]}"
    missing=()
}

# All that the library and the program are built from.
need_toolchain() {
    need_program "${CC:-cc}" gcc
    need_package libc6-dev
    need_program make
    need_program cmake
    need_program pkg-config
    need_library jansson libjansson-dev
    need_library yaml-0.1 libyaml-dev
    need_library libmicrohttpd libmicrohttpd-dev
    need_library gnutls libgnutls28-dev
    need_library libcurl libcurl4-openssl-dev
}

# Debian's own Python, which is the one that sees Debian's python3-* packages.
need_pytest() {
    need_package python3-pytest python3-yaml
    need_program openssl
    python=python3
    [[ ! -x /usr/bin/python3 ]] || python=/usr/bin/python3
    export python
}

# unpack_program COMMAND DEBIAN_PACKAGE: for a package whose installation would start a server.
unpack_program() {
    PATH=$PATH:$cache/$1/usr/bin
    ! command -v "$1" >/dev/null && command -v apt-get >/dev/null || return 0
    say "unpacking $1"
    mkdir -p "$cache/$1"
    apt_get update
    (cd "$cache/$1" && alone apt quietly apt-get download "$2" && dpkg -x ./*.deb . && rm ./*.deb)
}

# What tests/e2e/rig/registry.py runs.
need_registry() {
    need_program openssl
    need_program htpasswd apache2-utils
    unpack_program docker-registry docker-registry
}

# conda_tools NAME SPEC...: prints the bin folder of an environment from conda-forge, made once.
conda_tools() {
    local prefix=$cache/$1
    shift
    if [[ $(cat "$prefix/.specs" 2>/dev/null) != "$*" ]]; then
        command -v micromamba >/dev/null ||
            die "install micromamba, which fetches these from conda-forge: $*"
        say "installing $*"
        rm -rf "$prefix"
        quietly micromamba create -y -p "$prefix" --override-channels -c conda-forge "$@" || exit 1
        echo "$*" >"$prefix/.specs"
    fi
    echo "$prefix/bin"
}

# check_go_format FOLDER...
check_go_format() {
    local unformatted
    unformatted=$(gofmt -d "$@")
    [[ -z $unformatted ]] || die "gofmt would change this:"$'\n'"$unformatted"
}

# configure NAME [CMAKE_ARGUMENT...]: prepares build/NAME.
configure() {
    alone "$1" quietly cmake -S . -B "build/$1" "${@:2}"
}

# build_targets NAME TARGET...
build_targets() {
    say "building build/$1"
    alone "$1" quietly cmake --build "build/$1" --parallel "$(nproc)" --target "${@:2}"
}

# build NAME [CMAKE_ARGUMENT...]: configures and builds build/NAME.
build() {
    configure "$@"
    build_targets "$1" all
}

# build_test_tree test|sanitize|threads TARGET...: these are shared by several tasks, and need libcheck.
build_test_tree() {
    local -A flags=(
        [test]=-DCMAKE_BUILD_TYPE=Release
        [sanitize]="-DCMAKE_BUILD_TYPE=Debug -DOSFILTER_SANITIZE=address,undefined"
        [threads]="-DCMAKE_BUILD_TYPE=RelWithDebInfo -DOSFILTER_SANITIZE=thread"
    )
    # shellcheck disable=SC2086
    configure "$1" -DOSFILTER_WERROR=ON ${flags[$1]}
    build_targets "$@"
}

# The library and the program, as users get them.
build_release() {
    build release -DBUILD_TESTING=OFF
}
