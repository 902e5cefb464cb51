#!/bin/bash
# Usage: import-images.sh LAYOUT ARCH STORE NAME...
# Fills a guest's containerd STORE with localhost/NAME:test, since pulling those under emulation
# takes many minutes. Run it in a PID namespace of its own, whose end stops containerd.
set -euo pipefail
layout=$1 architecture=$2 store=$3
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT

printf '%s\n' 'version = 2' \
    'disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]' >"$state/config"
containerd --config "$state/config" --log-level error --root "$store" --state "$state" \
    --address "$state/socket" &
until [[ -S $state/socket ]]; do kill -0 $! && sleep 0.1 || exit; done
for name in "${@:4}"; do
    skopeo --override-arch "$architecture" copy --quiet "oci:$layout:$name" \
        "oci-archive:$state/image.tar:localhost/$name:test"
    ctr --address "$state/socket" --namespace k8s.io images import --all-platforms "$state/image.tar"
    rm "$state/image.tar"
done
kill $!
wait
