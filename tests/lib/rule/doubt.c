/* When a single manifest's architecture is believed, and when the doubt is worth a warning. */
#include "lib/fixtures.h"

#define ON_LINUX(labels) "'nodeSelector':{" LABEL(OS, "linux") labels "}"
#define SELECTS(key) ON_LINUX("," LABEL(key, "a"))

enum setting {
    TRUST = 1,
    AMD64_ALONE = 2,
    NO_ARCHITECTURES = 4,
};

/* Each image is one manifest, for linux and amd64 unless `architecture` says otherwise. */
static const struct {
    const char *name;
    const char *image;
    const char *spec;
    const char *said; /* the doubt, "!" if it is warned of, and the exclusions */
    unsigned settings;
    const char *architecture;
    const char *namespace_selector;
} rows[] = {
#define BELIEVED "kubernetes.io/arch=arm64"
    { "it is believed", "app", ON_LINUX(""), BELIEVED },
    { "on Karpenter's spot nodes", "app", SELECTS("karpenter.sh/capacity-type"), BELIEVED },
    { "on EKS's", "app", SELECTS("eks.amazonaws.com/capacityType"), BELIEVED },
    { "on GKE's", "app", SELECTS("cloud.google.com/gke-spot"), BELIEVED },
    { "on its preemptible ones", "app", SELECTS("cloud.google.com/gke-preemptible"), BELIEVED },
    { "on AKS's", "app", SELECTS("kubernetes.azure.com/scalesetpriority"), BELIEVED },
    { "beside a neutral label", "app", SELECTS("spot"), BELIEVED },
    { "where the pod selects it among others", "app", AFFINITY(ARCH, "In", "'amd64','arm64'"),
      BELIEVED },

    { "a pool's label raises a doubt", "app", SELECTS("pool"), "label pool!" },
    { "the first such is named", "app",
      "'nodeSelector':{'karpenter.sh/capacity-type':'spot','pool':'a','b':'c'}", "label pool!" },
    { "a namespace's label too", "app", ON_LINUX(""), "label pool!",
      .namespace_selector = "pool=a" },
    { "but not its OS", "app", ON_LINUX(""), BELIEVED, .namespace_selector = OS "=linux" },
    { "trust settles a label", "app", SELECTS("pool"), BELIEVED, TRUST },

    { "the pod rules it out", "app", SELECTOR(ARCH, "arm64"), "selection!", TRUST },
    { "on its own OS", "app",
      TERMS(TERM(MATCH(ARCH, "In", "'arm64'")) "," TERM(MATCH(OS, "In", "'windows'"))),
      "selection!" },
    { "ruling out its OS is no doubt", "app",
      "'nodeSelector':{" LABEL(OS, "windows") "," LABEL(ARCH, "arm64") "}", "" },
    { "an arm image runs where arm64 is selected", "app", SELECTOR(ARCH, "arm64"), "", 0, "arm" },
    { "one that names no architecture has none to doubt", "app-arm64", SELECTS("pool"), "", 0, "" },

    { "its name says another", "app-arm64", ON_LINUX(""), "name arm64!", TRUST },
    { "or its tag, in any spelling", "r.example:5000/app:1.0_AArch64", ON_LINUX(""),
      "name arm64!" },
    { "or its path", "arm64v8/nginx", ON_LINUX(""), "name arm64!" },
    { "its registry's name does not count", "arm.example/app", ON_LINUX(""), BELIEVED },
    { "nor with a port", "arm:5000/app", ON_LINUX(""), BELIEVED },
    { "nor does its digest", "app@arm:0", ON_LINUX(""), BELIEVED },
    { "nor a part of a word", "pharmacy:warm", ON_LINUX(""), BELIEVED },
    { "nor its own", "app:x86_64", ON_LINUX(""), BELIEVED },
    { "nor a number", "app:1.386", ON_LINUX(""), ARCH "=amd64", 0, "arm64" },
    { "arm may mean arm64", "app:arm", ON_LINUX(""), ARCH "=amd64", 0, "arm64" },

    { "with one architecture, the doubt changes nothing", "app", SELECTS("pool"), "label pool",
      AMD64_ALONE },
    { "nor where architectures are not given", "app", SELECTS("pool"), "label pool",
      NO_ARCHITECTURES },
    { "nor where the pod is confined to its own", "app-arm64", SELECTOR(ARCH, "amd64"),
      "name arm64" },
    { "nor for a pod that has its node", "app", SELECTS("pool") ",'nodeName':'n'", "label pool" },
    { "unless it would run nowhere", "app", SELECTOR(ARCH, "arm64") ",'nodeName':'n'",
      "selection!" },
};

START_TEST(says)
{
    osfilter_images *images = new_images();
    const char *config = requoted(BUILT_FOR("linux", "%s", ""),
                                  rows[_i].architecture ? rows[_i].architecture : "amd64");
    require(osfilter_images_put(images, WITH_LEN(rows[_i].image), WITH_LEN(config), NULL) == 0);
    osfilter_options options = with_images(0);
    options.images = images;
    options.trust_single_manifests = (rows[_i].settings & TRUST) != 0;
    options.architecture_count = rows[_i].settings & AMD64_ALONE        ? 1
                                 : rows[_i].settings & NO_ARCHITECTURES ? 0
                                                                        : 2;
    if (rows[_i].namespace_selector)
        options.namespace_selector = (osfilter_text){ WITH_LEN(rows[_i].namespace_selector) };

    osfilter_pod *pod = pod_with(
        formatted(POD(USES_BOTH("absent", "%s") ",%s"), rows[_i].image, rows[_i].spec), &options);
    osfilter_assessment a = { sizeof a };
    osfilter_image_use use = { sizeof use };
    require(osfilter_pod_assess(pod, &a) == OSFILTER_OK && osfilter_pod_image(pod, 1, &use) == 0);
    assert_same(rows[_i].name,
                formatted("%s%s%s%s%s", use.doubt, use.doubt_detail[0] ? " " : "", use.doubt_detail,
                          a.has_doubtful_image ? "!" : "", a.excluded),
                rows[_i].said);
    assert_number(rows[_i].name, a.doubtful_image, a.has_doubtful_image);
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(a_doubtful_image_is_named_for_a_node)
{
    const osfilter_options options = with_images(0);
    osfilter_pod *pod = pod_with(POD(USES_BOTH("multi", "app-arm64")), &options);
    osfilter_nodes *nodes = nodes_of("[" LINUX("a") "," NODE("b", LABEL(ARCH, "arm64"), "") "]");
    size_t index = 9;
    require(osfilter_pod_doubtful_image(pod, nodes, 0, &index) == OSFILTER_ERROR_NOT_FOUND);
    require(osfilter_pod_doubtful_image(pod, nodes, 1, &index) == OSFILTER_OK);
    assert_number("the image", index, 1);
    osfilter_nodes_free(nodes);
    osfilter_pod_free(pod);
}
END_TEST

static const struct {
    const char *name;
    const char *spec;
    const char *platforms;
    const char *said;
} builds[] = {
#define CLASS "'runtimeClassName':'a'"
    { "a class may run another build", CLASS "," USES("one-w2019"), "windows/amd64:10.0.20348",
      "runtime-class!" },
    { "which is no matter on its own", CLASS "," USES("one-w2019"), "windows/amd64:10.0.17763",
      "runtime-class" },
    { "a host process does", CLASS "," HOST_PROCESS "," USES("one-w2019"),
      "windows/amd64:10.0.20348", "" },
    { "Linux has no build", CLASS "," USES("one-amd64"), "linux/amd64", "" },
};

START_TEST(with_a_list_a_build_that_is_not_believed_is_a_doubt)
{
    const osfilter_options options = on_platforms(with_images(0), builds[_i].platforms);
    osfilter_pod *pod = pod_with(formatted(POD("%s"), builds[_i].spec), &options);
    osfilter_assessment a = { sizeof a };
    osfilter_image_use use = { sizeof use };
    require(osfilter_pod_assess(pod, &a) == OSFILTER_OK && osfilter_pod_image(pod, 0, &use) == 0);
    assert_same(builds[_i].name, formatted("%s%s", use.doubt, a.has_doubtful_image ? "!" : ""),
                builds[_i].said);
    assert_number(builds[_i].name, use.platforms_doubted, a.has_doubtful_image);
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(a_mirror_pod_is_not_warned_of)
{
    const osfilter_options options = with_images(0);
    osfilter_pod *pod = pod_with(POD_WITH("'ownerReferences':[{'kind':'Node'}]",
                                          USES("one-amd64") "," SELECTOR(ARCH, "arm64")),
                                 &options);
    osfilter_assessment a = { sizeof a };
    require(osfilter_pod_assess(pod, &a) == OSFILTER_OK && !a.has_doubtful_image);
    osfilter_pod_free(pod);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, says, rows);
    tcase_add_test(tests, a_doubtful_image_is_named_for_a_node);
    ADD_ROWS(tests, with_a_list_a_build_that_is_not_believed_is_a_doubt, builds);
    tcase_add_test(tests, a_mirror_pod_is_not_warned_of);
}
