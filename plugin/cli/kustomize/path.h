#ifndef CLI_KUSTOMIZE_PATH_H
#define CLI_KUSTOMIZE_PATH_H

#include <limits.h>
#include <stdio.h>

#include "common/text.h"

/* False if the result would be too long to exist. */
static inline bool path_join(char out[PATH_MAX], struct text folder, struct text name)
{
    return snprintf(out, PATH_MAX, "%.*s/%.*s", TEXT_ARGS(folder), TEXT_ARGS(name)) < PATH_MAX;
}

#endif
