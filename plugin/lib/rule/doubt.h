/* A doubt is a reason why an image may or may not run on a platform. No runtime matches a single
 * manifest against the node, and its config is sometimes wrong: a cross-built image often says
 * amd64. And whether a node takes a fallback depends on its runtime's settings and its processor. */
#ifndef LIB_RULE_DOUBT_H
#define LIB_RULE_DOUBT_H

#include "lib/rule/pod.h"

/* Gives each image its doubt, if it has one. `label` is one that the pod selects on and that may
 * stand for an architecture, or is absent. */
void doubt_images(osfilter_pod *pod, struct text label, bool trusts_single_manifests);

#endif
