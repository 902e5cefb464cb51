apiVersion: v2
name: osfilter
description: An admission webhook that keeps pods off nodes of the wrong OS, architecture or Windows build
type: application
version: 2.0.0
appVersion: 2.0.0
kubeVersion: ">=1.29.0-0"
