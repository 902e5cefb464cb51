/* The names of labels, annotations and other keys, for the library and the program alike. */
#ifndef COMMON_LABELS_H
#define COMMON_LABELS_H

#define OS_LABEL "kubernetes.io/os"
#define ARCH_LABEL "kubernetes.io/arch"
#define BUILD_LABEL "node.kubernetes.io/windows-build"
#define ZONE_LABEL "topology.kubernetes.io/zone"
#define REGION_LABEL "topology.kubernetes.io/region"
#define INSTANCE_TYPE_LABEL "node.kubernetes.io/instance-type"

#define BETA_OS_LABEL "beta.kubernetes.io/os"
#define BETA_ARCH_LABEL "beta.kubernetes.io/arch"
#define BETA_ZONE_LABEL "failure-domain.beta.kubernetes.io/zone"
#define BETA_REGION_LABEL "failure-domain.beta.kubernetes.io/region"
#define BETA_INSTANCE_TYPE_LABEL "beta.kubernetes.io/instance-type"

#define MIRROR_ANNOTATION "kubernetes.io/config.mirror"
#define VIRTUAL_NODE_TAINT "virtual-kubelet.io/provider"
#define REQUIRED_AFFINITY "requiredDuringSchedulingIgnoredDuringExecution"

/* Users' objects store ours, so neither these names nor their values ever change. */
#define SKIP_LABEL "osfilter/skip"
#define ADDED_OS_ANNOTATION "osfilter/added-os"
#define REASON_ANNOTATION "osfilter/reason"
#define EXCLUDED_ANNOTATION "osfilter/excluded"
#define ADDED_ARCH_ANNOTATION "osfilter/added-arch"
#define TOLERATED_ANNOTATION "osfilter/tolerated"

#endif
