/* What admission needs of a DaemonSet, whose controller places pods by their template alone. */
#ifndef LIB_PROTOCOL_DAEMON_SET_H
#define LIB_PROTOCOL_DAEMON_SET_H

#include "lib/json/pod_spans.h"

struct daemon_set {
    struct pod_metadata metadata;
    struct span managed_fields;
    struct span template;
};

/* Fails if there is no template. */
void daemon_set_read(struct daemon_set *daemon_set, struct source *source, struct span object);

/* Whether the previous version of the object had this template. */
bool daemon_set_had_template(const struct daemon_set *daemon_set, struct source *source,
                             struct span old_object);

/* Whether the manifest last given to `kubectl apply` has an OS selector of its own. */
bool daemon_set_applied_os_selector(const struct daemon_set *daemon_set, struct source *source);

/* Whether `manager` sets the template's nodeSelector by server-side apply. That replaces the map
 * whole, so none of what such a request brings in it is left over from us. */
bool daemon_set_selector_is_managed_by(const struct daemon_set *daemon_set, struct source *source,
                                       struct text manager);

#endif
