/* Carries one admission review to the library, with the images that its answer needs. */
#ifndef CLI_WEBHOOK_REVIEW_H
#define CLI_WEBHOOK_REVIEW_H

#include "cli/server/service.h"
#include "cli/webhook/cluster.h"
#include "cli/webhook/lookups.h"
#include "cli/webhook/pull_secrets.h"
#include "cli/webhook/ready_images.h"

/* What all reviews share. */
struct webhook {
    const struct plugin *lib;
    const osfilter_options *options; /* with --images, their set is an empty one */
    uint32_t flags;
    struct cluster cluster;
    struct waiting_room waiting;
    struct ready_images ready; /* none with --pull-secrets, where each pod has its own logins */
    struct lookups *lookups;   /* NULL without --images */
    struct pull_secrets *pull_secrets; /* NULL without --pull-secrets */
};

/* As a route's handler, and as the service's `forget`. */
osfilter_status webhook_review(struct webhook *webhook, struct posted *posted, osfilter_reply **out,
                               osfilter_error *error);
void webhook_forget(void *webhook, void *state);

#endif
