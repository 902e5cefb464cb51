/* As a KRM function, pin is given a ResourceList. Its functionConfig has flags, as members of spec:
 *
 *     apiVersion: osfilter/v1
 *     kind: Pin
 *     spec: {default-os: linux, require-images: true, platforms: [linux/amd64, linux/arm64]} */
#ifndef CLI_PIN_FUNCTION_CONFIG_H
#define CLI_PIN_FUNCTION_CONFIG_H

#include "cli/input/walk.h"

/* Appends them to `arguments`, each with its terminator, if the loaded walk is one such document.
 * False, having complained, if one is no flag of `usage` or has the wrong type. */
bool function_config_read(const struct walk *walk, const struct usage *usage,
                          struct buffer *arguments);

#endif
