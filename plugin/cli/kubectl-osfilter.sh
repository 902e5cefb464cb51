#!/usr/bin/env bash
# `kubectl osfilter`: runs osfilter on the live cluster. kubectl does the fetching, so every kind
# of login works.
set -euo pipefail

usage() {
    cat <<'END'
Usage: kubectl osfilter COMMAND [FLAGS]

Commands:
  why POD   explain one pod: where it is, which platforms fit, and what to do
  pods      find pods that are on a wrong node, fit no node, or could land on a wrong one
  nodes     report the OS, distribution and version that each node runs
  check     find workloads that could land on the wrong OS

Flags for kubectl:
  -n, --namespace NAME, -A, --all-namespaces, -l, --selector SELECTOR, --context NAME,
  --kubeconfig FILE, --cluster, --user, --as, --as-group, --as-uid, -s, --server, --token,
  --client-certificate, --client-key, --certificate-authority, --tls-server-name,
  --insecure-skip-tls-verify, --request-timeout

Other flags go to osfilter: see `osfilter pods --help` (for `why` too), `nodes` and `check`.
Exit status: 0 fine, 1 the answer is no, 2 bad usage or a failed fetch.

Examples:
  kubectl osfilter why web-5d9c7b6f4-x2k8p -n shop
  kubectl osfilter pods -A --fail-on unpinned
END
}

fail() {
    printf 'kubectl osfilter: %s\n' "$1" >&2
    exit 2
}

login=() scope=() selector=() passed=() operands=()
while (($# > 0)); do
    case $1 in
    --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && has_value=true ;;
    -[nlos]=*) set -- "${1:0:2}" "${1:3}" "${@:2}" && has_value=true ;;
    -[nlos]?*) set -- "${1:0:2}" "${1:2}" "${@:2}" && has_value=true ;;
    *) has_value=false ;;
    esac
    case $1 in
    -h | --help | help) usage && exit ;;
    --fix) fail "--fix edits files, and cannot be used on a cluster" ;;
    -A | --all-namespaces)
        if $has_value; then scope+=("$1=$2") && shift; else scope+=("$1"); fi
        ;;
    --insecure-skip-tls-verify)
        if $has_value; then login+=("$1=$2") && shift; else login+=("$1"); fi
        ;;
    --images | --allow-empty | --force-exclude) passed+=("$1") ;;
    -*)
        (($# > 1)) || fail "$1 is unknown, or needs a value"
        case $1 in
        -n | --namespace) scope+=("--namespace=$2") ;;
        -l | --selector) selector+=("--selector=$2") ;;
        --context | --kubeconfig | --cluster | --user | --as | --as-group | --as-uid | -s | \
            --server | --token | --client-certificate | --client-key | --certificate-authority | \
            --tls-server-name | --request-timeout) login+=("$1=$2") ;;
        *) passed+=("$1" "$2") ;;
        esac
        shift
        ;;
    *) operands+=("$1") ;;
    esac
    shift
done

command=${operands[0]:-}
case $command:${#operands[@]} in
why:2 | pods:1 | nodes:1 | check:1) ;;
why:*) fail "why takes one pod, as NAME or NAMESPACE/NAME" ;;
pods:* | nodes:* | check:*) fail "$command reads the cluster, and takes no \"${operands[1]}\"" ;;
:0) usage >&2 && exit 2 ;;
*) fail "unknown command \"$command\"; try why, pods, nodes or check" ;;
esac

osfilter=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/osfilter
[[ -x $osfilter ]] || osfilter=$(command -v osfilter) || fail "osfilter is not installed"

# osfilter starts only when every fetch has succeeded, so it never judges a part for the whole.
folder=$(mktemp -d) || fail "cannot make a temporary folder"
trap 'rm -rf "$folder"' EXIT

get() {
    kubectl get "${login[@]}" --output=json "$@"
}

# fetch KINDS [ARGUMENT...]
fetch() {
    get "$@" >>"$folder/objects" || fail "cannot get $1"
}

# fetch_if_allowed KIND [ARGUMENT...]: a user who may not list these still gets an answer.
fetch_if_allowed() {
    if get "$@" >"$folder/part" 2>"$folder/errors"; then
        cat "$folder/part" >>"$folder/objects" || fail "cannot store $1"
    elif grep -q '^Error from server (Forbidden)' "$folder/errors"; then
        printf 'kubectl osfilter: you may not list %s, so this goes on without them\n' "$1" >&2
    else
        cat "$folder/errors" >&2
        fail "cannot get $1"
    fi
}

fetch_surroundings() {
    fetch_if_allowed nodes
    local kind
    for kind in DaemonSet Job; do
        if grep -q "\"kind\": \"$kind\"" "$folder/objects"; then
            fetch_if_allowed "${kind,,}s" "${scope[@]}"
        fi
    done
}

case $command in
why)
    pod=${operands[1]#pod/}
    pod=${pod#pods/}
    [[ $pod != */* ]] || scope=("--namespace=${pod%%/*}")
    if [[ " ${scope[*]} " =~ \ (-A|--all-namespaces(=true)?)\  ]]; then
        fetch pods "${scope[@]}" "--field-selector=metadata.name=$pod"
        fetch_surroundings
    else
        fetch pods "${scope[@]}" -- "${pod#*/}"
        fetch_surroundings
        # The owner's other pods show which OS it runs on.
        fetch_if_allowed pods "${scope[@]}" \
            "--field-selector=status.phase=Running,metadata.name!=${pod#*/}"
    fi
    command=pods
    passed+=(--pod "$pod")
    ;;
pods)
    fetch pods "${scope[@]}" "${selector[@]}"
    fetch_surroundings
    ;;
nodes)
    fetch nodes "${selector[@]}"
    ;;
check)
    fetch deployments,statefulsets,daemonsets,replicasets,replicationcontrollers,cronjobs,jobs,pods \
        "${scope[@]}" "${selector[@]}"
    fetch_if_allowed runtimeclasses
    ;;
esac

"$osfilter" "$command" "${passed[@]}" - <"$folder/objects"
