#!/bin/sh
# Usage: debian-root.sh ARCH >ROOT.tar
# Prints Debian 12 with apt and the libraries that osfilter needs: all of the image but the program.
# Needs mmdebstrap and fakeroot. DEBIAN_MIRROR and DEBIAN_SECURITY_MIRROR name other archives.
set -eu
architecture=$1

# Packages are configured from outside the root, so nothing of another architecture has to run.
# Their scripts could then write to this machine, and so do not get the real root's rights.
unprivileged=
[ "$(id -u)" != 0 ] || unprivileged='setpriv --reuid=nobody --regid=nogroup --clear-groups'

# The script of ca-certificates works only from inside, so its work is done here.
# shellcheck disable=SC2016
add_authorities='set -eu
    cd "$1/tmp"
    APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get download ca-certificates
    dpkg="dpkg --root=$1 --log=/dev/null --force-script-chrootless"
    script=$1/var/lib/dpkg/info/ca-certificates.postinst
    $dpkg --unpack ca-certificates_*.deb && rm ca-certificates_*.deb
    mv "$script" . && $dpkg --configure ca-certificates && mv ca-certificates.postinst "$script"
    cd "$1/usr/share/ca-certificates" && ls mozilla/*.crt >"$1/etc/ca-certificates.conf"
    sh "$1/usr/sbin/update-ca-certificates" --sysroot "$1" --certsdir ../../../usr/share/ca-certificates'

# shellcheck disable=SC2016
tidy='set -eu
    cd "$1"
    rm -rf etc/hostname etc/resolv.conf usr/share/info usr/share/locale usr/share/man/*/*
    find usr/share/doc -mindepth 2 ! -type d ! -name copyright -delete
    find . -type f -perm /6000 -exec chmod ug-s {} +'

mirror=${DEBIAN_MIRROR:-http://deb.debian.org/debian}
cd /
# shellcheck disable=SC2086
$unprivileged env -u TMPDIR HOME=/ PATH=/usr/sbin:/usr/bin:/sbin:/bin fakeroot mmdebstrap \
    --mode=chrootless --variant=apt --architectures="$architecture" \
    --include=libcurl4,libgnutls30,libjansson4,libmicrohttpd12,libyaml-0-2,openssl \
    --hook-dir=/usr/share/mmdebstrap/hooks/merged-usr \
    --customize-hook="$add_authorities" --customize-hook="$tidy" bookworm - \
    "deb $mirror bookworm main" "deb $mirror bookworm-updates main" \
    "deb ${DEBIAN_SECURITY_MIRROR:-http://deb.debian.org/debian-security} bookworm-security main"
