/* The header needs no other, may be included twice, and leaves no padding in its structs. */
#include "osfilter.h"

#include "osfilter.h"

typedef char error_is_256_bytes[sizeof(osfilter_error) == 256 ? 1 : -1];
