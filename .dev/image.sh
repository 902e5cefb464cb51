# shellcheck shell=bash
# build and run both container images, with buildah; --push REPOSITORY, --kubernetes VERSION

# shellcheck source=.dev/lib/scheduler.sh
source .dev/lib/scheduler.sh

repository=
kubernetes=$default_release
while (($# > 0)); do
    case $1:${2:-} in
    --push:?*) repository=$2 ;;
    --kubernetes:?*) kubernetes=$2 ;;
    *) die "usage: ./dev image [--push REPOSITORY] [--kubernetes VERSION]" ;;
    esac
    shift 2
done
[[ -z $repository || $repository =~ ^([^/]*[.:][^/]*|localhost)/[^:@]+$ ]] ||
    die "expected a repository with its registry and no tag, as in HOST/osfilter; found $repository"

need_toolchain
need_program buildah
need_program debootstrap
need_package debian-archive-keyring
need_program openssl
need_program curl
[[ $repository ]] || unpack_program docker-registry docker-registry
install_needs
build_release
build_scheduler "$kubernetes"

work=$(mktemp -d "${TMPDIR:-/var/tmp}/osfilter-image.XXXXXX")
registry_pid=
trap '[[ -z $registry_pid ]] || kill "$registry_pid"; as_root rm -rf --one-file-system "$work"' EXIT

# These need no container engine, and leave nothing in the machine's own store of images.
run_buildah() {
    as_root env -u TMPDIR BUILDAH_ISOLATION=chroot \
        buildah --storage-driver vfs --root "$work/store" --runroot "$work/run" "$@"
}

# debootstrap stands in for Docker Hub, so that only a Debian mirror is needed.
add_base_image() {
    local archive=$cache/bookworm.tar container
    if [[ ! -f $archive ]]; then
        say "making a minimal Debian 12"
        quietly as_root debootstrap --variant=minbase bookworm "$work/base" \
            ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
        as_root chroot "$work/base" apt-get clean
        mkdir -p "$cache"
        as_root tar -C "$work/base" -c . >"$archive.part"
        mv "$archive.part" "$archive"
    fi
    container=$(run_buildah from scratch)
    quietly run_buildah add "$container" "$archive" /
    quietly run_buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin "$container"
    quietly run_buildah commit --rm "$container" docker.io/library/debian:12-slim
}

# open_image NAME: makes the container that in_image runs commands in, as the image's user.
open_image() {
    local field='{{.OCIv1.Config.User}} {{index .OCIv1.Config.Entrypoint 0}}'
    read -r user entrypoint <<<"$(run_buildah inspect --type image --format "$field" "$1")"
    [[ $user =~ ^[1-9][0-9]*: ]] || die "the user of $1 is $user, and not a number above 0"
    container=$(run_buildah from --pull-never "$1")
}

in_image() {
    run_buildah run --volume "$work/files:/files:ro" "$container" -- "$@"
}

# wait_for_address LOG: prints the loopback address that a server has logged.
wait_for_address() {
    for _ in {1..600}; do
        grep -som1 'listening on .*127\.0\.0\.1:[0-9]*' "$1" | grep -o '127.*' && return
        sleep 0.1
    done
    die "a server did not start: $(cat "$1")"
}

check_program() {
    local address reply webhook_pid
    open_image localhost/osfilter
    in_image "$entrypoint" filter /files/iis.yaml /files/nodes.yaml -o json >"$work/verdicts"
    grep -q PodOSNotSupported "$work/verdicts" || die "the image's filter rejected no node"
    in_image sleep 0

    in_image timeout 10 "$entrypoint" webhook --listen 127.0.0.1:0 \
        --tls-cert /files/tls.crt --tls-key /files/tls.key >"$work/webhook.log" 2>&1 &
    webhook_pid=$!
    address=$(wait_for_address "$work/webhook.log")
    reply=$(curl -sS --noproxy '*' --cacert "$work/files/tls.crt" \
        -H 'Content-Type: application/json' --data-binary @tests/data/wire/admission-pod.json \
        "https://$address/mutate") || true
    wait "$webhook_pid" || true
    [[ $reply == *JSONPatch* ]] ||
        die "the image's webhook patched nothing: $reply$(cat "$work/webhook.log")"
    say "the image's filter and webhook work, as user $user"
}

# --write-config-to ends the scheduler once it has made its plugins, before it calls the API server.
check_scheduler() {
    open_image localhost/osfilter-scheduler
    sed 's|kubeconfig: .*|kubeconfig: ""|' plugin/deploy/scheduler-plugin-config.yaml |
        install -m 644 /dev/stdin "$work/files/config.yaml"
    quietly in_image kube-scheduler --config=/files/config.yaml --master=http://127.0.0.1:1 \
        --secure-port=0 --write-config-to=/tmp/config.yaml
    in_image grep -q OSFilter /tmp/config.yaml || die "the image's scheduler lacks the plugin"
    say "the scheduler's image loads the plugin, in $(in_image "$entrypoint" --version)"
}

start_registry() {
    cat >"$work/registry.yaml" <<EOF
version: 0.1
storage: {filesystem: {rootdirectory: "$work/registry"}}
http: {addr: "127.0.0.1:0"}
EOF
    timeout 1800 docker-registry serve "$work/registry.yaml" >"$work/registry.log" 2>&1 &
    registry_pid=$!
    repository=$(wait_for_address "$work/registry.log")/osfilter
}

# push NAME DESTINATION: as with Docker, only a registry on loopback may lack TLS.
push() {
    local flags=()
    [[ ! $2 =~ ^(localhost|127\.0\.0\.1)[:/] ]] || flags+=(--tls-verify=false)
    [[ -z ${REGISTRY_AUTH_FILE:-} ]] || flags+=("--authfile=$REGISTRY_AUTH_FILE")
    quietly run_buildah push "${flags[@]}" "$1" "docker://$2"
    say "pushed $2"
}

add_base_image
say "building the images"
quietly run_buildah build --pull-never -f plugin/deploy/Containerfile -t localhost/osfilter .
quietly run_buildah build --pull-never -f plugin/deploy/scheduler.Containerfile \
    --build-arg BASE=localhost/osfilter -t localhost/osfilter-scheduler "$release_dir"

cp -r docs/demo "$work/files"
quietly openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=osfilter \
    -addext subjectAltName=IP:127.0.0.1 -keyout "$work/files/tls.key" -out "$work/files/tls.crt"
chmod -R a+rX "$work/files"
check_program
check_scheduler

if [[ -z $repository ]]; then
    say "with no --push, the images go to a registry on loopback, which is then removed"
    start_registry
fi
# The tags that the chart expects.
version=$(sed -n 's/^appVersion: //p' plugin/deploy/chart/Chart.yaml)
minor=${release#1.}
push localhost/osfilter "$repository:$version"
push localhost/osfilter-scheduler "$repository-scheduler:$version-k8s1.${minor%%.*}"
