/* The images that are never looked up: placeholders, those that a glob names, and a skipped pod's. */
#include "lib/fixtures.h"

#define PLACEHOLDER "placeholder"
#define NAMED "skip-image"

static const struct {
    const char *image;
    const char *skipped;
    const char *glob;
} rows[] = {
    { "auto", PLACEHOLDER },
    { " ", PLACEHOLDER },
    { "ko://example.com/cmd/app", PLACEHOLDER },
    { "${IMAGE}", PLACEHOLDER },
    { "app:${TAG:-1}", PLACEHOLDER },
    { "$(params.image)", PLACEHOLDER },
    { "$REGISTRY/app", PLACEHOLDER },
    { "app:$_tag", PLACEHOLDER },
    { "{{ .Image }}", PLACEHOLDER },
    { "app:#{Build.BuildId}#", PLACEHOLDER },
    { "app:((tag))", PLACEHOLDER },
    { "[[ .image ]]", PLACEHOLDER },
    { "<your-registry>/app", PLACEHOLDER },
    { "%%image%%", PLACEHOLDER },
    { "app:@VERSION@", PLACEHOLDER },
    { "__image__", PLACEHOLDER },
    { "gcr.io/PROJECT_ID/app:1", PLACEHOLDER },
    { "ACCOUNT_ID.dkr.ecr.example/app", PLACEHOLDER },
    { "UPDATE-IMAGE", PLACEHOLDER },
    { "example.com/PLACEHOLDER", PLACEHOLDER },

    /* Valid names. */
    { "auto:1", "" },
    { "example.com/auto", "" },
    { "ko.local/app", "" },
    { "placeholder", "" },
    { "my_team/my__app:IMAGE_TAG", "" },
    { "app:__TAG__", "" },
    { "IMAGES.example/1_2", "" },
    { "[::1]:5000/app@sha256:1d", "" },

    /* Mistakes. */
    { "NGINX", "" },
    { "My_App", "" },
    { "__app", "" },
    { "app:1 ", "" },
    { "app$", "" },
    { "app:${TAG", "" },
    { "team%2Fapp%2Fweb", "" },
    { "app%x", "" },
    { "https://example.com/app", "" },
    { "app@sha256:1d@sha256:1d", "" },
    { "app:<no value>", "" },
    { "app:%!s(<nil>)", "" },

    { "example.com/new/a/b:1", NAMED, "example.com/new/*" },
    { "example.com/newer:1", "", "example.com/new" },
    { "example.com/app:1", NAMED, "example.com/app" },
    { "example.com/app:1", "", "app" },
    { "example.com/app:1", "", "docker.io/*" },
    { "example.com/app:1", "", "example.com/app:2" },
    { "example.com/app:pr-7", NAMED, "*:pr-[0-9]" },
    { "app", NAMED, "app:latest" },
    { "app@sha256:1d", "", "app:latest" },
    { "app:1@sha256:1d", NAMED, "app:1" },
    { "app:1@sha256:1d", NAMED, "app@sha256:1d" },
    { "app:1@sha256:1d", NAMED, "app:1@sha256:1d" },
    { "nginx:1", NAMED, "docker.io/library/nginx:*" },
    { "team/app", NAMED, "docker.io/team/*" },
    { "index.docker.io/library/nginx:1", NAMED, "nginx" },
    { "docker.io/nginx", NAMED, "docker.io/nginx" },
    { "docker.io/team/app", "", "app" },
    { "auto", PLACEHOLDER, "*" },
};

static const char *skipped_in(const char *json, const osfilter_options *options)
{
    osfilter_pod *pod = pod_with(json, options);
    osfilter_image_use use = { sizeof use };
    require(osfilter_pod_image(pod, 0, &use) == OSFILTER_OK);
    assert_number("it is either skipped or missing", use.is_missing, !use.skipped[0]);
    assert_number("a skip is put in words", !use.error[0], !use.skipped[0]);
    const char *skipped = formatted("%s", use.skipped);
    osfilter_pod_free(pod);
    return skipped;
}

START_TEST(an_image_is_skipped_or_missing)
{
    const osfilter_text globs[] = { { NULL, 0 }, { WITH_LEN(rows[_i].glob ? rows[_i].glob : "") } };
    const osfilter_options options = { sizeof options, .images = new_images(),
                                       .skipped_images = globs, rows[_i].glob ? 2 : 0 };
    assert_same(rows[_i].image, skipped_in(formatted(POD(USES("%s")), rows[_i].image), &options),
                rows[_i].skipped);
}
END_TEST

START_TEST(a_name_is_not_matched_by_its_start)
{
    const osfilter_options options = { sizeof options, .images = new_images(),
                                       .skipped_images = &(osfilter_text){ "*0", 2 }, 1 };
    assert_same("too long", skipped_in(formatted(POD(USES("%02000d")), 1), &options), "");
}
END_TEST

START_TEST(the_label_skips_even_an_image_that_is_known)
{
    osfilter_options options = with_images(0);
    assert_same("the pod's",
                skipped_in(POD_WITH("'labels':{'osfilter/skip':''}", MOUNTS("amd64")), &options),
                "skip-label");
    options.has_skip_label = 1;
    assert_same("its workload's", skipped_in(POD(USES("amd64")), &options), "skip-label");
    require(assessment_of(POD(USES("amd64")), options)->has_skip_label);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, an_image_is_skipped_or_missing, rows);
    tcase_add_test(tests, a_name_is_not_matched_by_its_start);
    tcase_add_test(tests, the_label_skips_even_an_image_that_is_known);
}
