/* The scanner, against jansson and across its two paths. */
#include "fuzz/target.h"
#include "support/scanner_oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    require_scanners_agree((const char *)data, size);
    return 0;
}
