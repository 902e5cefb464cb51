/* No runtime matches a single manifest against the node, and its config is sometimes wrong: a
 * cross-built image often says amd64. So it gives way where the pod's author may know better. */
#ifndef LIB_RULE_DOUBT_H
#define LIB_RULE_DOUBT_H

#include "lib/rule/pod.h"

#define DOUBT_SELECTION "selection"
#define DOUBT_NAME "name"
#define DOUBT_LABEL "label"
#define DOUBT_RUNTIME_CLASS "runtime-class"

/* Makes each part that is not believed fit every node. `label` is one that the pod selects on and
 * that may stand for an architecture, or is absent. */
void doubt_single_manifests(osfilter_pod *pod, struct text label);

/* The architectures on which a doubt is all that lets the image fit a node of that build, or of
 * Linux (0). */
architecture_set doubted_architectures(const struct image_use *use, windows_version build);

#endif
