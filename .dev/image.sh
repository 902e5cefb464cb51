# shellcheck shell=bash
# follow the Containerfile in debootstrap roots, with no container engine, and run the result

need_program debootstrap
need_package debian-archive-keyring
need_program openssl
need_program curl
install_needs

work=$(mktemp -d "${TMPDIR:-/var/tmp}/osfilter-image.XXXXXX")
trap 'as_root rm -rf --one-file-system "$work"' EXIT

# What stands in for debian:12-slim. It is made once.
base=$cache/bookworm.tar
if [[ ! -f $base ]]; then
    say "making a minimal Debian 12"
    quietly as_root debootstrap --variant=minbase bookworm "$work/base" \
        ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
    as_root chroot "$work/base" apt-get clean
    mkdir -p "$cache"
    as_root tar -C "$work/base" -c . >"$base.part"
    mv "$base.part" "$base"
fi

start_stage() {
    [[ $1 == debian:12-slim ]] || die "Containerfile: there is no stand-in for $1"
    stage=$work/${3:-final}
    mkdir "$stage"
    as_root tar -C "$stage" -xf "$base"
    as_root cp --dereference --remove-destination /etc/resolv.conf /etc/hosts "$stage/etc/"
}

copy_into_stage() {
    local context
    if [[ $1 == --from=* ]]; then
        as_root cp -a "$work/${1#--from=}$2/." "$stage$3"
    elif [[ $1 == . ]]; then
        mapfile -t context < <(sed -n 's/^!//p' .dockerignore)
        as_root mkdir -p "$stage$2"
        as_root cp -r --parents "${context[@]}" "$stage$2"
    else
        die "Containerfile: cannot follow COPY $*"
    fi
}

# With no -r, read joins continued lines as the Containerfile means them.
# shellcheck disable=SC2162
while read -u 3 instruction rest; do
    read -ra words <<<"$rest"
    case $instruction in
    '' | '#'*) continue ;;
    FROM) start_stage "${words[@]}" ;;
    RUN) quietly as_root chroot "$stage" env -u CC -u TMPDIR LC_ALL=C sh -c "$rest" </dev/null ;;
    COPY) copy_into_stage "${words[@]}" ;;
    USER) user=$rest ;;
    ENTRYPOINT) entrypoint=${rest//[\[\]\"]/} ;;
    *) die "Containerfile: cannot follow $instruction" ;;
    esac
    say "done: $instruction ${words[*]:0:6}"
done 3<plugin/deploy/Containerfile

[[ $user =~ ^[1-9][0-9]*: ]] || die "the image's user is $user, and not a number above 0"

# As the image's user, with /proc as a container has it. The mount ends with the command.
in_image() {
    as_root unshare --mount --pid --fork --mount-proc="$stage/proc" \
        chroot --userspec="$user" "$stage" env -i PATH=/usr/bin "$@"
}

as_root cp -r docs/demo "$stage/demo"
in_image "$entrypoint" filter /demo/iis.yaml /demo/nodes.yaml -o json >"$work/verdicts"
grep -q PodOSNotSupported "$work/verdicts" || die "the image's filter rejected no node"
in_image sleep 0

quietly openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=osfilter \
    -addext subjectAltName=IP:127.0.0.1 -keyout "$work/tls.key" -out "$work/tls.crt"
as_root install -m 644 "$work"/tls.{key,crt} "$stage/demo/"
in_image timeout 10 "$entrypoint" webhook --listen 127.0.0.1:0 \
    --tls-cert /demo/tls.crt --tls-key /demo/tls.key >"$work/log" 2>&1 &
for _ in {1..80}; do
    url=$(grep -so 'https://127.0.0.1:[0-9]*' "$work/log") && break
    sleep 0.1
done
[[ $url ]] || die "the image's webhook did not start: $(cat "$work/log")"
reply=$(curl -sS --noproxy '*' --cacert "$work/tls.crt" -H 'Content-Type: application/json' \
    --data-binary @tests/data/wire/admission-pod.json "$url/mutate") || true
wait
[[ $reply == *JSONPatch* ]] || die "the image's webhook patched nothing: $reply$(cat "$work/log")"
say "the image's filter and webhook work, as user $user"
