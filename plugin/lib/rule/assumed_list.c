#include "lib/rule/assumed_list.h"

struct assumption {
    const osfilter_pod *pod;
    osfilter_systems admitted;
    struct platform_list *list;
    osfilter_platform_set replaced;
    struct fit_table table;
};

static void add_row(struct assumption *a, osfilter_systems system, windows_version build,
                    enum fit fit)
{
    const architecture_set amd64 = architecture_named(text_of("amd64"));
    unsigned all = architecture_fit_of(a->pod, a->admitted, system, build).sets[fit];
    /* Asking for another build is not asking for another architecture. */
    if (all & amd64)
        all = amd64;
    for (unsigned left = all & KNOWN_ARCHITECTURES; left; left &= left - 1)
        platform_list_add(a->list, system, (architecture_set)(left & -left), build);
}

/* The usual ones, and the first few others that the pod or an image names. */
static void add_windows_builds(struct assumption *a, enum fit fit)
{
    const struct selection *selection = &a->pod->selection;
    const struct buffer *variants = &a->pod->images.variants;
    const size_t value_count = BUFFER_COUNT(&selection->values, struct symbol);
    for (size_t i = 0; i < SERVER_BUILD_COUNT; i++)
        add_row(a, OSFILTER_WINDOWS, server_builds[i], fit);

    size_t tries = 0;
    for (size_t i = 0; i <= value_count + BUFFER_COUNT(variants, struct variant); i++) {
        const windows_version build =
            i < value_count ? windows_version_of(
                                  symbol_text(&BUFFER_ITEMS(&selection->values, struct symbol)[i]))
            : i == value_count
                ? windows_version_of(symbol_text(&selection->selector[LABEL_BUILD]))
                : BUFFER_ITEMS(variants, struct variant)[i - value_count - 1].version;
        if (build && tries++ < SERVER_BUILD_COUNT + MAX_OTHER_BUILDS) /* saves time */
            add_row(a, OSFILTER_WINDOWS, build, fit);
    }
}

/* Unless some platform of `enough` is `fit`, the system's entries give way to any others that are. */
static void replace_unless(struct assumption *a, osfilter_systems system, enum fit fit,
                           osfilter_systems enough)
{
    if (a->table.sets[fit] & platform_list_of(a->list, enough))
        return;
    const osfilter_platform_set before = platform_list_of(a->list, system);
    if (system == OSFILTER_LINUX)
        add_row(a, system, 0, fit);
    else
        add_windows_builds(a, fit);
    if (platform_list_of(a->list, system) == before)
        return;
    a->replaced |= before;
    a->table = fit_table_within(fit_table_of(a->pod, a->admitted, a->list), ~a->replaced);
}

struct fit_table fit_table_assuming(const osfilter_pod *pod, osfilter_systems admitted,
                                    struct platform_list *list)
{
    struct assumption a = { pod, admitted, list, 0, fit_table_of(pod, admitted, list) };
    replace_unless(&a, OSFILTER_LINUX, ADMITTED, BOTH_SYSTEMS);
    replace_unless(&a, OSFILTER_WINDOWS, ADMITTED, BOTH_SYSTEMS);
    /* An image for linux/s390x and windows/amd64 must not be taken for a Windows one. */
    replace_unless(&a, OSFILTER_LINUX, SURE, OSFILTER_LINUX);
    replace_unless(&a, OSFILTER_WINDOWS, SURE, BOTH_SYSTEMS);
    return a.table;
}
