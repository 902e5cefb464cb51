#include "cli/inventory/owners.h"

#include <stdlib.h>

struct identity controller_read(struct inventory *inventory, struct source *source,
                                struct span references)
{
    struct scanner s;
    struct span reference, kind, name, uid, is_controller;
    for (span_elements(&s, source, references); span_next_element(&s, &reference);) {
        span_pick(source, reference,
                  (struct pick[]){ { "kind", &kind },
                                   { "name", &name },
                                   { "uid", &uid },
                                   { "controller", &is_controller },
                                   { 0 } });
        if (span_is_true(source, is_controller))
            return (struct identity){ pool_add(inventory, span_string(source, kind)),
                                      pool_add(inventory, span_string(source, name)),
                                      pool_add(inventory, span_string(source, uid)) };
    }
    return (struct identity){ 0 };
}

/* In order of significance. */
enum {
    NAME,
    KIND,
    NAMESPACE,
    UID,
    KEY_PARTS
};

struct entry {
    struct text key[KEY_PARTS];
    const struct workload *workload;
};

static struct entry entry_of(const struct inventory *inventory, const struct workload *workload,
                             const struct identity *identity)
{
    return (struct entry){ { [NAME] = pooled_text(inventory, identity->name),
                             [KIND] = pooled_text(inventory, identity->kind),
                             [NAMESPACE] = pooled_text(inventory, workload->namespace),
                             [UID] = pooled_text(inventory, identity->uid) },
                           workload };
}

static int compare(const struct entry *a, const struct entry *b, size_t parts)
{
    for (size_t i = 0; i < parts; i++) {
        if (a->key[i].len != b->key[i].len)
            return a->key[i].len < b->key[i].len ? -1 : 1;
        int order = memcmp(a->key[i].data, b->key[i].data, a->key[i].len);
        if (order != 0)
            return order;
    }
    return 0;
}

static int by_name(const void *a, const void *b)
{
    return compare(a, b, UID);
}

static int by_name_and_uid(const void *a, const void *b)
{
    return compare(a, b, KEY_PARTS);
}

/* The uids must agree only where both sides have one: a manifest has none. */
static const struct workload *controller_of(const struct inventory *inventory,
                                            const struct entry *index,
                                            const struct workload *workload)
{
    if (workload->controller.name.len == 0)
        return NULL;
    size_t count = workload_count(inventory);
    struct entry wanted = entry_of(inventory, workload, &workload->controller);
    const struct entry *found = bsearch(&wanted, index, count, sizeof *index,
                                        wanted.key[UID].len > 0 ? by_name_and_uid : by_name);
    wanted.key[UID].len = 0;
    if (!found)
        found = bsearch(&wanted, index, count, sizeof *index, by_name_and_uid);
    return found ? found->workload : NULL;
}

/* Objects that own each other have no top owner, and are each reported. */
static const struct workload *top_owner_of(const struct inventory *inventory,
                                           const struct entry *index,
                                           const struct workload *workload)
{
    enum {
        LONGEST_CHAIN = 16
    };

    for (size_t links = 0; links < LONGEST_CHAIN; links++) {
        const struct workload *owner = controller_of(inventory, index, workload);
        if (!owner)
            return links > 0 ? workload : NULL;
        workload = owner;
    }
    return NULL;
}

bool owners_resolve(struct inventory *inventory)
{
    size_t count = workload_count(inventory), first = 0;
    while (first < count && workload_at(inventory, first)->controller.name.len == 0)
        first++;
    if (first == count)
        return true;

    struct entry *index = calloc(count, sizeof *index);
    if (!index)
        return false;
    for (size_t i = 0; i < count; i++)
        index[i] = entry_of(inventory, workload_at(inventory, i), &workload_at(inventory, i)->self);
    qsort(index, count, sizeof *index, by_name_and_uid);

    for (size_t i = first; i < count; i++) {
        struct workload *workload = workload_at(inventory, i);
        workload->top_owner = top_owner_of(inventory, index, workload);
        workload->is_owned = workload->top_owner && !workload->is_live_pod;
        inventory->owned += workload->is_owned;
    }
    free(index);
    return true;
}
