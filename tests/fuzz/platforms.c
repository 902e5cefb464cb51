/* A list of platforms: it is refused with a sound error, or its names read back as the same list. */
#include "common/buffer.h"
#include "fuzz/cluster.h"

static void put_names(const osfilter_platforms *list, struct buffer *out)
{
    const char *name;
    for (size_t i = 0; (name = osfilter_platforms_name(list, i, NULL)); i++)
        buffer_printf(out, "%s,", name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    osfilter_platforms *list, *again;
    osfilter_error error;
    const osfilter_status status =
        osfilter_platforms_expand((const char *)data, size, in_cluster().platforms, &list, &error);
    require_sound_error(status, &error, size);
    if (status == OSFILTER_OK) {
        struct buffer names = { 0 }, names_again = { 0 };
        put_names(list, &names);
        require(osfilter_platforms_parse(names.data, names.len, &again, NULL) == OSFILTER_OK);
        put_names(again, &names_again);
        require(text_equal(buffer_text(&names), buffer_text(&names_again)));
        char words[OSFILTER_PLATFORM_WORDS];
        require(osfilter_platforms_describe(list, UINT64_MAX, words, sizeof words) == OSFILTER_OK);
        buffer_free(&names);
        buffer_free(&names_again);
        osfilter_platforms_free(again);
        osfilter_platforms_free(list);
    }

    /* A namespace's selector is a list too. */
    osfilter_options options = in_cluster();
    options.namespace_selector = (osfilter_text){ (const char *)data, size };
    osfilter_pod *pod;
    require(osfilter_pod_parse(doubted_pod, strlen(doubted_pod), &options, &pod, NULL) ==
            OSFILTER_OK);
    osfilter_pod_free(pod);
    return 0;
}
