/* What admission needs of a DaemonSet, whose controller places pods by their template alone. */
#ifndef LIB_PROTOCOL_DAEMON_SET_H
#define LIB_PROTOCOL_DAEMON_SET_H

#include "lib/protocol/pin_patch.h"

struct daemon_set {
    struct pod_metadata metadata;
    struct span template;
};

/* Fails if there is no template. */
void daemon_set_read(struct daemon_set *daemon_set, struct source *source, struct span object);

/* How a template differs from that of the object's previous version. */
enum template_change {
    AUTHORS_CHANGED, /* or the object is new */
    OURS_CHANGED,
    RECORD_CHANGED,   /* alone, as when the manifest has come to say what we added */
    RECORD_MADE_TRUE, /* by gaining what the old one recorded and lacked */
    NOTHING_CHANGED,
};

struct template_update {
    struct span old; /* absent for a new object */
    struct stored_pin old_pin;
    enum template_change change;
    bool has_new_image;
};

struct template_update daemon_set_compare(const struct daemon_set *daemon_set,
                                          struct source *source, struct span old_object);

/* Our record outlives an apply, so by itself it does not show that what it names is still ours. */
struct applied {
    bool os_selector;
    bool exclusions;
};

/* What the user's own manifest has, by `kubectl apply` or by this request's server-side apply. */
struct applied daemon_set_applied(const struct daemon_set *daemon_set, struct source *source,
                                  struct text manager, struct additions ours);

#endif
