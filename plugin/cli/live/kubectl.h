/* kubectl's own flags, and what kubectl makes of them. */
#ifndef CLI_LIVE_KUBECTL_H
#define CLI_LIVE_KUBECTL_H

#include "cli/util/flags.h"

enum {
    LOGIN_FLAG_COUNT = 11,
};

/* A string is NULL unless its flag was given. */
struct kubectl_flags {
    const char *namespace;
    const char *selector;
    const char *chunk_size;
    const char *request_timeout;
    const char *kubeconfig;
    const char *context;
    bool is_everywhere;
    bool skips_verification;
    struct buffer login[LOGIN_FLAG_COUNT]; /* const char *, only to be passed on */
    struct flag table[LOGIN_FLAG_COUNT + 9];
};

/* Makes the table, which points into `flags`. */
void kubectl_flags_init(struct kubectl_flags *flags);
void kubectl_flags_free(struct kubectl_flags *flags);

/* Appends each flag that says where and how to log in, as a word with its terminator. */
void kubectl_put_login(const struct kubectl_flags *flags, struct buffer *words);

/* Becomes kubectl, with such words for arguments. For a child, which complains and exits if it
 * cannot. */
_Noreturn void kubectl_exec(const struct buffer *words);

/* Shows what kubectl, or a login that it runs, has written. */
void kubectl_relay(struct text output);

/* The namespace that kubectl takes when it is given none. Makes no login. Complains on failure. */
bool kubectl_put_namespace(const struct kubectl_flags *flags, struct buffer *out);

#endif
