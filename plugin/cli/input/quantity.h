/* Kubernetes' quantities, such as 250m, 1.5Gi and 12e6. */
#ifndef CLI_INPUT_QUANTITY_H
#define CLI_INPUT_QUANTITY_H

#include <stdint.h>

#include "common/span.h"

/* In thousandths, rounded up, as the API server stores a request. An absent one is 0. A fault in the
 * source if it is no quantity, is negative, or is over about 9e15. */
int64_t span_quantity(struct source *source, struct span value);

/* Sums stop at the largest number, so that absurd input cannot make a total negative. */
static inline int64_t saturating_add(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

#endif
