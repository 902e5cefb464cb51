#!/bin/busybox sh
# shellcheck shell=dash
# A guest's first process. The kernel's command line sets NODE, ADDRESS and GATEWAY.
export PATH=/usr/sbin:/usr/bin:/sbin:/bin:/applets
# Go's plain code is faster than emulated vector and crypto instructions.
export GODEBUG=cpu.all=off GOGC=400
mount -t proc none /proc
mount -t sysfs none /sys
mount -t devtmpfs none /dev
mount -t cgroup2 none /sys/fs/cgroup
mount --make-rshared /
/bin/busybox --install -s /applets
cp -r /node/etc /

hostname "$NODE"
ip link set lo up
ip link set eth0 up
ip addr add "$ADDRESS/24" dev eth0
ip route add default via "$GATEWAY"

# As under systemd. In the root cgroup, each thread of these two would get more CPU than all pods.
mkdir /sys/fs/cgroup/system.slice
echo $$ >/sys/fs/cgroup/system.slice/cgroup.procs
containerd --root /node/containerd --log-level warn &
until [ -S /run/containerd/containerd.sock ]; do sleep 1; done
exec /node/kubelet --config /etc/kubelet.json --kubeconfig /etc/kubeconfig --node-ip "$ADDRESS" \
    --housekeeping-interval 1m
