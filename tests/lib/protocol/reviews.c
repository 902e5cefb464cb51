#include "lib/protocol/reviews.h"

#include "support/patch.h"

static void split_off_lost_nodes(struct admitted *result)
{
    const char *warning = result->warning;
    const char *at = warning ? strstr(warning, " nodes will run without") : NULL;
    if (!at)
        return;
    while (strncmp(at, "osfilter: ", strlen("osfilter: ")) != 0)
        at--;
    result->lost = at;
    result->warning = at > warning ? formatted("%.*s", (int)(at - warning - 2), warning) : NULL;
}

/* Patches `review`. */
static struct admitted pass(json_t *review, const char *json, const osfilter_options *options,
                            uint32_t flags)
{
    osfilter_reply *reply;
    osfilter_error error;
    osfilter_admission_review(WITH_LEN(json), options, flags, &reply, &error);
    assert_same(json, error.message, "");

    json_t *body = body_of(reply);
    assert_json(json, member_at(body, "apiVersion"), "'admission.k8s.io/v1'");
    assert_json(json, member_at(body, "kind"), "'AdmissionReview'");
    struct admitted result = {
        .outcome = outcome_of(reply),
        .subject = formatted("%s", osfilter_reply_subject(reply)),
        .warning = json_string_value(json_array_get(member_at(body, "response.warnings"), 0)),
        .denial = json_string_value(member_at(body, "response.status.message")),
        .patched = apply_answer(review, body) ? member_at(review, "request.object") : NULL,
    };
    assert_json(json, member_at(body, "response.allowed"), result.denial ? "false" : "true");
    const char *message = result.denial ? result.denial : result.warning;
    assert_same(json, osfilter_reply_message(reply), message ? message : "");
    /* The API server drops a warning that has a line break. */
    ck_assert_ptr_null(strchr(osfilter_reply_message(reply), '\n'));
    osfilter_reply_free(reply);
    split_off_lost_nodes(&result);
    return result;
}

struct admitted admit(const char *review, osfilter_systems default_os, uint32_t flags)
{
    const osfilter_options options = assuming(default_os);
    return admit_with(review, &options, flags);
}

struct admitted admit_with(const char *review, const osfilter_options *options, uint32_t flags)
{
    json_t *tree = tree_of(review);
    struct admitted dry = pass(tree, review, options, flags | OSFILTER_DRY_RUN);
    ck_assert_msg(!dry.patched && !dry.denial, "a dry run acted on %.2000s", review);

    struct admitted first = pass(tree, review, options, flags);
    assert_same("the dry run's outcome", dry.outcome, first.outcome);
    if (first.patched) {
        struct admitted second = pass(tree, dump_of(tree), options, flags);
        assert_same("the second pass", dump_of(second.patched), NULL);
        ck_assert_msg(!strstr(second.outcome, "patched") && !strstr(second.outcome, "guessed"),
                      "a second pass counts as %s", second.outcome);
    }
    return first;
}

void assert_admits(const struct review_row *row, const char *path)
{
    const osfilter_options options = (row->has_images ? with_images : assuming)(row->default_os);
    struct admitted result = admit_with(requoted("%s", row->review), &options, 0);
    assert_same(row->name, result.outcome, row->outcome);
    assert_json(row->name, path ? member_at(result.patched, path) : result.patched, row->patched);
    assert_same(row->name, result.denial, NULL);
    if (row->warning)
        assert_contains(row->name, result.warning, row->warning);
    else
        assert_same(row->name, result.warning, NULL);
}
