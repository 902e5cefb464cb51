/* As a KRM function, pin is given a ResourceList. Its functionConfig has settings under spec:
 *
 *     apiVersion: osfilter/v1
 *     kind: Pin
 *     spec: {default-os: linux, platforms: [linux/amd64, linux/arm64]} */
#ifndef CLI_PIN_FUNCTION_CONFIG_H
#define CLI_PIN_FUNCTION_CONFIG_H

#include "cli/input/walk.h"
#include "cli/settings/settings.h"

/* Reads them if the loaded walk is one such document. False, having complained, at a fault. */
bool function_config_read(const struct walk *walk, const struct usage *usage,
                          struct settings *settings);

#endif
