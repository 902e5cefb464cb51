#!/bin/bash
# Usage: make-guest.sh ARCH FOLDER
# As root, fills FOLDER with a kernel, an initrd, a disk with Debian's containerd, and busybox.
# The guest mounts its second disk on /node, and runs /node/init.
set -euo pipefail
architecture=$1 out=$2
root=$out/root initrd=$out/initrd.d
mkdir -p "$initrd"/{dev,modules,root}

# Packages are unpacked and not configured, so nothing of another architecture has to run.
mmdebstrap --quiet --variant=extract --architectures="$architecture" \
    --include="busybox-static,containerd,containernetworking-plugins,mount,linux-image-cloud-$architecture" \
    bookworm "$root" "${DEBIAN_MIRROR:-http://deb.debian.org/debian}"
cp "$root"/boot/vmlinuz-* "$out/kernel"
cp "$root/bin/busybox" "$out/"
cp "$root/bin/busybox" "$initrd/"

kernel=$(ls "$root/lib/modules")
depmod -b "$root" "$kernel"
modprobe -d "$root" -S "$kernel" --show-depends -a virtio_{pci,blk,net} overlay bridge veth |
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

rm -r "${root:?}"/{boot,lib/modules}
mkdir -p "$root"/{applets,node,proc,run,sys}
mke2fs -q -t ext4 -d "$root" "$out/disk" 4G
rm -r "$root" "$initrd"
