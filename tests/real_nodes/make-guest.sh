#!/bin/bash
# Usage: make-guest.sh ARCH FOLDER
# As root, fills FOLDER with a kernel, an initrd, a disk with Debian's containerd, and busybox.
# The guest mounts its second disk on /node, and runs /node/init.
set -euo pipefail
architecture=$1 out=$2
base=$out/base root=$out/root initrd=$out/initrd.d
# For containerd 1.6, and containerd 2.
declare -A suites=([amd64]=bookworm [arm64]=unstable)

# unpack SUITE FOLDER PACKAGES: they are not configured, so nothing of another architecture has to run.
# This machine's apt settings decide whether a mirror's old copy of the suite will do.
unpack() {
    mmdebstrap --quiet --variant=extract --architectures="$architecture" --include="$3" \
        --aptopt="$(apt-config dump Acquire::Check-Valid-Until)" \
        "$1" "$2" "${DEBIAN_MIRROR:-http://deb.debian.org/debian}"
}

mkdir -p "$initrd"/{dev,modules,root}
unpack bookworm "$base" "busybox-static,linux-image-cloud-$architecture"
unpack "${suites[$architecture]}" "$root" base-files,containerd,containernetworking-plugins,mount,runc
cp "$base"/boot/vmlinuz-* "$out/kernel"
for folder in "$out" "$initrd" "$root/bin"; do
    cp "$base/bin/busybox" "$folder/"
done

kernel=$(ls "$base/lib/modules")
depmod -b "$base" "$kernel"
modprobe -d "$base" -S "$kernel" --show-depends -a virtio_{pci,blk,net} overlay bridge veth |
    awk '$1 == "insmod" && !seen[$2]++ { printf "%02d %s\n", ++count, $2 }' |
    while read -r order module; do cp "$module" "$initrd/modules/$order.ko"; done
cat >"$initrd/init" <<'END'
#!/busybox sh
/busybox mount -t devtmpfs none /dev
for module in /modules/*; do /busybox insmod "$module"; done
/busybox mount -t ext4 /dev/vda /root
/busybox mount -t ext4 /dev/vdb /root/node
exec /busybox switch_root /root /node/init
END
chmod +x "$initrd/init"
(cd "$initrd" && find . | cpio --quiet -o -H newc) >"$out/initrd"

mkdir -p "$root"/{applets,node,proc,run,sys}
mke2fs -q -t ext4 -d "$root" "$out/disk" 4G
rm -r "$base" "$root" "$initrd"
