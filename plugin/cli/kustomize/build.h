/* Runs `kubectl kustomize` on an overlay, from a wrapper outside the user's tree that asks for each
 * object's origin. */
#ifndef CLI_KUSTOMIZE_BUILD_H
#define CLI_KUSTOMIZE_BUILD_H

#include <limits.h>
#include <signal.h>

#include "common/buffer.h"

struct kustomize_build {
    char wrapper[PATH_MAX]; /* a temporary folder */
    char output[PATH_MAX];  /* the file in it that holds the objects */
    struct buffer problem;
    sigset_t signal_mask; /* from before the build */
};

/* `folder` is a real path. False if it set `problem`. Close the build in either case: an
 * interruption waits for that, so that no wrapper is left. */
bool kustomize_build_run(struct kustomize_build *build, const char *folder);
void kustomize_build_close(struct kustomize_build *build);

/* The real path of the file that the annotation config.kubernetes.io/origin names. */
bool kustomize_build_origin(const struct kustomize_build *build, struct text annotation,
                            char real_path[PATH_MAX]);

#endif
