/* When an image's platform is believed, and when the doubt is a finding. settling.c has Nodes. */
#include "lib/rule/assessments.h"

#define ON_LINUX(labels) "'nodeSelector':{" LABEL(OS, "linux") labels "}"
#define SELECTS(key) ON_LINUX("," LABEL(key, "a"))

/* Each image is one manifest, for linux and amd64 unless `architecture` says otherwise. */
static const struct {
    const char *name;
    const char *image;
    const char *spec;
    const char *said; /* the doubt, "!" if it is a finding, and the Linux platforms that are left */
    unsigned settings;
    const char *architecture;
    const char *message; /* a part of the doubt's */
    const char *platforms;
    const char *namespace_selector;
} rows[] = {
#define BELIEVED "linux/amd64"
#define DOUBTED(doubt) doubt "! " LINUXES
    { "it is believed", "app", ON_LINUX(""), BELIEVED },
    { "on Karpenter's spot nodes", "app", SELECTS("karpenter.sh/capacity-type"), BELIEVED },
    { "on EKS's", "app", SELECTS("eks.amazonaws.com/capacityType"), BELIEVED },
    { "on GKE's", "app", SELECTS("cloud.google.com/gke-spot"), BELIEVED },
    { "on its preemptible ones", "app", SELECTS("cloud.google.com/gke-preemptible"), BELIEVED },
    { "on AKS's", "app", SELECTS("kubernetes.azure.com/scalesetpriority"), BELIEVED },
    { "beside a neutral label", "app", SELECTS("spot"), BELIEVED },
    { "where the pod selects it among others", "app", AFFINITY(ARCH, "In", "'amd64','arm64'"),
      BELIEVED },

    { "a pool's label raises a doubt", "app", SELECTS("pool"), DOUBTED("label") },
    { "the first such is named", "app",
      "'nodeSelector':{'karpenter.sh/capacity-type':'spot','pool':'a','b':'c'}", DOUBTED("label"),
      .message =
          "says linux/amd64, but the pod selects on pool, which may stand for another architecture "
          "(if it does not, give --neutral-label pool or --trust-single-manifests)" },
    { "a namespace's label too", "app", ON_LINUX(""), DOUBTED("label"),
      .namespace_selector = "pool=a" },
    { "but not its OS", "app", ON_LINUX(""), BELIEVED, .namespace_selector = OS "=linux" },
    { "trust lifts that doubt", "app", SELECTS("pool"), BELIEVED, TRUST },

    { "the pod rules it out", "app", SELECTOR(ARCH, "arm64"), "selection! linux/arm64", TRUST },
    { "on its own OS", "app",
      TERMS(TERM(MATCH(ARCH, "In", "'arm64'")) "," TERM(MATCH(OS, "In", "'windows'"))),
      "selection! linux/arm64" },
    { "ruling out its OS is no doubt", "app",
      "'nodeSelector':{" LABEL(OS, "windows") "," LABEL(ARCH, "arm64") "}", "" },
    { "an arm image on arm64 is a fallback, and no other choice", "app", SELECTOR(ARCH, "arm64"),
      "fallback! linux/arm64", 0, "arm" },
    { "one that names no architecture has none to doubt", "app-arm64", SELECTS("pool"), LINUXES, 0,
      "" },

    { "its name says another", "app-arm64", ON_LINUX(""), DOUBTED("name"), TRUST,
      .message = "its name says arm64" },
    { "or its tag, in any spelling", "r.example:5000/app:1.0_AArch64", ON_LINUX(""),
      DOUBTED("name"), .message = "says arm64" },
    { "or its path", "arm64v8/nginx", ON_LINUX(""), DOUBTED("name") },
    { "its registry's name does not count", "arm.example/app", ON_LINUX(""), BELIEVED },
    { "nor with a port", "arm:5000/app", ON_LINUX(""), BELIEVED },
    { "nor does its digest", "app@arm:0", ON_LINUX(""), BELIEVED },
    { "nor a part of a word", "pharmacy:warm", ON_LINUX(""), BELIEVED },
    { "nor its own", "app:x86_64", ON_LINUX(""), BELIEVED },
    { "nor a number", "app:1.386", ON_LINUX(""), "linux/arm64", 0, "arm64" },
    { "arm may mean arm64", "app:arm", ON_LINUX(""), "linux/arm64", 0, "arm64" },
    { "the first doubt is the one told", "app-amd64", ON_LINUX(""), DOUBTED("name"), 0, "arm" },

    { "with one architecture, the doubt changes nothing", "app", SELECTS("pool"),
      "label linux/amd64", .platforms = "linux/amd64" },
    { "nor where the pod is confined to its own", "app-arm64", SELECTOR(ARCH, "amd64"),
      "name linux/amd64" },
    { "nor for a pod that has its node", "app", SELECTS("pool") "," BOUND, "label " LINUXES },
    { "unless it would run nowhere", "app", SELECTOR(ARCH, "arm64") "," BOUND,
      "selection! linux/arm64" },
};

/* The first word of a row's `said`, for the pod's second image. */
static const char *doubt_of(const osfilter_pod *pod, const char *message)
{
    osfilter_image_use use = { sizeof use };
    require(osfilter_pod_image(pod, 1, &use) == OSFILTER_OK);
    assert_contains("the message", use.doubt_message, message ? message : "");
    require(!use.doubt[0] == !use.doubt_message[0]);
    return formatted("%s%s", use.doubt,
                     strstr(summary_of(assessed(pod, NULL)), "image-doubtful@1") ? "!" : "");
}

static osfilter_pod *pod_with_image(const char *name, const char *json, const char *spec,
                                    osfilter_options options)
{
    osfilter_images *images = new_images();
    require(osfilter_images_put(images, WITH_LEN(name), WITH_LEN(requoted("%s", json)), NULL) == 0);
    options.images = images;
    return pod_with(formatted(POD(USES_BOTH("absent", "%s") ",%s"), name, spec), &options);
}

START_TEST(says)
{
    osfilter_options options =
        on_platforms(assuming(0), rows[_i].platforms ? rows[_i].platforms : USUAL);
    options.trust_single_manifests = (rows[_i].settings & TRUST) != 0;
    if (rows[_i].namespace_selector)
        options.namespace_selector = (osfilter_text){ WITH_LEN(rows[_i].namespace_selector) };
    const char *config = formatted(BUILT_FOR("linux", "%s", ""),
                                   rows[_i].architecture ? rows[_i].architecture : "amd64");

    osfilter_pod *pod = pod_with_image(rows[_i].image, config, rows[_i].spec, options);
    const osfilter_assessment *a = assessed(pod, NULL);
    const char *doubt = doubt_of(pod, rows[_i].message);
    assert_same(rows[_i].name,
                formatted("%s%s%s", doubt, doubt[0] ? " " : "",
                          names_of(a->platforms, a->fitting | a->doubtful)),
                rows[_i].said);
    osfilter_pod_free(pod);
}
END_TEST

#define SINGLE_2019 BUILT_FOR("windows", "amd64", "10.0.17763.1")

static const struct {
    const char *name;
    const char *image;
    const char *platforms;
    const char *said;
    const char *spec;
} others[] = {
    { "a class may run another build", SINGLE_2019, W2022, "runtime-class!", CLASS("a") },
    { "on the assumed list too", SINGLE_2019, NULL, "runtime-class!", CLASS("a") },
    { "which is no matter on its own", SINGLE_2019, W2019, "runtime-class", CLASS("a") },
    { "a host process runs on any", SINGLE_2019, W2022, "", CLASS("a") "," HOST_PROCESS },
    { "Linux has no build", BUILT_FOR("linux", "amd64", ""), LINUXES, "", CLASS("a") },

    { "arm is a fallback on arm64", INDEX(VARIANT("armhf", "")), LINUXES, "fallback!" },
    { "and 386 on amd64", INDEX(VARIANT("386", "")), LINUXES, "fallback!" },
    { "but not on its own nodes", INDEX(VARIANT("arm", "v7")), "linux/arm", "fallback" },
    { "nor beside the plain entry", INDEX(VARIANT("arm", "v7") "," VARIANT("arm64", "v8")), LINUXES,
      "" },
    { "v9 needs a later processor", INDEX(VARIANT("arm64", "v9")), LINUXES, "processor!" },
    { "so does v8.2", INDEX(VARIANT("arm64", "v8.2")), LINUXES, "processor!" },
    { "and amd64's v3", INDEX(VARIANT("amd64", "v3")), NULL, "processor!" },
    { "beside the plain entry it is no doubt",
      INDEX(VARIANT("amd64", "v3") "," VARIANT("amd64", "v1")), LINUXES, "" },
    { "nor is another architecture's variant",
      INDEX(VARIANT("amd64", "v8") "," VARIANT("arm64", "8.0")), LINUXES, "" },
};

START_TEST(a_build_a_fallback_and_a_processor_may_be_in_doubt)
{
    osfilter_pod *pod =
        pod_with_image("app", others[_i].image, others[_i].spec ? others[_i].spec : ON_LINUX(""),
                       on_platforms(assuming(0), others[_i].platforms));
    assert_same(others[_i].name, doubt_of(pod, NULL), others[_i].said);
    osfilter_pod_free(pod);
}
END_TEST

START_TEST(a_doubtful_image_is_named_for_a_node)
{
    const osfilter_options options = with_images(0);
    osfilter_pod *pod = pod_with(POD(USES_BOTH("multi", "app-arm64")), &options);
    osfilter_nodes *nodes = nodes_of("[" LINUX("a") "," ARM("a", "") "]");
    size_t index = 9;
    require(osfilter_pod_doubtful_image(pod, nodes, 0, &index) == OSFILTER_ERROR_NOT_FOUND);
    require(osfilter_pod_doubtful_image(pod, nodes, 1, &index) == OSFILTER_OK);
    assert_number("the image", index, 1);
    osfilter_nodes_free(nodes);
    osfilter_pod_free(pod);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, says, rows);
    ADD_ROWS(tests, a_build_a_fallback_and_a_processor_may_be_in_doubt, others);
    tcase_add_test(tests, a_doubtful_image_is_named_for_a_node);
}
