/* Admission: every response is JSON, every patch applies, and a second pass changes nothing. */
#include <stdlib.h>

#include "fuzz/cluster.h"
#include "support/patch.h"

static json_t *answer(const char *request, size_t len, bool is_assumed, uint32_t flags)
{
    osfilter_reply *reply;
    osfilter_error error;
    osfilter_options options = in_cluster();
    options.tolerated_architectures = (const osfilter_text[]){ { "amd64", 5 }, { "arm64", 5 } };
    options.tolerated_architecture_count = 2;
    options.platforms = is_assumed ? NULL : options.platforms;
    const osfilter_status status =
        osfilter_admission_review(request, len, &options, flags, &reply, &error);
    require_sound_error(status, &error, len);
    require(status !=
            OSFILTER_ERROR_MEMORY); /* as an edit that failed for another cause would be */
    if (!reply)
        return NULL;
    json_t *body = json_loads(osfilter_reply_body(reply, NULL), JSON_ALLOW_NUL, NULL);
    json_t *allowed = json_object_get(json_object_get(body, "response"), "allowed");
    require(flags == OSFILTER_DENY_CONFLICTS ? json_is_boolean(allowed) : json_is_true(allowed));
    require(!strpbrk(osfilter_reply_message(reply), "\r\n"));
    osfilter_reply_free(reply);
    return body;
}

static void admit(const char *request, size_t size, bool is_assumed)
{
    json_t *first = answer(request, size, is_assumed, OSFILTER_DENY_CONFLICTS);
    if (!first)
        return;

    bool is_undecided;
    json_t *review = load_any(request, size, 0, &is_undecided);
    json_t *dry = answer(request, size, is_assumed, OSFILTER_DENY_CONFLICTS | OSFILTER_DRY_RUN);
    require(!review || !apply_answer(review, dry));
    if (review && apply_answer(review, first)) {
        char *patched = json_dumps(review, JSON_COMPACT);
        json_t *second = answer(patched, strlen(patched), is_assumed, 0);
        require(!apply_answer(review, second));
        json_decref(second);
        free(patched);
    }
    json_decref(dry);
    json_decref(review);
    json_decref(first);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    admit((const char *)data, size, false);
    admit((const char *)data, size, true);
    return 0;
}
