# shellcheck shell=bash
# build kube-scheduler with the plugin for [VERSION]: 1.34, 1.36.3, latest; --test lints and tests it

# shellcheck source=.dev/lib/scheduler.sh
source .dev/lib/scheduler.sh

should_test=false
versions=()
for argument; do
    if [[ $argument == --test ]]; then should_test=true; else versions+=("$argument"); fi
done
[[ ${#versions[@]} -le 1 && ${versions[0]:-} != -* ]] ||
    die "usage: ./dev scheduler [--test] [VERSION]"

need_toolchain
install_needs
build_release
build_scheduler "${versions[0]:-$default_release}"
ln -f "$release_dir"/{osfilter-scheduler,libosfilter.so.2} build/scheduler/
say "built build/scheduler/osfilter-scheduler: $(build/scheduler/osfilter-scheduler --version)"

if $should_test; then
    lint_module plugin/scheduler bench/scheduler
    module_go vet "$root/bench/scheduler/main.go"
    say "the adapter's tests, under the race detector"
    # Without optimising, the second compilation of client-go takes far less time.
    module_go test -race "-gcflags=all=-dwarf=false -N -l" -vet=off -count=1 ./adapter

    # All but main.go, which needs the whole scheduler and is the same for every release.
    if ! is_at_least "$release" 1.35; then
        use_release 1.35
        say "compiling the plugin for Kubernetes $release"
        quietly module_go list -export "-gcflags=all=-dwarf=false -N -l" plugin.go release_1_35.go
    fi
fi
