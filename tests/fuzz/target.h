/* What a fuzz target defines. It returns 0, and reports a fault with require(). */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <stdint.h>
#include <string.h>

#include "common/compiler.h"
#include "support/require.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
