/* For the webhook: the logins in a pod's imagePullSecrets, from the API server. For any thread. */
#ifndef CLI_WEBHOOK_PULL_SECRETS_H
#define CLI_WEBHOOK_PULL_SECRETS_H

#include "cli/registry/cache.h"
#include "cli/util/loader.h"
#include "cli/webhook/fetches.h"
#include "common/bounds.h"

/* A NULL `kubeconfig` means the pod's service account. NULL on failure, having complained of any
 * cause but memory. */
struct pull_secrets *pull_secrets_open(const char *kubeconfig, struct cache *cache);
void pull_secrets_close(struct pull_secrets *secrets);

/* Starts zeroed. Free both buffers. */
struct pod_logins {
    struct buffer keyring;
    struct buffer problem; /* the first Secret that cannot be used; the kubelet too goes on */
    struct fetch_ticket tickets[1 + MAX_PULL_SECRETS_PER_POD];
    size_t ticket_count;
};

/* Never blocks. Adds the cached logins that the reply names, and requests the others. Those of a
 * service account are known only once it has been read. Withdraw before gathering again. */
void pull_secrets_gather(struct pull_secrets *secrets, const struct plugin *lib,
                         const osfilter_reply *reply, struct waiter *waiter,
                         struct pod_logins *logins);
void pull_secrets_withdraw(struct pull_secrets *secrets, struct pod_logins *logins);

void pull_secrets_write_metrics(struct buffer *out);

#endif
