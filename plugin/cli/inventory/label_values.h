/* The values that nodes carry in their architecture and build labels, and what people write. */
#ifndef CLI_INVENTORY_LABEL_VALUES_H
#define CLI_INVENTORY_LABEL_VALUES_H

#include "common/text.h"

bool is_architecture(struct text value);
bool is_windows_build(struct text value);

/* What a node would carry, as arm64 for aarch64 and 10.0.20348 for ltsc2022. Absent if unknown. */
struct text architecture_meant(struct text value);
struct text build_meant(struct text value);

/* The same for an image's tag, such as windowsservercore-ltsc2022. */
struct text build_in_tag(struct text tag);

#endif
