# shellcheck shell=bash
# The extender over HTTP beside a plain Go one, and its memory. Try --help.

# shellcheck source=.dev/lib/kubernetes.sh
source .dev/lib/kubernetes.sh

need_program go golang-go
prepare_for_cluster
(cd bench/extender/plain && quietly go build -buildvcs=false -o "$root/build/plain-extender")
K8S_BIN=${K8S_BIN:-$(kubernetes_bin "${kubernetes_versions[0]}")} \
    "$python" -m bench.extender.compare --baseline build/plain-extender "$@"
