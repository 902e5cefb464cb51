#include "lib/fixtures.h"

#include "common/buffer.h"

/* Nothing in it passes for what the library should have written. */
static osfilter_error dirty_error(void)
{
    osfilter_error error;
    memset(&error, 'x', sizeof error);
    return error;
}

static void assert_succeeded(const char *json, osfilter_status status, const osfilter_error *error)
{
    require_sound_error(status, error, SIZE_MAX);
    assert_same(json, error->message, "");
}

/* The library must not keep its input. */
static void spoil(char *json)
{
    memset(json, '?', strlen(json));
}

osfilter_options assuming(osfilter_systems system)
{
    static const osfilter_text neutral[] = { { NULL, 0 }, { "spot, and no terminator", 4 } };
    return (osfilter_options){ sizeof(osfilter_options), system, neutral, COUNT_OF(neutral) };
}

/* Each has one object that lasts until the test ends. */
struct kept {
    osfilter_images *images;
    osfilter_platforms *platforms;
    osfilter_nodes *nodes;
    osfilter_assessment *assessment;
};

static struct buffer all_kept;

__attribute__((destructor)) static void free_kept(void)
{
    for (size_t i = 0; i < BUFFER_COUNT(&all_kept, struct kept); i++) {
        const struct kept *kept = &BUFFER_ITEMS(&all_kept, struct kept)[i];
        osfilter_images_free(kept->images);
        osfilter_platforms_free(kept->platforms);
        osfilter_nodes_free(kept->nodes);
        osfilter_assessment_free(kept->assessment);
    }
    buffer_free(&all_kept);
}

static struct kept keep(struct kept kept)
{
    require(buffer_append(&all_kept, &kept, sizeof kept));
    return kept;
}

osfilter_images *new_images(void)
{
    osfilter_images *images;
    require(osfilter_images_new(&images, NULL) == OSFILTER_OK);
    return keep((struct kept){ .images = images }).images;
}

osfilter_nodes *detailed_nodes_of(const char *json)
{
    osfilter_nodes *nodes;
    osfilter_error error = dirty_error();
    char *input = requoted("%s", json);
    require(osfilter_nodes_new_detailed(&nodes, NULL) == OSFILTER_OK);
    assert_succeeded(json, osfilter_nodes_add(nodes, WITH_LEN(input), &error), &error);
    spoil(input);
    return keep((struct kept){ .nodes = nodes }).nodes;
}

static const osfilter_images *known_images(void)
{
#define ANY_LINUX ENTRY("linux", "amd64", "") "," ENTRY("linux", "arm64", "")
    static const char *const known[][2] = {
        { "any-linux", INDEX(ANY_LINUX) },
        { "amd64", INDEX(ENTRY("linux", "amd64", "")) },
        { "arm64", INDEX(ENTRY("linux", "arm64", "")) },
        { "w2016", INDEX(ENTRY("windows", "amd64", "10.0.14393.1")) },
        { "w2030", INDEX(ENTRY("windows", "amd64", "10.0.30000.1")) },
        { "w2019", INDEX(ENTRY("windows", "amd64", "10.0.17763.1")) },
        { "w2022", INDEX(ENTRY("windows", "amd64", "10.0.20348.1")) },
        { "multi", INDEX(ANY_LINUX "," ENTRY("windows", "amd64", "10.0.20348.1")) },
        { "wasm", INDEX(ENTRY("linux", "amd64", "") "," ENTRY("wasip1", "wasm", "")) },
        { "one-amd64", BUILT_FOR("linux", "amd64", "") },
        { "crossed", INDEX(ENTRY("linux", "arm64", "") "," ENTRY("windows", "amd64", "")) },
        { "amd64-anywhere", INDEX(ENTRY("linux", "amd64", "") "," ENTRY("windows", "amd64", "")) },
        { "app-arm64", BUILT_FOR("linux", "amd64", "") },
        { "one-arm64", BUILT_FOR("linux", "arm64", "") },
        { "s390x", INDEX(ENTRY("linux", "s390x", "")) },
        { "s390x-windows", INDEX(ENTRY("linux", "s390x", "") "," ENTRY("windows", "amd64", "")) },
        { "amd64-armv7", INDEX(ENTRY("linux", "amd64", "") "," VARIANT("arm", "v7")) },
        { "amd64-arm64v9", INDEX(ENTRY("linux", "amd64", "") "," VARIANT("arm64", "v9")) },
        { "windows-armv7", INDEX(ENTRY("windows", "amd64", "") "," VARIANT("arm", "v7")) },
        { "arm64-386", INDEX(ENTRY("linux", "arm64", "") "," ENTRY("linux", "386", "")) },
        { "one-w2019", BUILT_FOR("windows", "amd64", "10.0.17763.1") },
    };
    static const osfilter_image_fields broken = { sizeof broken, .name = { "broken", 6 },
                                                  .error = { "HTTP 429", 8 } };
    static const osfilter_image_platform arm64 = { { "linux", 5 }, { "arm64", 5 } };
    static const osfilter_image_fields variant = {
        sizeof variant, 1, { "variant", 7 }, &arm64, 1, .index_digest = { "sha256:1d", 9 }
    };

    static osfilter_images *images;
    if (images)
        return images;
    images = new_images();
    require(osfilter_images_put_fields(images, &broken, NULL) == OSFILTER_OK);
    require(osfilter_images_put_fields(images, &variant, NULL) == OSFILTER_OK);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        require(osfilter_images_put(images, WITH_LEN(known[i][0]),
                                    WITH_LEN(requoted("%s", known[i][1])), NULL) == OSFILTER_OK);
    return images;
}

osfilter_options with_images(osfilter_systems system)
{
    osfilter_options options = assuming(system);
    options.images = known_images();
    return on_platforms(options, USUAL);
}

osfilter_options on_platforms(osfilter_options options, const char *list)
{
    osfilter_platforms *of_nodes = NULL, *platforms = NULL;
    osfilter_platforms_from_nodes(options.nodes, &of_nodes, NULL);
    if (list)
        require(osfilter_platforms_expand(WITH_LEN(list), of_nodes, &platforms, NULL) == 0);
    osfilter_platforms_free(of_nodes);
    options.platforms = keep((struct kept){ .platforms = platforms }).platforms;
    return options;
}

osfilter_options in_cluster(osfilter_options options, const char *list, const char *nodes)
{
    options.nodes = nodes ? detailed_nodes_of(formatted("[%s]", nodes)) : NULL;
    return on_platforms(options, list);
}

const char *names_of(const osfilter_platforms *list, osfilter_platform_set set)
{
    const char *names = "", *name;
    for (size_t i = 0; (name = osfilter_platforms_name(list, i, NULL)); i++)
        if (set & UINT64_C(1) << i)
            names = formatted("%s%s%s", names, names[0] ? "," : "", name);
    return names;
}

osfilter_options with_runtime_classes(osfilter_options options)
{
    static const osfilter_label windows = { { OS, sizeof OS - 1 }, { "windows", 7 } };
    static const osfilter_label pool = { { "pool", 4 }, { "a", 1 } };
    static const osfilter_label arm = { { ARCH, sizeof ARCH - 1 }, { "arm64", 5 } };
    static const osfilter_runtime_class classes[] = { { { "arm", 3 }, &arm, 1 },
                                                      { { "win", 3 }, &windows, 1 },
                                                      { { "pooled", 6 }, &pool, 1 } };
    options.runtime_classes = classes;
    options.runtime_class_count = COUNT_OF(classes);
    return options;
}

osfilter_pod *pod_of(const char *json, osfilter_systems default_os)
{
    const osfilter_options options = assuming(default_os);
    return pod_with(json, &options);
}

osfilter_pod *pod_with(const char *json, const osfilter_options *options)
{
    osfilter_pod *pod;
    osfilter_error error = dirty_error();
    char *input = requoted("%s", json);
    assert_succeeded(json, osfilter_pod_parse(WITH_LEN(input), options, &pod, &error), &error);
    spoil(input);
    return pod;
}

osfilter_nodes *nodes_of(const char *json)
{
    osfilter_nodes *nodes;
    osfilter_error error = dirty_error();
    char *input = requoted("%s", json);
    assert_succeeded(json, osfilter_nodes_parse(WITH_LEN(input), &nodes, &error), &error);
    spoil(input);
    return nodes;
}

osfilter_verdict verdict_of(const char *pod, const char *node, osfilter_systems default_os)
{
    osfilter_verdict alone, in_batch;
    osfilter_error error = dirty_error();
    osfilter_options options = assuming(default_os);
    const char *pod_json = requoted("%s", pod), *node_json = requoted("%s", node);
    assert_succeeded(
        pod, osfilter_check(WITH_LEN(pod_json), WITH_LEN(node_json), &options, &alone, &error),
        &error);

    osfilter_pod *digest = pod_of(pod, default_os);
    osfilter_nodes *nodes = nodes_of(node);
    assert_number(pod, osfilter_filter(digest, nodes, &in_batch, 1), OSFILTER_OK);
    assert_number(pod, in_batch, alone);
    osfilter_nodes_free(nodes);
    osfilter_pod_free(digest);
    return alone;
}

const osfilter_assessment *assessed(const osfilter_pod *pod, const osfilter_context *context)
{
    osfilter_assessment *assessment;
    osfilter_error error = dirty_error();
    assert_succeeded("assessing", osfilter_pod_assess(pod, context, &assessment, &error), &error);
    return keep((struct kept){ .assessment = assessment }).assessment;
}

const osfilter_assessment *assessment_of(const char *pod, osfilter_options options)
{
    osfilter_pod *digest = pod_with(pod, &options);
    const osfilter_assessment *assessment = assessed(digest, NULL);
    osfilter_pod_free(digest);
    return assessment;
}

char *recorded(const char *name)
{
    return lasting(read_file(formatted(DATA_DIR "/wire/%s.json", name), NULL));
}

json_t *recorded_cases(const char *name)
{
    json_t *cases = tree_of("[]");
    char *rest = lasting(read_file(formatted(DATA_DIR "/cases/%s.jsonl", name), NULL));
    for (char *line; (line = strsep(&rest, "\n")) && line[0];)
        json_array_append(cases, tree_of(line));
    return cases;
}

char *outcome_of(const osfilter_reply *reply)
{
    return formatted("%s/%s", osfilter_reply_outcome(reply), osfilter_reply_cause(reply));
}

json_t *body_of(const osfilter_reply *reply)
{
    size_t len;
    const char *body = osfilter_reply_body(reply, &len);
    assert_number(body, len, strlen(body));
    return tree_of(body);
}
