/* Stands in front of the real library, as a later one with a verdict that no binding knows. */
#include <osfilter.h>
#include <stdlib.h>
#include <string.h>

uint32_t osfilter_abi_version(void)
{
    const char *major = getenv("LATER_MAJOR");
    return (uint32_t)strtoul(major ? major : "2", NULL, 10) << 16 | 7;
}

osfilter_status osfilter_filter(const osfilter_pod *pod, const osfilter_nodes *nodes,
                                osfilter_verdict *verdicts, size_t capacity)
{
    (void)pod;
    (void)capacity;
    memset(verdicts, 200, osfilter_nodes_count(nodes));
    return OSFILTER_OK;
}
