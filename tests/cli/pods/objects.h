/* Pods and nodes for the tests, as YAML. */
#ifndef TESTS_CLI_PODS_OBJECTS_H
#define TESTS_CLI_PODS_OBJECTS_H

/* clang-format off */
#define NODE(name, os, labels)                                                                    \
    "---\n{apiVersion: v1, kind: Node, status: {nodeInfo: {operatingSystem: " os "}},\n"          \
    " metadata: {name: " name ", labels: {kubernetes.io/os: " os ", kubernetes.io/arch: amd64, " labels "}}}\n"
#define ARM_NODE                                                                                  \
    "---\n{apiVersion: v1, kind: Node, metadata: {name: arm, labels: {kubernetes.io/os: linux, kubernetes.io/arch: arm64}}}\n"
#define CORDONED_NODE(name, os)                                                                   \
    "---\n{apiVersion: v1, kind: Node, spec: {unschedulable: true}, metadata: {name: " name ", labels: {kubernetes.io/os: " os "}}}\n"
#define LINUX_NODE NODE("lin", "linux", "")
#define WINDOWS_NODE NODE("win", "windows", "node.kubernetes.io/windows-build: 10.0.20348")
#define NODES LINUX_NODE WINDOWS_NODE

/* Each argument is the members of a mapping. */
#define NAMED_POD(name, metadata, spec, status)                                                   \
    "---\n{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: " name ", " metadata "},\n" \
    " spec: {containers: [{name: app, image: app}], " spec "},\n status: {" status "}}\n"
#define POD(metadata, spec, status) NAMED_POD("p", metadata, spec, status)

#define OWNER(kind, name) "ownerReferences: [{kind: " kind ", name: " name ", controller: true}],"
#define OF_DEPLOYMENT OWNER("ReplicaSet", "web-5d9") "labels: {pod-template-hash: 5d9},"
#define WEB(name, spec, status) NAMED_POD(name, OF_DEPLOYMENT, spec, status)

#define ON(node) "nodeName: " node ","
#define FOR(os) "os: {name: " os "},"
#define SELECTS(os) "nodeSelector: {kubernetes.io/os: " os "},"
#define REQUIRES(term)                                                                            \
    "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "                  \
    "{nodeSelectorTerms: [{" term "}]}}},"
#define OFF_ARM REQUIRES("matchExpressions: [{key: kubernetes.io/arch, operator: NotIn, values: [arm64]}]")
#define KEPT_OFF_ARM_BY_WEBHOOK "annotations: {osfilter/excluded: kubernetes.io/arch=arm64},"
#define MADE_FOR(node) REQUIRES("matchFields: [{key: metadata.name, operator: In, values: [" node "]}]")
#define DAEMON_SET(spec)                                                                          \
    "---\n{apiVersion: apps/v1, kind: DaemonSet, metadata: {namespace: shop, name: ds},\n"        \
    " spec: {template: {spec: {containers: [{name: app, image: app}], " spec "}}}}\n"

#define CONTAINER(members) "containerStatuses: [{name: app, " members "}],"
#define STATE(key, state, reason, message) key ": {" state ": {reason: " reason ", message: '" message "'}},"
#define WAITING(reason, message) "phase: Pending," CONTAINER(STATE("state", "waiting", reason, message))
#define CRASHING(reason, message)                                                                 \
    "phase: Running," CONTAINER(STATE("state", "waiting", "CrashLoopBackOff", "back-off 10s")     \
                                STATE("lastState", "terminated", reason, message))
#define CRASHED CRASHING("Error", "")
#define RUNNING "phase: Running," CONTAINER("state: {running: {}}")
#define REJECTED(reason, message) "phase: Failed, reason: " reason ", message: 'Pod was rejected: " message "'"
#define UNSCHEDULABLE(message)                                                                    \
    "phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, "  \
    "message: '" message "'}]"
#define NO_MATCH WAITING("ErrImagePull", "no match for platform in manifest: not found")
/* clang-format on */

#endif
