/* Go's runtime needs this DLL's ProcessPrng, which Wine 8 lacks. */
#include <stddef.h>

/* RtlGenRandom, by the name under which advapi32 exports it. */
unsigned char SystemFunction036(void *buffer, unsigned long len);

int ProcessPrng(void *buffer, size_t len);

int ProcessPrng(void *buffer, size_t len)
{
    return SystemFunction036(buffer, (unsigned long)len);
}
