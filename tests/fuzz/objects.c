/* Pods, nodes and images: the ways in agree, and so do two spellings of one object. */
#include <stdlib.h>

#include "common/buffer.h"
#include "fuzz/cluster.h"

/* Also requires what the header promises of the sets and the remedies. */
static void describe_assessment(const char *json, size_t len, osfilter_options options,
                                struct buffer *out)
{
    static osfilter_platforms *arm64;
    require(arm64 || osfilter_platforms_parse("linux/arm64", strlen("linux/arm64"), &arm64, NULL) ==
                         OSFILTER_OK);
    options.destination = arm64;
    osfilter_pod *pod;
    osfilter_assessment *a;
    if (osfilter_pod_parse(json, len, &options, &pod, NULL) != OSFILTER_OK)
        return;
    require(osfilter_pod_assess(pod, NULL, &a, NULL) == OSFILTER_OK);
    require(!(a->admitted & ~a->schedulable) && !((a->fitting | a->doubtful) & ~a->admitted));
    require(!(a->fitting & a->doubtful));
    require(!a->linux_ruled_out_by ||
            !(a->admitted & osfilter_platforms_of(a->platforms, OSFILTER_LINUX)));
    require(!a->windows_ruled_out_by ||
            !(a->admitted & osfilter_platforms_of(a->platforms, OSFILTER_WINDOWS)));
    require(a->fix->requirement_count == 0 && a->preventive_fix->requirement_count == 0);
    require(!a->fitting || a->guessed || a->fitting & a->preventive_fix->platforms);

    for (size_t i = 0; i < a->finding_count; i++) {
        const osfilter_finding *finding = a->findings[i];
        osfilter_image_use use = { sizeof use };
        for (size_t j = 0; j < finding->image_count; j++)
            require(osfilter_pod_image(pod, finding->images[j], &use) == OSFILTER_OK);
        require(finding->message[0]);
        buffer_printf(out, "%s %zu,", finding->rule->name, finding->image_count);
    }
    const osfilter_platform_set sets[] = { a->schedulable,       a->admitted,
                                           a->fitting,           a->doubtful,
                                           a->remedy->platforms, a->preventive_fix->platforms };
    buffer_append(out, sets, sizeof sets);
    buffer_puts(out, a->guess_cause);

    const osfilter_move *move = a->to_destination;
    const bool is_held = move->unfit_image_count + move->unknown_image_count > 0 || move->pinned_by;
    require(!is_held || strcmp(move->state, "ready") != 0);
    buffer_puts(out, move->state);
    osfilter_assessment_free(a);
    osfilter_pod_free(pod);
}

/* In the cluster, and on the assumed list. */
static void describe_assessments(const char *json, size_t len, osfilter_options options,
                                 struct buffer *out)
{
    describe_assessment(json, len, options, out);
    options.platforms = NULL;
    describe_assessment(json, len, options, out);
}

static void describe_pod(const char *json, size_t len, struct buffer *out)
{
    osfilter_pod *pod;
    osfilter_error error;
    osfilter_status status = osfilter_pod_parse(json, len, &assuming_linux, &pod, &error);
    require_sound_error(status, &error, len);
    require((status == OSFILTER_OK) == (pod != NULL));
    if (!pod)
        return;

    osfilter_verdict verdicts[COUNT_OF(cluster)], one;
    require(osfilter_filter(pod, cluster_nodes(), verdicts, sizeof verdicts) == OSFILTER_OK);
    for (size_t i = 0; i < COUNT_OF(cluster); i++) {
        osfilter_check(json, len, cluster[i], strlen(cluster[i]), &assuming_linux, &one, NULL);
        require(one == verdicts[i]);
    }

    buffer_append(out, verdicts, sizeof verdicts);
    osfilter_pod_free(pod);
    describe_assessments(json, len, in_cluster(), out);
}

static void describe_nodes(const char *json, size_t len, struct buffer *out)
{
    osfilter_nodes *nodes;
    osfilter_error error;
    osfilter_status status = osfilter_nodes_parse(json, len, &nodes, &error);
    require_sound_error(status, &error, len);
    require((status == OSFILTER_OK) == (nodes != NULL));
    if (!nodes)
        return;

    size_t count = osfilter_nodes_count(nodes);
    for (size_t i = 0; i < count; i++) {
        size_t name_len, last = 0;
        const char *name = osfilter_nodes_name(nodes, i, &name_len);
        osfilter_nodes_find(nodes, name, name_len, &last);
        require(name_len == 0 || last >= i);
        buffer_printf(out, "%s %s %zu;", name, osfilter_nodes_os(nodes, i, NULL), last);
    }

    status = osfilter_nodes_put(nodes, json, len, &error);
    require_sound_error(status, &error, len);
    require(osfilter_nodes_count(nodes) == count);
    for (size_t i = count; i-- > 0;) {
        size_t name_len;
        const char *name = osfilter_nodes_name(nodes, i, &name_len);
        require(name_len == 0 || osfilter_nodes_remove(nodes, name, name_len) == OSFILTER_OK);
    }
    osfilter_nodes_free(nodes);
}

static void describe_detailed_nodes(const char *json, size_t len, struct buffer *out)
{
    osfilter_nodes *nodes;
    osfilter_error error;
    require(osfilter_nodes_new_detailed(&nodes, NULL) == OSFILTER_OK);
    require_sound_error(osfilter_nodes_add(nodes, json, len, &error), &error, len);
    require(error.status == OSFILTER_OK || osfilter_nodes_count(nodes) == 0);
    require_sound_error(osfilter_nodes_put(nodes, json, len, &error), &error, len);

    osfilter_options options = in_cluster();
    options.nodes = nodes;
    describe_assessment(doubted_pod, strlen(doubted_pod), options, out);
    size_t name_len;
    const char *name = osfilter_nodes_name(nodes, 0, &name_len);
    require(name_len == 0 || osfilter_nodes_remove(nodes, name, name_len) == OSFILTER_OK);
    describe_assessment(doubted_pod, strlen(doubted_pod), options, out);
    osfilter_nodes_free(nodes);
}

static void describe_image(const char *json, size_t len, struct buffer *out)
{
    static const char pod_json[] = "{\"spec\":{\"containers\":[{\"image\":\"a\"}]}}";

    osfilter_images *images;
    osfilter_error error;
    require(osfilter_images_new(&images, NULL) == OSFILTER_OK);
    require_sound_error(osfilter_images_put(images, "a", 1, json, len, &error), &error, len);

    osfilter_pod *pod;
    osfilter_options options = in_cluster();
    options.images = images;
    require(osfilter_pod_parse(pod_json, strlen(pod_json), &options, &pod, NULL) == OSFILTER_OK);
    describe_assessments(pod_json, strlen(pod_json), options, out);
    osfilter_images_free(images);

    osfilter_image_use use = { sizeof use };
    require(osfilter_pod_image(pod, 0, &use) == OSFILTER_OK);
    require(use.is_missing == (error.status != OSFILTER_OK));
    require(use.built_for[strspn(use.built_for, "abcdefghijklmnopqrstuvwxyz0123456789_-./?, ")] ==
            0);
    buffer_printf(out, "%s %s;", use.built_for, use.doubt);
    osfilter_pod_free(pod);
}

static struct buffer describe(const char *json, size_t len)
{
    struct buffer out = { 0 };
    describe_pod(json, len, &out);
    describe_nodes(json, len, &out);
    describe_detailed_nodes(json, len, &out);
    describe_image(json, len, &out);
    return out;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bool is_undecided;
    struct buffer as_given = describe((const char *)data, size);
    json_t *tree = load_any((const char *)data, size, JSON_REJECT_DUPLICATES, &is_undecided);
    char *respelled = json_dumps(tree, JSON_SORT_KEYS | JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH);
    if (respelled) {
        struct buffer again = describe(respelled, strlen(respelled));
        require(text_equal(buffer_text(&as_given), buffer_text(&again)));
        buffer_free(&again);
    }
    free(respelled);
    json_decref(tree);
    buffer_free(&as_given);
    return 0;
}
