/* The scanner's first half, and the only part that depends on the processor. It takes JSON in
 * blocks of 64 bytes, checks the inside of every string, and lists what lies outside them: each
 * opening quote, and each other byte that is not white space. The grammar is left to scanner.c. */
#ifndef COMMON_TOKENIZER_H
#define COMMON_TOKENIZER_H

#include <stddef.h>
#include <stdint.h>

#include "common/compiler.h"

enum {
    BLOCK_SIZE = 64,
    TOKENS_WANTED = 896,
    TOKENS_CAPACITY = TOKENS_WANTED + 2 * BLOCK_SIZE,
};

struct tokenizer {
    const char *base;
    const char *at;
    const char *end;
    enum vector_path vector_path;

    /* What one block leaves for the next. */
    uint64_t in_string;      /* all ones, or none */
    uint64_t escaped_first;  /* 1 if it ended with the backslash of an escape */
    const char *last_escape; /* its backslash */
    const char *escape_end;
    const char *character_end;

    /* The first fault inside a string. No token after it is listed. */
    const char *fault;
    const char *fault_cause;
};

static inline struct tokenizer tokenizer_over(const char *json, size_t len, enum vector_path path)
{
    return (struct tokenizer){
        .at = json,
        .end = json + len,
        .vector_path = path,
        .escape_end = json,
        .character_end = json,
    };
}

/* Lists the next thousand or so tokens, as offsets from `base`.
 * Returns how many: 0 at the end, or at a fault. */
size_t tokenize(struct tokenizer *t, uint16_t tokens[TOKENS_CAPACITY]);

#endif
