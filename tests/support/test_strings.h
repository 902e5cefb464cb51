/* Strings and JSON values that last until the test ends, and so need no freeing. */
#ifndef SUPPORT_TEST_STRINGS_H
#define SUPPORT_TEST_STRINGS_H

#include <jansson.h>

#include "common/compiler.h"

/* Takes over something from malloc(). */
void *lasting(void *block);

PRINTF_LIKE(1, 2) char *formatted(const char *format, ...);

/* formatted(), with each ' turned into ", which spares a table its backslashes. */
PRINTF_LIKE(1, 2) char *requoted(const char *format, ...);

char *repeated(const char *part, size_t times);

/* Fails the test if `json` is not JSON. */
json_t *tree_of(const char *json);

/* Compact, with sorted keys. NULL for NULL. */
char *dump_of(const json_t *value);

/* The value at a path of keys, as in "spec.os.name"; NULL if there is none. */
json_t *member_at(json_t *value, const char *path);

/* Compares with JSON written for requoted(), whatever the order of keys. NULL is absent. */
#define assert_json(what, value, expected) assert_same(what, dump_of(value), canonical(expected))
char *canonical(const char *json);

/* A string as the ABI takes it. */
#define WITH_LEN(string) (string), strlen(string)

#endif
