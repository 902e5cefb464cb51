#!/usr/bin/env bash
# `kubectl osfilter`: runs osfilter on the live cluster. kubectl does the fetching, so every kind
# of login works.
set -euo pipefail

usage() {
    cat <<'END'
Usage: kubectl osfilter COMMAND [FLAGS]

Commands:
  why POD   explain a pod, or a workload as in deploy/web: where it is, which platforms fit, and
            what to do
  pods      find pods that are on a wrong node, fit no node, or could land on a wrong one
  nodes     report the OS, distribution and version that each node runs
  check     find workloads that could land on a wrong platform

Flags for kubectl:
  -n, --namespace NAME, -A, --all-namespaces, -l, --selector SELECTOR, --context NAME,
  --kubeconfig FILE, --cluster, --user, --as, --as-group, --as-uid, -s, --server, --token,
  --client-certificate, --client-key, --certificate-authority, --tls-server-name,
  --insecure-skip-tls-verify, --request-timeout

Other flags go to osfilter: see `osfilter pods --help` (for `why` too), `nodes` and `check`.
The platforms are those of the cluster's Nodes, unless you give --platforms.
Exit status: 0 fine, 1 the answer is no, 2 bad usage, a failed fetch or an unread image.

Examples:
  kubectl osfilter why web-5d9c7b6f4-x2k8p -n shop
  kubectl osfilter why deploy/web
  kubectl osfilter pods -A --fail-on unpinned
  kubectl osfilter check -A --platforms nodes,linux/arm64
END
}

say() {
    printf 'kubectl osfilter: %s\n' "$1" >&2
}

fail() {
    say "$1"
    exit 2
}

# ---- Arguments, in the forms that kubectl takes ------------------------------------------------

# is_on FLAG VALUE
is_on() {
    case $2 in
    1 | t | T | true | True | TRUE) true ;;
    0 | f | F | false | False | FALSE) false ;;
    *) fail "$1 takes true or false, not \"$2\"" ;;
    esac
}

login=() scope=() selector=() passed=() operands=() is_everywhere=false needs_nodes=false
chooses_list=false
while (($# > 0)); do
    flag=$1 value=()
    shift
    case $flag in
    --) operands+=("$@") && break ;;
    --*=* | -[Anlos]=*) value=("${flag#*=}") flag=${flag%%=*} ;;
    -A?*) set -- "-${flag:2}" "$@" && flag=-A ;;
    -[nlos]?*) value=("${flag:2}") flag=${flag:0:2} ;;
    esac
    case $flag in
    -h | --help) usage && exit ;;
    --fix)
        ! is_on "$flag" "${value-true}" || fail "--fix edits files, and cannot be used on a cluster"
        ;;
    -A | --all-namespaces)
        if is_on "$flag" "${value-true}"; then is_everywhere=true; else is_everywhere=false; fi
        ;;
    --insecure-skip-tls-verify) login+=("$flag=${value-true}") ;;
    --images | --require-images | --trust-single-manifests | --allow-empty | --force-exclude | \
        --no-places)
        if is_on "$flag" "${value-true}"; then passed+=("$flag"); else passed+=("$flag=false"); fi
        ;;
    -*)
        if ((${#value[@]} == 0)); then
            (($# > 0)) || fail "$flag is unknown, or needs a value"
            value=("$1")
            shift
        fi
        case $flag in
        -n | --namespace) scope=("--namespace=${value[0]}") ;;
        -l | --selector) selector=("--selector=${value[0]}") ;;
        --context | --kubeconfig | --cluster | --user | --as | --as-group | --as-uid | -s | \
            --server | --token | --client-certificate | --client-key | --certificate-authority | \
            --tls-server-name | --request-timeout) login+=("$flag=${value[0]}") ;;
        *) passed+=("$flag" "${value[0]}") ;;
        esac
        if [[ $flag == --platforms || $flag == --config ]]; then chooses_list=true; fi
        if [[ $flag == --platforms && ,${value[0]// /,}, == *,nodes,* ]]; then needs_nodes=true; fi
        ;;
    *) operands+=("$flag") ;;
    esac
done
if $is_everywhere; then scope=(--all-namespaces); fi

command=${operands[0]:-}
case $command:${#operands[@]} in
why:[23] | pods:1 | nodes:1 | check:1) ;;
help:*) usage && exit ;;
why:*) fail "why takes one pod or workload, as NAME, NAMESPACE/NAME or KIND/NAME" ;;
pods:* | nodes:* | check:*) fail "$command reads the cluster, and takes no \"${operands[1]}\"" ;;
:0) usage >&2 && exit 2 ;;
*) fail "unknown command \"$command\"; try why, pods, nodes or check" ;;
esac

osfilter=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/osfilter
[[ -x $osfilter ]] || osfilter=$(command -v osfilter) || fail "osfilter is not installed"

# ---- Fetching ----------------------------------------------------------------------------------

# osfilter starts only when every fetch has succeeded, so it never judges a part for the whole.
folder=$(mktemp -d) || fail "cannot make a temporary folder"
trap 'rm -rf "$folder"' EXIT

get() {
    kubectl get "${login[@]}" --output=json "$@"
}

was_refused() {
    grep -qE "^Error from server \(($1)\)" "$folder/errors"
}

# fetch KINDS [ARGUMENT...]
fetch() {
    get "$@" >>"$folder/objects" || fail "cannot get $1"
}

# fetch_if_allowed KIND [ARGUMENT...]: a user who may not list these still gets an answer.
fetch_if_allowed() {
    if get "$@" >"$folder/part" 2>"$folder/errors"; then
        cat "$folder/part" >>"$folder/objects" || fail "cannot store $1"
        kinds_read+=", $1"
    elif was_refused Forbidden; then
        say "you may not list $1, so this goes on without them"
    else
        cat "$folder/errors" >&2
        fail "cannot get $1"
    fi
}

has_fetched() {
    grep -qF "$1" "$folder/objects"
}

# Nodes settle doubts under any list, and are the list unless the user gives one.
fetch_nodes() {
    if $needs_nodes; then fetch nodes; else fetch_if_allowed nodes; fi
    if $chooses_list; then
        return
    elif grep -qF '"kind": "Node"' "$folder/part"; then
        passed+=(--platforms nodes)
    else
        say "with no Nodes to go by, the platforms are assumed; --platforms sets them"
    fi
}

fetch_surroundings() {
    fetch_nodes
    if has_fetched '"kind": "Job"'; then fetch_if_allowed jobs "${scope[@]}"; fi
    if has_fetched '"kind": "DaemonSet"'; then
        fetch_if_allowed daemonsets "${scope[@]}"
        if has_fetched '"runtimeClassName"'; then fetch_if_allowed runtimeclasses; fi
    fi
}

# fetch_logs [ARGUMENT...]: those that osfilter lists. One that cannot be had is named, and left out.
fetch_logs() {
    local wanted namespace pod container run previous log refused=
    mkdir "$folder/logs"
    passed=(--logs "$folder/logs" "${passed[@]}")
    wanted=$("$osfilter" pods --list-logs "$@" - <"$folder/objects") || exit
    while read -r -u 3 namespace pod container run; do
        [[ -n $pod && $namespace != "$refused" ]] || continue
        log=$folder/logs/${namespace}_${pod}_$container.log
        if [[ $run == previous ]]; then previous=true; else previous=false; fi
        timeout --foreground 10 kubectl logs "${login[@]}" "--namespace=$namespace" "$pod" \
            "--container=$container" "--previous=$previous" --limit-bytes=1024 \
            >"$log" 2>"$folder/errors" && continue
        rm -f "$log"
        if was_refused Forbidden; then
            refused=$namespace
            say "you may not read logs in $namespace, so a crash there may go unexplained"
        else
            say "cannot read the log of $namespace/$pod: $(tail -n 1 "$folder/errors" | grep . ||
                echo "no answer in 10 s")"
        fi
    done 3<<<"$wanted"
}

# find_object KIND NAME SCOPE...: sets `found` to NAMESPACE/Kind/NAME, or fails and keeps the errors.
find_object() {
    local each='{.metadata.namespace}/{.kind}/{.metadata.name}'
    if [[ ${3-} == --all-namespaces ]]; then
        set -- "--output=jsonpath={range .items[*]}$each {end}" "$3" \
            "--field-selector=metadata.name=$2" -- "$1"
    else
        set -- "--output=jsonpath=$each" "${@:3}" -- "$1" "$2"
    fi
    found=$(get "$@" 2>"$folder/errors") && found=${found% } && [[ -n $found ]]
}

# find_pod_or_workload NAMESPACE_OR_KIND NAME: the pod comes first. If there is neither, the error
# is the workload's, unless the cluster has no such kind.
find_pod_or_workload() {
    find_object pods "$2" "--namespace=$1" && return
    was_refused 'NotFound|Forbidden' || return
    mv "$folder/errors" "$folder/pod-errors"
    find_object "$1" "$2" "${scope[@]}" && return
    if grep -q 'have a resource type' "$folder/errors"; then
        mv "$folder/pod-errors" "$folder/errors"
    fi
    return 1
}

# find_subject NAME | NAMESPACE/NAME | KIND/NAME | KIND NAME | NAMESPACE/KIND/NAME
find_subject() {
    local name=${1#pod/}
    name=${name#pods/}
    if (($# == 2)); then
        find_object "$1" "$2" "${scope[@]}"
    elif [[ $name == */*/* ]]; then
        local typed=${name#*/}
        find_object "${typed%%/*}" "${typed#*/}" "--namespace=${name%%/*}"
    elif [[ $name == */* ]]; then
        find_pod_or_workload "${name%%/*}" "${name#*/}"
    else
        find_object pods "$name" "${scope[@]}"
    fi
}

# Each has a whole pod template, which `check` finds by its shape.
custom_kinds='
advancedcronjobs.apps.kruise.io broadcastjobs.apps.kruise.io clonesets.apps.kruise.io
daemonsets.apps.kruise.io statefulsets.apps.kruise.io deploymentconfigs.apps.openshift.io
rollouts.argoproj.io jobs.batch.volcano.sh jobsets.jobset.x-k8s.io scaledjobs.keda.sh
mpijobs.kubeflow.org notebooks.kubeflow.org pytorchjobs.kubeflow.org tfjobs.kubeflow.org
leaderworkersets.leaderworkerset.x-k8s.io rayclusters.ray.io rayjobs.ray.io rayservices.ray.io
services.serving.knative.dev'

fetch_custom_workloads() {
    local served kind
    # It lists what it can, and fails, while any one of the cluster's APIs is down.
    served=$(kubectl api-resources "${login[@]}" --verbs=list --output=name) ||
        say "not every API answered, so a custom kind may be missed"
    for kind in $custom_kinds; do
        if grep -qxF "$kind" <<<"$served"; then
            fetch_if_allowed "$kind" "${scope[@]}" "${selector[@]}"
        fi
    done
}

kinds_read=
case $command in
why)
    find_subject "${operands[@]:1}" || {
        cat "$folder/errors" >&2
        fail "cannot get a pod or workload ${operands[*]:1}"
    }
    [[ $found != *' '* ]] || fail "more than one namespace has it; give one of these: $found"
    scope=("--namespace=${found%%/*}")
    if [[ $found == */Pod/* ]]; then
        # Its managed fields show whether its author chose its node.
        fetch pods "${scope[@]}" --show-managed-fields -- "${found##*/}"
        # Its siblings show where it runs.
        fetch_if_allowed pods "${scope[@]}" "--field-selector=metadata.name!=${found##*/}"
    else
        fetch pods "${scope[@]}"
    fi
    fetch_surroundings
    fetch_logs --pod "$found"
    command=pods
    passed+=(--pod "$found")
    ;;
pods)
    fetch pods "${scope[@]}" "${selector[@]}"
    fetch_surroundings
    fetch_logs
    ;;
nodes)
    fetch nodes "${selector[@]}"
    ;;
check)
    kinds=deployments,statefulsets,daemonsets,replicasets,replicationcontrollers,cronjobs,jobs,pods
    fetch "$kinds" "${scope[@]}" "${selector[@]}"
    fetch_custom_workloads
    say "read ${kinds//,/, }$kinds_read; any other kind is judged only by the pods that it has made"
    fetch_if_allowed runtimeclasses
    fetch_if_allowed namespaces
    fetch_nodes
    # The working directory's .osfilter.yaml is about a repository, and not about this cluster.
    passed=(--config /dev/null --no-places "${passed[@]}")
    ;;
esac

"$osfilter" "$command" "${passed[@]}" - <"$folder/objects"
