/* The three verdicts on images, and the set that holds what is known of them. */
#include "lib/fixtures.h"

#define ON(os, arch) NODE("n", "", RUNS(os) ",'architecture':'" arch "'")
#define ON_BUILD(build) NODE("n", LABEL(BUILD, build), RUNS("windows") ",'architecture':'amd64'")

static const char *reason_for(const char *pod, const char *node, const osfilter_options *options)
{
    osfilter_pod *digest = pod_with(pod, options);
    osfilter_nodes *nodes = nodes_of(node);
    osfilter_verdict verdict;
    size_t unfit;
    require(osfilter_filter(digest, nodes, &verdict, 1) == OSFILTER_OK);
    if (verdict == OSFILTER_FITS || verdict >= OSFILTER_IMAGE_OS_MISMATCH)
        assert_number(pod, osfilter_pod_unfit_image(digest, nodes, 0, &unfit),
                      verdict == OSFILTER_FITS ? OSFILTER_ERROR_NOT_FOUND : OSFILTER_OK);
    osfilter_nodes_free(nodes);
    osfilter_pod_free(digest);
    return osfilter_verdict_reason(verdict);
}

static osfilter_status put(osfilter_images *images, const char *json, osfilter_error *error)
{
    return osfilter_images_put(images, "a", 1, WITH_LEN(requoted("%s", json)), error);
}

START_TEST(every_recorded_case_gets_its_reason)
{
    json_t *cases = recorded_cases("images");
    assert_number("cases", json_array_size(cases), 35);
    osfilter_images *images = new_images();
    const osfilter_options options = { sizeof options, .images = images };
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *row = json_array_get(cases, i), *platforms = member_at(row, "platforms");
        const char *entries = "{'mediaType':'text/plain'}";
        for (size_t j = 0; j < json_array_size(platforms); j++)
            entries =
                formatted("%s,{'platform':%s}", entries, dump_of(json_array_get(platforms, j)));
        require(put(images, formatted("{'manifests':[%s]}", entries), NULL) == OSFILTER_OK);

        const char *build = json_string_value(member_at(row, "node.build"));
        const char *node =
            formatted(NODE("n", LABEL(ARCH, "%s") "," LABEL(BUILD, "%s"), RUNS("%s")),
                      json_string_value(member_at(row, "node.arch")), build ? build : "",
                      json_string_value(member_at(row, "node.os")));
        const char *pod = json_is_true(member_at(row, "host_process"))
                              ? POD(USES("a") "," HOST_PROCESS)
                              : POD(USES("a"));
        assert_same(json_string_value(member_at(row, "id")), reason_for(pod, node, &options),
                    json_string_value(member_at(row, "reason")));
    }
}
END_TEST

static const struct {
    const char *name;
    const char *pod;
    const char *node;
    const char *reason;
    osfilter_systems default_os;
} rows[] = {
    { "the kubelet's rows come first", POD(USES("w2022") "," SPEC_OS("windows")), LINUX("n"),
      "PodOSNotSupported" },
    { "an init container's image counts",
      POD(USES("multi") ",'initContainers':[{'image':'any-linux'}]"), WINDOWS("n"),
      "ImageOSMismatch" },
    { "the earliest row that any image meets decides", POD(USES_BOTH("w2019", "any-linux")),
      WINDOWS("n"), "ImageOSMismatch" },
    { "an image that was not read passes", POD(USES_BOTH("absent", "broken")), WINDOWS("n"),
      "Fits" },
    { "and does not excuse another", POD(USES_BOTH("absent", "any-linux")), WINDOWS("n"),
      "ImageOSMismatch" },
    { "an image that is never pulled passes",
      POD("'containers':[{'image':'w2022','imagePullPolicy':'Never'}]"), LINUX("n"), "Fits" },
    { "a node of unknown OS passes", POD(USES("w2022")), UNKNOWN("n"), "Fits" },
    { "a third OS has no variant", POD(USES("multi")), ON("freebsd", "amd64"), "ImageOSMismatch" },
    { "a node of unknown architecture passes", POD(USES("arm64")), ON("linux", ""), "Fits" },
    { "nodeInfo's architecture beats the label", POD(USES("amd64")),
      NODE("n", LABEL(ARCH, "amd64"), RUNS("linux") ",'architecture':'arm64'"),
      "ImageArchMismatch" },
    { "a later null takes it back", POD(USES("amd64")),
      NODE("n", "", RUNS("linux") ",'architecture':'arm64','architecture':null"), "Fits" },
    { "the beta label comes last", POD(USES("amd64")),
      NODE("n", LABEL(BETA_ARCH, "arm64"), RUNS("linux")), "ImageArchMismatch" },
    { "the kernel gives a build", POD(USES("w2019")),
      NODE("n", "", RUNS("windows") ",'kernelVersion':'10.0.20348.2227'"), "ImageBuildMismatch" },
    { "the build label beats the kernel", POD(USES("w2019")),
      NODE("n", LABEL(BUILD, "10.0.17763"), RUNS("windows") ",'kernelVersion':'10.0.20348.2227'"),
      "Fits" },
    { "a build that does not parse passes", POD(USES("w2019")), ON_BUILD("v10.0.20348"), "Fits" },
    { "nor does one out of range", POD(USES("w2019")), ON_BUILD("10.0.99999"), "Fits" },
    { "a later Windows runs 2022's images", POD(USES("w2022")), ON_BUILD("10.0.27000"), "Fits" },
    { "another major version does not", POD(USES("w2022")), ON_BUILD("11.0.27000"),
      "ImageBuildMismatch" },
    { "Wasm may run anywhere", POD(USES("wasm")), WINDOWS("n"), "Fits" },

    { "a single manifest's architecture is believed",
      POD(USES("one-amd64") "," SELECTOR(OS, "linux")),
      NODE("n", LABEL(OS, "linux") "," LABEL(ARCH, "arm64"), ""), "ImageArchMismatch" },
    { "also where the pod selects it among others",
      POD(USES("one-amd64") "," AFFINITY(ARCH, "NotIn", "'a'")), ON("linux", "arm64"),
      "ImageArchMismatch" },
    { "but not where the pod rules it out",
      POD(USES("one-amd64") "," AFFINITY(ARCH, "NotIn", "'amd64'")), ON("linux", "arm64"), "Fits" },
    { "or selects a pool", POD(USES("one-amd64") "," SELECTOR("pool", "a")), ON("linux", "arm64"),
      "Fits" },
    { "our own exclusion is no such selection",
      POD_WITH(EXCLUDED(ARCH "=s390x"), USES("one-amd64") "," AFFINITY(ARCH, "NotIn", "'s390x'")),
      ON("linux", "arm64"), "ImageArchMismatch" },
    { "an index's is believed in any case", POD(USES("amd64") "," SELECTOR("pool", "a")),
      ON("linux", "arm64"), "ImageArchMismatch" },
    { "a single manifest's OS is too", POD(USES("one-amd64") "," SELECTOR("pool", "a")),
      WINDOWS("n"), "ImageOSMismatch" },
    { "and its build", POD(USES("one-w2019")), WINDOWS("n"), "ImageBuildMismatch" },
    { "unless it is a host process", POD(USES("one-w2019") "," HOST_PROCESS), WINDOWS("n"),
      "Fits" },
    { "or has a RuntimeClass", POD(USES("one-w2019") ",'runtimeClassName':'hyperv'"), WINDOWS("n"),
      "Fits" },

    { "an image that rules out an OS replaces the guess", POD(USES("w2022")), WINDOWS("n"), "Fits",
      OSFILTER_LINUX },
    { "either way", POD(USES("any-linux")), LINUX("n"), "Fits", OSFILTER_WINDOWS },
    { "a multi-OS image leaves it standing", POD(USES("multi")), WINDOWS("n"), "AssumedOSMismatch",
      OSFILTER_LINUX },
};

START_TEST(judges_images)
{
    const osfilter_options options = with_images(rows[_i].default_os);
    assert_same(rows[_i].name, reason_for(rows[_i].pod, rows[_i].node, &options), rows[_i].reason);
}
END_TEST

#define TYPED(type) "{'mediaType':'application/vnd." type "','platform':{'os':'linux'}}"

/* Entries of an index, beside one for Windows, and how the image then fits Linux on arm64. */
static const struct {
    const char *entry;
    const char *reason;
} entries[] = {
    { TYPED("oci.image.manifest.v1+json"), "Fits" },
    { TYPED("oci.image.index.v1+json"), "Fits" },
    { TYPED("docker.distribution.manifest.v2+json"), "Fits" },
    { TYPED("docker.distribution.manifest.list.v2+json"), "Fits" },
    { TYPED("cncf.helm.config.v1+json"), "ImageOSMismatch" },
    { ENTRY("linux", "unknown", ""), "Fits" },
    { ENTRY("linux", "x86-64", ""), "ImageArchMismatch" },
    { ENTRY("js", "wasm", ""), "Fits" },
};

START_TEST(reads_an_entry_of_an_index)
{
    osfilter_images *images = new_images();
    const osfilter_options options = { sizeof options, .images = images };
    const char *index = formatted(INDEX(ENTRY("windows", "amd64", "") ",%s"), entries[_i].entry);
    require(put(images, index, NULL) == OSFILTER_OK);
    assert_same(index, reason_for(POD(USES("a")), ON("linux", "arm64"), &options),
                entries[_i].reason);
}
END_TEST

static const char *use_of(const osfilter_pod *pod, size_t index)
{
    osfilter_image_use use = { sizeof use };
    if (osfilter_pod_image(pod, index, &use) != OSFILTER_OK)
        return NULL;
    return formatted("%u|%s|%s|%s|%s", use.is_missing, use.container, use.image, use.built_for,
                     use.error);
}

START_TEST(a_pod_lists_its_images_and_outlives_the_set)
{
    osfilter_images *images;
    require(osfilter_images_new(&images, NULL) == OSFILTER_OK);
    const char *index =
        formatted(INDEX("%s,%s,%s,%s,{},%s"), ENTRY("Linux", "arm", ""), ENTRY("linux", "arm", ""),
                  ENTRY("unknown", "unknown", ""), ENTRY("windows", "amd64", "10.0.17763.1"),
                  ENTRY("a\\n", "an-architecture-with-a-very-long-name", ""));
    require(put(images, index, NULL) == OSFILTER_OK);
    const osfilter_image_fields failed = { sizeof failed, .name = { "b", 1 },
                                           .error = { "429", 3 } };
    require(osfilter_images_put_fields(images, &failed, NULL) == OSFILTER_OK);

    const osfilter_options options = { sizeof options, .images = images };
    osfilter_pod *pod = pod_with(POD("'initContainers':[{'name':'i','image':'c'}],'containers':[{},"
                                     "{'name':'x','image':'a'},{'image':'b'}]"),
                                 &options);
    osfilter_images_free(images);
    assert_same("read", use_of(pod, 0), "0|x|a|linux/arm, windows/amd64 10.0.17763, any, ?/?|");
    assert_same("unreadable", use_of(pod, 1), "0||b||429");
    assert_same("missing", use_of(pod, 2), "1|i|c||");
    assert_same("past the last", use_of(pod, 3), NULL);
    osfilter_pod_free(pod);

    const osfilter_options known = with_images(0);
    pod = pod_with(POD(USES("amd64\\u0000x")), &known);
    assert_same("a name that is cut short is never missing", use_of(pod, 0),
                "0|a|amd64||its name holds a NUL");
    osfilter_pod_free(pod);

    pod = pod_of(POD(USES("a")), OSFILTER_LINUX);
    assert_same("with no set", use_of(pod, 0), NULL);
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(the_image_that_fits_least_is_named)
{
    const osfilter_options options = with_images(0);
    osfilter_pod *pod = pod_with(POD(USES_BOTH("w2019", "any-linux")), &options);
    osfilter_nodes *nodes = nodes_of("[" LINUX("a") "," WINDOWS("b") "]");
    size_t index = 9;
    for (size_t node = 0; node < 2; node++) {
        require(osfilter_pod_unfit_image(pod, nodes, node, &index) == OSFILTER_OK);
        assert_number("the image", index, node);
    }
    require(osfilter_pod_unfit_image(pod, nodes, 2, &index) == OSFILTER_ERROR_NOT_FOUND);
    require(osfilter_pod_unfit_image(NULL, nodes, 0, &index) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_unfit_image(pod, NULL, 0, &index) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_unfit_image(pod, nodes, 0, NULL) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_image(NULL, 0, &(osfilter_image_use){ 8 }) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_image(pod, 0, &(osfilter_image_use){ 0 }) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_image(pod, 0, NULL) == OSFILTER_ERROR_ARGUMENT);
    osfilter_nodes_free(nodes);
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(a_set_gives_back_what_was_put_last)
{
    osfilter_images *images = new_images();
    osfilter_image_fields found = { sizeof found };
    require(osfilter_images_get(images, "a", 1, &found) == OSFILTER_ERROR_NOT_FOUND);
    require(put(images, INDEX(ENTRY("unknown", "unknown", "") "," ENTRY("linux", "amd64", "")),
                NULL) == 0);
    require(osfilter_images_get(images, "a", 1, &found) == OSFILTER_OK);
    assert_number("less the attestation", found.platform_count, 1);
    assert_number("an index", found.is_single_manifest, 0);

    require(put(images, "{'os':'linux','architecture':'arm','variant':'v7'}", NULL) == OSFILTER_OK);
    require(osfilter_images_get(images, "a", 1, &found) == OSFILTER_OK);
    require(osfilter_images_put_fields(images, &found, NULL) == OSFILTER_OK);
    require(osfilter_images_get(images, "a", 1, &found) == OSFILTER_OK);
    assert_number("a config", found.is_single_manifest, 1);
    assert_same("its variant", found.platforms[0].variant.data, "v7");
}
END_TEST

static const struct {
    const char *json;
    osfilter_status status;
    const char *path;
} bad_images[] = {
    { "{", OSFILTER_ERROR_SYNTAX, "" },
    { "null", OSFILTER_ERROR_KIND, "" },
    { "[]", OSFILTER_ERROR_FIELD, "" },
    { "{'schemaVersion':2,'config':{}}", OSFILTER_ERROR_KIND, "schemaVersion" },
    { INDEX("{},{'platform':{'os':1}}"), OSFILTER_ERROR_FIELD, "manifests[1].platform.os" },
};

START_TEST(a_bad_image_leaves_the_set_as_it_was)
{
    osfilter_images *images = new_images();
    osfilter_error error;
    require(put(images, "{'os':'linux'}", NULL) == OSFILTER_OK);
    assert_number(bad_images[_i].json, put(images, bad_images[_i].json, &error),
                  bad_images[_i].status);
    assert_same(bad_images[_i].json, error.path, bad_images[_i].path);
    osfilter_image_fields found = { sizeof found };
    require(osfilter_images_get(images, "a", 1, &found) == OSFILTER_OK);
    assert_same("the old one", found.platforms[0].os.data, "linux");
}
END_TEST

START_TEST(unsound_arguments_are_refused)
{
    static const osfilter_image_platform bad[] = {
        { .os.len = 1 },
        { .architecture.len = 1 },
        { .variant.len = 1 },
        { .os_version.len = 1 },
    };
    const uint32_t size = sizeof(osfilter_image_fields);
    const osfilter_image_fields unsound[] = {
        { 0 },
        { size, .name.len = 1 },
        { size, .error.len = 1 },
        { size, .platform_count = 1 },
        { size, .platforms = &bad[0], 1 },
        { size, .platforms = &bad[1], 1 },
        { size, .platforms = &bad[2], 1 },
        { size, .platforms = &bad[3], 1 },
    };
    osfilter_images *images = new_images();
    osfilter_image_fields fields = { size };
    for (size_t i = 0; i < COUNT_OF(unsound); i++)
        require(osfilter_images_put_fields(images, &unsound[i], NULL) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_images_put_fields(images, &fields, NULL) == OSFILTER_ERROR_FIELD);

    const osfilter_status statuses[] = {
        osfilter_images_new(NULL, NULL),
        osfilter_images_put_fields(NULL, &fields, NULL),
        osfilter_images_put_fields(images, NULL, NULL),
        osfilter_images_put(NULL, "a", 1, "{}", 2, NULL),
        osfilter_images_put(images, NULL, 1, "{}", 2, NULL),
        osfilter_images_put(images, "a", 1, NULL, 2, NULL),
        osfilter_images_get(NULL, "a", 1, &fields),
        osfilter_images_get(images, NULL, 1, &fields),
        osfilter_images_get(images, "a", 1, NULL),
        osfilter_images_get(images, "a", 1, &(osfilter_image_fields){ 0 }),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_number(formatted("call %zu", i), statuses[i], OSFILTER_ERROR_ARGUMENT);
    osfilter_images_free(NULL);
}
END_TEST

START_TEST(each_limit_and_one_step_over)
{
    osfilter_images *images = new_images();
    require(put(images, formatted(INDEX("%s{}"), repeated("{},", 255)), NULL) == OSFILTER_OK);
    require(put(images, formatted(INDEX("%s{}"), repeated("{},", 256)), NULL) ==
            OSFILTER_ERROR_LIMIT);

    const osfilter_options options = with_images(0);
#define LAST_OF_MANY(count) \
    formatted(POD("'containers':[%s{'image':'w2022'}]"), repeated("{'image':'multi'},", (count)-1))
    assert_same("the 64th", reason_for(LAST_OF_MANY(64), LINUX("n"), &options), "ImageOSMismatch");
    assert_same("the 65th", reason_for(LAST_OF_MANY(65), LINUX("n"), &options), "Fits");
    osfilter_pod *pod = pod_with(LAST_OF_MANY(65), &options);
    assert_contains("which says why", use_of(pod, 64), "more containers");
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(a_node_gives_its_architecture_and_build)
{
    const char *arm =
        NODE("b", "", RUNS("linux") ",'kernelVersion':'6.1.0','architecture':'arm64'");
    const char *odd = NODE("c", "", RUNS("windows") ",'kernelVersion':'10.0.17763.1'");
    osfilter_nodes *nodes = nodes_of(formatted("[%s,%s,%s]", WINDOWS("a"), arm, odd));
    static const char *const expected[] = { "amd64 10.0.20348", "arm64 ", " 10.0.17763" };
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_same("the node",
                    formatted("%s %s", osfilter_nodes_arch(nodes, i, NULL),
                              osfilter_nodes_build(nodes, i, NULL)),
                    expected[i]);
    assert_same("out of range", osfilter_nodes_build(nodes, 3, NULL), NULL);
    osfilter_nodes_free(nodes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_recorded_case_gets_its_reason);
    ADD_ROWS(tests, judges_images, rows);
    ADD_ROWS(tests, reads_an_entry_of_an_index, entries);
    tcase_add_test(tests, a_pod_lists_its_images_and_outlives_the_set);
    tcase_add_test(tests, the_image_that_fits_least_is_named);
    tcase_add_test(tests, a_set_gives_back_what_was_put_last);
    ADD_ROWS(tests, a_bad_image_leaves_the_set_as_it_was, bad_images);
    tcase_add_test(tests, unsound_arguments_are_refused);
    tcase_add_test(tests, each_limit_and_one_step_over);
    tcase_add_test(tests, a_node_gives_its_architecture_and_build);
}
