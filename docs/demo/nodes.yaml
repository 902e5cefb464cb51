apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: linux-1
      labels:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
    status:
      nodeInfo:
        operatingSystem: linux
        architecture: amd64
        osImage: Ubuntu 24.04.3 LTS
        kernelVersion: 6.8.0-90-generic
        kubeletVersion: v1.34.3
  - apiVersion: v1
    kind: Node
    metadata:
      name: linux-arm
      labels:
        kubernetes.io/os: linux
        kubernetes.io/arch: arm64
    status:
      nodeInfo:
        operatingSystem: linux
        architecture: arm64
        osImage: Debian GNU/Linux 12 (bookworm)
        kernelVersion: 6.1.0-41-arm64
        kubeletVersion: v1.34.3
  - apiVersion: v1
    kind: Node
    metadata:
      name: win-2019
      labels:
        kubernetes.io/os: windows
        kubernetes.io/arch: amd64
        node.kubernetes.io/windows-build: 10.0.17763
    status:
      nodeInfo:
        operatingSystem: windows
        architecture: amd64
        osImage: Windows Server 2019 Datacenter
        kernelVersion: 10.0.17763.7919
        kubeletVersion: v1.33.4
  - apiVersion: v1
    kind: Node
    metadata:
      name: win-2022
      labels:
        kubernetes.io/os: windows
        kubernetes.io/arch: amd64
        node.kubernetes.io/windows-build: 10.0.20348
    status:
      nodeInfo:
        operatingSystem: windows
        architecture: amd64
        osImage: Windows Server 2022 Datacenter
        kernelVersion: 10.0.20348.3207
        kubeletVersion: v1.34.3
  - apiVersion: v1
    kind: Node
    metadata:
      name: virtual
      labels:
        type: virtual-kubelet
