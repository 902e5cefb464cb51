/* The watch stream: however it is cut into pieces, it leaves the cache the same. */
#include "cli/kube/events.h"
#include "fuzz/target.h"

static const struct plugin lib = {
    .nodes_put = osfilter_nodes_put,
    .nodes_remove = osfilter_nodes_remove,
    .nodes_free = osfilter_nodes_free,
    .nodes_find = osfilter_nodes_find,
    .nodes_os = osfilter_nodes_os,
    .nodes_arch = osfilter_nodes_arch,
    .nodes_build = osfilter_nodes_build,
};

/* Writes the version that the stream reached, and the nodes that it left. */
static void follow(struct text stream, size_t piece_len, struct buffer *outcome)
{
    osfilter_nodes *nodes;
    struct node_cache cache;
    require(osfilter_nodes_new(&nodes, NULL) == OSFILTER_OK);
    node_cache_init(&cache, &lib, NULL, NULL);
    node_cache_replace(&cache, nodes);

    struct buffer problem = { 0 };
    struct events events = { &cache, outcome, &problem };
    bool goes_on = true;
    for (size_t at = 0; goes_on && at < stream.len; at += piece_len) {
        size_t len = stream.len - at < piece_len ? stream.len - at : piece_len;
        goes_on = events_receive(&events, (struct text){ stream.data + at, len });
    }
    require(goes_on == (problem.len == 0));

    for (size_t i = 0; i < osfilter_nodes_count(nodes); i++)
        buffer_printf(outcome, " %s=%s", osfilter_nodes_name(nodes, i, NULL),
                      osfilter_nodes_os(nodes, i, NULL));
    events_release(&events);
    buffer_free(&problem);
    node_cache_release(&cache);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text stream = { (const char *)data, size };
    struct buffer whole = { 0 }, pieces = { 0 };
    follow(stream, size, &whole);
    follow(stream, 1 + size % 23, &pieces);
    require(text_equal(buffer_text(&whole), buffer_text(&pieces)));
    buffer_free(&whole);
    buffer_free(&pieces);
    return 0;
}
