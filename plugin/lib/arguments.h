/* How arguments cross the ABI. */
#ifndef LIB_ARGUMENTS_H
#define LIB_ARGUMENTS_H

#include "common/error.h"

/* Returns OSFILTER_ERROR_ARGUMENT, saying that `name` is NULL. */
static inline osfilter_status refuse_null(osfilter_error *error, const char *name)
{
    error_set(error, OSFILTER_ERROR_ARGUMENT, "%s is NULL", name);
    return OSFILTER_ERROR_ARGUMENT;
}

static inline bool is_text(osfilter_text text)
{
    return text.data || text.len == 0;
}

bool are_texts(const osfilter_text *texts, size_t count);
bool are_labels(const osfilter_label *labels, size_t count);

/* Returns a string as the ABI does: its length goes to `len`, which may be NULL. */
static inline const char *hand_out(struct text text, size_t *len)
{
    if (len)
        *len = text.len;
    return text.data;
}

/* A very large size is an uninitialised struct, not a later one. */
static inline bool is_struct_size(uint32_t size)
{
    return size >= sizeof size && size <= 4096;
}

/* Copies a struct that starts with its size into this library's idea of it. */
osfilter_status copy_sized(void *ours, size_t our_size, const void *theirs, const char *name,
                           osfilter_error *error);

/* The other way, into as many bytes as `theirs` says that it has. Returns OSFILTER_OK. */
osfilter_status fill_sized(void *theirs, const void *ours, size_t our_size);

/* Checks and copies `given`, which may be NULL. */
osfilter_status options_read(osfilter_options *options, const osfilter_options *given,
                             osfilter_error *error);

#endif
