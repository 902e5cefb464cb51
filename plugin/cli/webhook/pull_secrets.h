/* For the webhook: the logins in a pod's imagePullSecrets, from the API server. For any thread. */
#ifndef CLI_WEBHOOK_PULL_SECRETS_H
#define CLI_WEBHOOK_PULL_SECRETS_H

#include "cli/registry/cache.h"
#include "cli/util/loader.h"

/* A NULL `kubeconfig` means the pod's service account. NULL, having complained, on failure. */
struct pull_secrets *pull_secrets_open(const char *kubeconfig, struct cache *cache);
void pull_secrets_close(struct pull_secrets *secrets);

/* Adds the logins that the reply names to `keyring`. Like the kubelet, it goes on past a Secret that
 * cannot be used; `problem` describes the first. */
void pull_secrets_read(struct pull_secrets *secrets, const struct plugin *lib,
                       const osfilter_reply *reply, double deadline, struct buffer *keyring,
                       struct buffer *problem);

void pull_secrets_write_metrics(struct buffer *out);

#endif
