#include "cli/pods/image_ids.h"

#include "cli/pods/dump.h"
#include "cli/util/memory.h"

/* ---- Reading them ---------------------------------------------------------------------------- */

static void put_terminated(struct buffer *out, struct text text)
{
    buffer_append(out, text.data, text.len > 0 ? strnlen(text.data, text.len) : 0);
    buffer_putc(out, '\0');
}

/* A name with a digest is as good as an ID, and comes first since a runtime may report another. */
static void read_named_digests(struct source *source, struct span containers, struct image_ids *ids)
{
    struct scanner s;
    struct span container;
    for (span_elements(&s, source, containers); span_next_element(&s, &container);) {
        const struct span image = member_if_object(source, container, "image");
        if (!image.data || !memchr(image.data, '@', image.len))
            continue;
        put_terminated(&ids->pairs, span_member_string(source, container, "name"));
        put_terminated(&ids->pairs, span_string(source, image));
    }
}

static void read_reported_ids(struct source *source, struct span statuses, struct image_ids *ids)
{
    struct scanner s;
    struct span status, name, id, runtime;
    for (span_elements(&s, source, statuses); span_next_element(&s, &status);) {
        span_pick(source, status,
                  (struct pick[]){
                      { "name", &name }, { "imageID", &id }, { "containerID", &runtime }, { 0 } });
        put_terminated(&ids->pairs, span_string(source, name));
        put_terminated(&ids->pairs, span_string(source, id));
        ids->may_be_of_entries |= text_starts_with(span_string(source, runtime), "cri-o:");
    }
}

struct image_ids read_image_ids(struct source *source, struct span containers,
                                struct span init_containers, struct span status)
{
    struct image_ids ids = { 0 };
    struct span statuses, init_statuses;
    span_pick(
        source, status,
        PICKS({ "containerStatuses", &statuses }, { "initContainerStatuses", &init_statuses }));
    read_named_digests(source, containers, &ids);
    read_named_digests(source, init_containers, &ids);
    read_reported_ids(source, statuses, &ids);
    read_reported_ids(source, init_statuses, &ids);
    if (ids.pairs.failed)
        buffer_free(&ids.pairs);
    return ids;
}

struct image_id {
    const char *container;
    struct text pulled_as; /* REPOSITORY@DIGEST, or absent */
    const char *digest;
};

/* Start with an offset of 0. */
static bool next_id(const struct image_ids *ids, size_t *offset, struct image_id *out)
{
    if (*offset >= ids->pairs.len)
        return false;
    const char *container = ids->pairs.data + *offset, *id = strchr(container, '\0') + 1;
    *offset += strlen(container) + strlen(id) + 2;

    const char *scheme = strstr(id, "://");
    id = scheme ? scheme + strlen("://") : id;
    const char *at = strchr(id, '@');
    *out = (struct image_id){ container, at ? text_of(id) : (struct text){ 0 }, at ? at + 1 : id };
    return true;
}

/* ---- Comparing them -------------------------------------------------------------------------- */

/* The same image may have another digest in another repository. */
static bool are_of_one_repository(struct text a, struct text b)
{
    struct reference first, second;
    return !reference_parse(a, &first) && !reference_parse(b, &second) &&
           strcmp(first.host, second.host) == 0 && strcmp(first.path, second.path) == 0;
}

/* The kubelet lists the containers of siblings in the same order. */
bool image_ids_differ(const struct image_ids *a, const struct image_ids *b, bool is_one_platform)
{
    struct image_id x, y;
    if (!is_one_platform && (a->may_be_of_entries || b->may_be_of_entries))
        return false;
    for (size_t i = 0, j = 0; next_id(a, &i, &x) && next_id(b, &j, &y);) {
        if (!x.digest[0] || !y.digest[0] || strcmp(x.digest, y.digest) == 0 ||
            strcmp(x.container, y.container) != 0)
            continue;
        const bool are_of_configs = !x.pulled_as.data && !y.pulled_as.data;
        if (are_of_configs ? is_one_platform : are_of_one_repository(x.pulled_as, y.pulled_as))
            return true;
    }
    return false;
}

/* NULL unless it was read. */
static const struct batch_image *find_read_image(const struct image_batch *batch, const char *name)
{
    const struct batch_image *image = batch ? image_batch_find(batch, name) : NULL;
    return image && image->answer.outcome == IMAGE_READ ? image : NULL;
}

struct image_change image_change_of(const struct pod_dump *dump, const struct image_ids *ids,
                                    const osfilter_image_use *use)
{
    const struct batch_image *image = find_read_image(dump->images, use->image);
    if (!image)
        return (struct image_change){ IMAGE_UNCHANGED };
    struct image_change change = { IMAGE_MAY_HAVE_MOVED, use->image, "",
                                   image->answer.digest.string };
    struct image_id id;
    for (size_t offset = 0; !use->is_volume && next_id(ids, &offset, &id);) {
        if (strcmp(id.container, use->container) != 0)
            continue;
        change.held_digest = id.digest;
        if (strcmp(id.digest, change.named_digest) == 0)
            change.kind = IMAGE_UNCHANGED;
        else if (!ids->may_be_of_entries &&
                 are_of_one_repository(id.pulled_as, text_of(use->image)))
            change.kind = IMAGE_MOVED;
        break;
    }
    return change;
}

/* Returns the set of those that may have changed, or NULL if memory ran out. */
static osfilter_images *select_changed(const struct pod_dump *dump, const struct image_ids *ids,
                                       const osfilter_pod *pod)
{
    const struct plugin *lib = dump->lib;
    osfilter_images *changed;
    osfilter_image_use use = { sizeof use };
    memory_note(lib->images_new(&changed, NULL));
    for (size_t i = 0; changed && lib->pod_image(pod, i, &use) == OSFILTER_OK; i++) {
        const struct batch_image *image = find_read_image(dump->images, use.image);
        if (!image || !use.built_for[0] || image_change_of(dump, ids, &use).kind == IMAGE_UNCHANGED)
            continue;
        const osfilter_image_fields fields = image_batch_fields(dump->images, image);
        memory_note(lib->images_put_fields(changed, &fields, NULL));
    }
    return changed;
}

enum image_fit {
    IMAGES_FIT,
    IMAGE_IN_DOUBT,
    IMAGE_UNFIT,
};

static enum image_fit find_worst_image(const struct pod_dump *dump, const osfilter_pod *pod,
                                       size_t node, size_t *index)
{
    if (dump->lib->pod_unfit_image(pod, dump->nodes, node, index) == OSFILTER_OK)
        return IMAGE_UNFIT;
    return dump->lib->pod_doubtful_image(pod, dump->nodes, node, index) == OSFILTER_OK
               ? IMAGE_IN_DOUBT
               : IMAGES_FIT;
}

struct image_change find_harmful_change(const struct pod_dump *dump, const struct image_ids *ids,
                                        const struct parsed_pod *replacement, size_t node)
{
    size_t index;
    if (find_worst_image(dump, replacement->pod, node, &index) == IMAGES_FIT)
        return (struct image_change){ IMAGE_UNCHANGED };

    /* An image that the set lacks rejects no node, so this judges the changed ones alone. */
    osfilter_images *changed = select_changed(dump, ids, replacement->pod);
    osfilter_pod *judged = parse_with_images(dump, replacement, changed);
    const enum image_fit fit = find_worst_image(dump, judged, node, &index);
    dump->lib->pod_free(judged);
    dump->lib->images_free(changed);

    osfilter_image_use use = { sizeof use };
    if (fit == IMAGES_FIT || dump->lib->pod_image(replacement->pod, index, &use) != OSFILTER_OK)
        return (struct image_change){ IMAGE_UNCHANGED };
    /* No entry is pulled from an index that does not fit. */
    const struct image_ids held = { ids->pairs, ids->may_be_of_entries && fit != IMAGE_UNFIT };
    return image_change_of(dump, &held, &use);
}
