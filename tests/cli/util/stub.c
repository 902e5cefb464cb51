/* Built once for each way in which a plugin can differ from the one that the program came with. */
#include "osfilter.h"

#if defined(STRANGER)

int something_else;

#else

int defined_nowhere(void);

uint32_t osfilter_abi_version(void)
{
    uint32_t major = OSFILTER_ABI_MAJOR, minor = OSFILTER_ABI_MINOR;
#if defined(EARLIER_MAJOR)
    major--;
#elif defined(LATER_MAJOR)
    major++;
#elif defined(LATER_MINOR)
    minor = 999;
#elif defined(UNRESOLVED)
    defined_nowhere();
#endif
    return major << 16 | minor;
}

#endif
