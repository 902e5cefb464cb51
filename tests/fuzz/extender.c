/* The filter and preempt verbs: every response is JSON, of a shape that the scheduler can take. */
#include "fuzz/cluster.h"

/* NULL where the request brought something that jansson cannot hold. */
static json_t *body_of(const osfilter_reply *reply)
{
    size_t len;
    bool is_undecided;
    const char *json = osfilter_reply_body(reply, &len);
    json_t *body = load_any(json, len, 0, &is_undecided);
    require(json_is_object(body) || is_undecided);
    return body;
}

static void filter(const char *request, size_t len, const osfilter_nodes *nodes, uint32_t flags)
{
    osfilter_reply *reply;
    require(osfilter_extender_filter(request, len, nodes, &assuming_linux, flags, &reply, NULL) ==
            OSFILTER_OK);
    json_t *body = body_of(reply);
    json_t *kept = json_object_get(body, "NodeNames");
    if (json_is_null(kept))
        kept = json_object_get(json_object_get(body, "Nodes"), "items");
    bool has_error = json_string_length(json_object_get(body, "Error")) > 0;

    require(!body || has_error != json_is_array(kept));
    if (flags & OSFILTER_DRY_RUN)
        require(json_object_size(json_object_get(body, "FailedAndUnresolvableNodes")) == 0);
    else if (body)
        require(json_array_size(kept) == osfilter_reply_count(reply, OSFILTER_FITS));
    json_decref(body);
    osfilter_reply_free(reply);
}

static void preempt(const char *request, size_t len, const osfilter_nodes *nodes, uint32_t flags)
{
    osfilter_reply *reply;
    osfilter_error error;
    require_sound_error(osfilter_extender_preempt(request, len, nodes, NULL, flags, &reply, &error),
                        &error, len);
    json_t *body = reply ? body_of(reply) : NULL;
    const char *name;
    json_t *victims;
    json_object_foreach(json_object_get(body, "NodeNameToMetaVictims"), name, victims)
    {
        json_t *pods = json_object_get(victims, "Pods");
        require(json_is_array(pods));
        for (size_t i = 0; i < json_array_size(pods); i++)
            require(json_string_length(json_object_get(json_array_get(pods, i), "UID")) > 0);
    }
    json_decref(body);
    osfilter_reply_free(reply);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const osfilter_nodes *nodes = size % 4 == 0 ? NULL : cluster_nodes();
    for (uint32_t flags = 0; flags <= OSFILTER_DRY_RUN; flags++) {
        filter((const char *)data, size, nodes, flags);
        preempt((const char *)data, size, nodes, flags);
    }
    return 0;
}
