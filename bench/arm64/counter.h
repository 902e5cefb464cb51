/* The count of instructions, which qemu's plugin writes and the emulated program reads. */
#ifndef BENCH_ARM64_COUNTER_H
#define BENCH_ARM64_COUNTER_H

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* NULL on failure. */
static inline volatile uint64_t *map_counter(void)
{
    const char *path = getenv("INSTRUCTION_COUNTER");
    int file = path ? open(path, O_RDWR) : -1;
    if (file < 0)
        return NULL;
    void *counter = mmap(NULL, sizeof(uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return counter == MAP_FAILED ? NULL : counter;
}

#endif
