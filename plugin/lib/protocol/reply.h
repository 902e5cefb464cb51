/* The inside of osfilter_reply, and the start and end that the three messages share. */
#ifndef LIB_PROTOCOL_REPLY_H
#define LIB_PROTOCOL_REPLY_H

#include "lib/json/pod_spans.h"
#include "lib/rule/rule.h"

/* Strings, each with a terminator. */
struct string_list {
    struct buffer bytes;
    struct buffer ends; /* size_t */
};

struct osfilter_reply {
    struct buffer body;
    struct buffer subject;
    struct buffer message;
    struct buffer namespace;
    struct buffer service_account;
    struct string_list missing_images;
    struct string_list pull_secrets;
    const char *outcome;
    const char *cause;
    size_t counts[VERDICT_LIMIT];
    size_t unknown_nodes;
    size_t known_images;
};

/* One request that is being answered. */
struct exchange {
    struct source source;
    osfilter_options options;
    bool is_dry_run;
    bool denies_conflicts;
    bool stops_for_images;
    struct span namespace; /* the subject's */
    const osfilter_nodes *nodes;
    osfilter_reply *reply;
};

struct call {
    const char *request;
    size_t len;
    const osfilter_nodes *nodes;
    const osfilter_options *options;
    uint32_t flags;
    uint32_t known_flags;
};

/* Checks the arguments and runs `answer`. A fault that it leaves in the source fails the call. */
osfilter_status exchange_run(struct call call, void (*answer)(struct exchange *),
                             osfilter_reply **out, osfilter_error *error);

/* Makes the source's fault the reply's message, so that it can be answered. False if there is
 * none, or it is a lack of memory, which stays. */
bool exchange_recover(struct exchange *exchange, const char *lead);

void reply_set_outcome(osfilter_reply *reply, const char *outcome, const char *cause);

/* Names the object. `namespace` is for metadata that has none, and may be absent. */
void exchange_set_subject(struct exchange *exchange, const struct pod_metadata *metadata,
                          struct span namespace);

/* Lists the images that the pod lacked, and whose logins are for them. False if it lacked none. */
bool exchange_list_missing_images(struct exchange *exchange, const osfilter_pod *pod,
                                  const struct pod_spans *spans, bool is_template);

#endif
