# shellcheck shell=bash
# The container images, for `./dev image` and `./dev release`.

# shellcheck source=.dev/lib/arm64.sh
source .dev/lib/arm64.sh
# shellcheck source=.dev/lib/scheduler.sh
source .dev/lib/scheduler.sh

version=$(sed -n 's/^project(osfilter VERSION \([^ ]*\) .*/\1/p' CMakeLists.txt)
architectures=(amd64 arm64)
declare -A build_dirs=([amd64]=build/release [arm64]=build/arm64)
# An OCI layout, with the indexes `osfilter` and `osfilter-scheduler`.
layout=build/image

repository=
kubernetes=$default_release
scheduler_architectures=(amd64)
# shellcheck disable=SC2034
image_usage="[--push REPOSITORY] [--kubernetes VERSION] [--scheduler-arch amd64,arm64|none]"

# read_image_flag FLAG VALUE: fails if the flag is another, or has no value.
read_image_flag() {
    case $1:$2 in
    --push:?*)
        [[ $2 =~ ^([^/]*[.:][^/]*|localhost)(/[a-z0-9][a-z0-9._-]*)+$ ]] ||
            die "expected a repository with its registry and no tag, as in HOST/osfilter; found $2"
        repository=$2
        ;;
    --kubernetes:?*) kubernetes=$2 ;;
    --scheduler-arch:none) scheduler_architectures=() ;;
    --scheduler-arch:amd64 | --scheduler-arch:arm64) scheduler_architectures=("$2") ;;
    --scheduler-arch:amd64,arm64 | --scheduler-arch:arm64,amd64)
        scheduler_architectures=(amd64 arm64)
        ;;
    *) return 1 ;;
    esac
}

need_image_tools() {
    [[ $(uname -m) == x86_64 ]] ||
        die "this cross-builds on x86-64; here, build plugin/deploy/Containerfile with Docker"
    need_toolchain
    need_arm64_toolchain
    need_program buildah
    need_program skopeo
    need_program mmdebstrap
    need_program fakeroot
    need_program openssl
    need_package debian-archive-keyring
}

# Sets `work` to a folder that is removed on exit.
make_work_folder() {
    work=$(mktemp -d "${TMPDIR:-/var/tmp}/osfilter.XXXXXX")
    trap 'as_root rm -rf --one-file-system "$work"' EXIT
}

# This needs no container engine, and leaves nothing in the machine's own store of images.
run_buildah() {
    quietly as_root env -u TMPDIR BUILDAH_ISOLATION=chroot \
        buildah --storage-driver vfs --root "$work/store" --runroot "$work/run" "$@"
}

# Fills $cache/debian-ARCH.tar. One is kept for a day, so that images get Debian's updates.
make_debian_root() {
    local archive=$cache/debian-$1.tar script=plugin/packaging/debian-root.sh
    cmp -s "$script" "$archive.script" && [[ $(find "$archive" -mtime -1) ]] && return
    say "making a minimal Debian 12 for $1"
    # shellcheck disable=SC2016
    quietly sh -c '"$0" "$1" >"$2"' "$script" "$1" "$archive.part"
    mv "$archive.part" "$archive"
    cp "$script" "$archive.script"
}

# for_each_architecture COMMAND: runs it for all at once.
for_each_architecture() {
    local architecture pids=() pid status=0
    for architecture in "${architectures[@]}"; do
        "$1" "$architecture" &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do
        wait "$pid" || status=$?
    done
    return "$status"
}

build_program_image() {
    local stages=$work/$1
    mkdir -p "$stages/base/out"
    as_root tar -xf "$cache/debian-$1.tar" -C "$stages/base/out" --exclude './dev/*'
    (umask 022 && quietly cmake --install "${build_dirs[$1]}" --strip --prefix "$stages/program/out")
    rm -r "$stages/program/out/share"
    run_buildah build --pull-never --layers --platform "linux/$1" -f plugin/deploy/Containerfile \
        --build-context "base=$stages/base" --build-context "program=$stages/program" \
        -t "localhost/osfilter:$1" .
}

# build_scheduler_image ARCH: after use_release.
build_scheduler_image() {
    local folder=$release_dir
    if [[ $1 == amd64 ]]; then
        build_scheduler "$release"
    else
        folder=$release_dir/arm64
        say "building the scheduler for arm64, which takes minutes the first time"
        # A cross compiler does not read LIBRARY_PATH.
        GOARCH=arm64 CC="aarch64-linux-gnu-gcc --sysroot=$arm64_sysroot" \
            CGO_LDFLAGS=-L$root/${build_dirs[arm64]}/lib build_programs "$folder/osfilter-scheduler" .
    fi
    run_buildah build --pull-never --layers --platform "linux/$1" --build-arg "BASE=localhost/osfilter:$1" \
        -f plugin/deploy/scheduler.Containerfile -t "localhost/osfilter-scheduler:$1" "$folder"
}

# write_index NAME ARCH...
write_index() {
    local name=$1 architecture
    run_buildah manifest create "localhost/$name:index"
    for architecture in "${@:2}"; do
        run_buildah manifest add "localhost/$name:index" "containers-storage:localhost/$name:$architecture"
    done
    run_buildah manifest push --all "localhost/$name:index" "oci:$layout:$name"
    as_root chown -R "$UID" "$layout"
}

# After make_work_folder. Builds the program for each architecture, and fills the layout.
build_images() {
    local architecture
    # A mistyped version ends this before the long steps.
    ((${#scheduler_architectures[@]} == 0)) || use_release "$kubernetes"
    build_release
    build_arm64 arm64 -DBUILD_TESTING=OFF
    for_each_architecture make_debian_root
    say "building the images in $layout"
    rm -rf "$layout"
    for architecture in "${architectures[@]}"; do
        build_program_image "$architecture"
    done
    write_index osfilter "${architectures[@]}"
    for architecture in "${scheduler_architectures[@]}"; do
        build_scheduler_image "$architecture"
    done
    ((${#scheduler_architectures[@]} == 0)) || write_index osfilter-scheduler "${scheduler_architectures[@]}"
}

# digest_of NAME
digest_of() {
    echo "sha256:$(skopeo inspect --raw "oci:$layout:$1" | sha256sum | cut -d' ' -f1)"
}

# As with Docker, only a registry on loopback may lack TLS.
is_on_loopback() {
    [[ $1 =~ ^(localhost|127\.0\.0\.1)[:/] ]]
}

# push_index NAME DESTINATION
push_index() {
    local flags=(--all --preserve-digests)
    ! is_on_loopback "$2" || flags+=(--dest-tls-verify=false)
    quietly skopeo copy "${flags[@]}" "oci:$layout:$1" "docker://$2"
    say "pushed $2@$(digest_of "$1")"
}

# The name that the chart expects.
scheduler_reference() {
    echo "$repository-scheduler:$version-k8s$(cut -d. -f1,2 <<<"$release")"
}

push_images() {
    push_index osfilter "$repository:$version"
    ((${#scheduler_architectures[@]} == 0)) || push_index osfilter-scheduler "$(scheduler_reference)"
}
