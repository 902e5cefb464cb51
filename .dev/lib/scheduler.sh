# shellcheck shell=bash
# Builds the Go modules that import Kubernetes, for a given release of it.

# The release in their go.mod files. Any other gets a module file of its own, under build/.
default_release=$(sed -n 's|^\tk8s.io/kubernetes v||p' plugin/scheduler/go.mod)

# is_at_least VERSION MINIMUM
is_at_least() {
    printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort
}

# need_go_for GO_MOD: keeps the installed Go if it is new enough, and else takes conda-forge's.
need_go_for() {
    local wanted found
    wanted=$(sed -n 's/^go //p' "$1")
    found=$(cd / && go env GOVERSION 2>/dev/null) || found=go0
    if ! is_at_least "${found#go}" "$wanted"; then
        found=$(conda_tools "go-$wanted" "go-nocgo>=$wanted")
        PATH=$found:$PATH
        unset GOROOT
    fi
}

# ask_proxy ARGUMENT...: `go list -m`, away from any module's replace lines.
ask_proxy() {
    (cd / && go list -m "$@")
}

# find_release VERSION: prints the release that 1.35, 1.35.4 or "latest" stands for.
find_release() {
    local query=v${1#v} found
    [[ $1 != latest ]] || query=latest
    [[ $query =~ ^(latest|v1\.[0-9]+(\.[0-9]+(-[a-z]+\.[0-9]+)?)?)$ ]] ||
        die "expected a Kubernetes version such as 1.35 or 1.35.4, or latest; found $1"
    [[ $query == latest ]] || is_at_least "${query#v}" 1.34 ||
        die "the plugin needs Kubernetes 1.34 or later; for $1, use the extender"
    if [[ $query == "v$default_release" || $query == "v${default_release%.*}" ]]; then
        echo "$default_release"
    else
        # Without "direct", a mistyped version does not set Go to clone all of Kubernetes.
        found=$(GOPROXY=$(go env GOPROXY | sed 's/,direct$//') \
            ask_proxy -f '{{.Version}}' "k8s.io/kubernetes@$query") ||
            die "the Go module proxy does not offer Kubernetes $1"
        echo "${found#v}"
    fi
}

# module_file_for RELEASE UPSTREAM_GO_MOD: prints a go.mod. Upstream finds its staging modules, such
# as k8s.io/api, in its own tree, so each needs a replace line. Where a proxy lacks one at the same
# patch, the next patch that it has will do.
module_file_for() {
    local staging module versions version wanted=v0.${1#1.}
    grep -E '^(module|replace osfilter) ' "$go_module/go.mod"
    grep '^go ' "$2"
    echo "require k8s.io/kubernetes v$1"
    # What is not Kubernetes' own keeps its version.
    awk '/^\t/ && NF == 2 && $1 !~ /k8s\.io/ { print "require", $1, $2 }' "$go_module/go.mod"
    mapfile -t staging < <(awk '$3 ~ /^\.\/staging/ { print $1 }' "$2")
    ask_proxy -e -versions "${staging[@]}" | while read -r module versions; do
        for version in $versions; do
            [[ $version == "$wanted" ]] && break
            [[ $version == "${wanted%.*}".* && $version != *-* ]] &&
                is_at_least "$version" "${wanted%%-*}" && break
            version=
        done
        echo "replace $module => $module ${version:-$wanted}"
    done
}

# use_release VERSION [MODULE]: sets `release`, `release_dir`, and the folder and flags of module_go.
use_release() {
    local upstream tags=grpcnotrace
    go_module=$root/${2:-plugin/scheduler}
    need_go_for "$go_module/go.mod"
    release=$(find_release "$1")
    release_dir=$root/build/${go_module##*/}/$release
    mkdir -p "$release_dir"
    ! is_at_least "$release" 1.35 || tags+=,since_1_35
    # Every task gives the same flags, so that Go's cache spares them compiling Kubernetes again.
    go_flags=(-trimpath -buildvcs=false "-tags=$tags" -gcflags=all=-dwarf=false)
    [[ $release != "$default_release" ]] || return 0

    upstream=$(ask_proxy -f '{{.GoMod}}' "k8s.io/kubernetes@v$release")
    need_go_for "$upstream"
    if [[ ! -f $release_dir/module.mod ]]; then
        module_file_for "$release" "$upstream" >"$release_dir/module.part"
        mv "$release_dir/module.part" "$release_dir/module.mod"
    fi
    go_flags+=("-modfile=$release_dir/module.mod" -mod=mod)
}

# module_go COMMAND [ARGUMENT...]: runs `go` in the module, against the release build's library.
# Go's cache remembers what pkg-config said, so the paths of this tree are given in other ways.
module_go() {
    local library=$root/build/release/lib
    printf '%s\n' Name:osfilter Description: Version:1 Libs:-losfilter >"$release_dir/osfilter.pc"
    (cd "$go_module" && CGO_ENABLED=1 CC=${CC:-gcc} PKG_CONFIG_PATH=$release_dir \
        C_INCLUDE_PATH=$root/include LIBRARY_PATH=$library LD_LIBRARY_PATH=$library \
        go "$1" "${go_flags[@]}" "${@:2}")
}

# lint_module FOLDER...: gofmt on the folders, and go vet on the module.
lint_module() {
    say "gofmt and go vet"
    check_go_format "$@"
    module_go vet ./...
}

# build_programs OUTPUT PACKAGE...: a program picks its feature gates by the version stamped here.
build_programs() {
    local package minor=${release#1.} flags="-s -w -r \$ORIGIN:\$ORIGIN/../lib"
    for package in k8s.io/component-base/version k8s.io/client-go/pkg/version; do
        flags+=" -X $package.gitVersion=v$release"
        flags+=" -X $package.gitMajor=1 -X $package.gitMinor=${minor%%.*}"
    done
    quietly module_go build -ldflags="$flags" -o "$@"
}

# build_scheduler VERSION: after build_release. Leaves the program and its library in `release_dir`.
build_scheduler() {
    use_release "$1"
    say "building the scheduler for Kubernetes $release, which takes minutes the first time"
    build_programs "$release_dir/osfilter-scheduler" .
    cp --remove-destination build/release/lib/libosfilter.so.2 "$release_dir/"
    export OSFILTER_SCHEDULER=$release_dir/osfilter-scheduler
}
