/* The ABI of a cluster's platforms: reading a list, or making one from nodes. */
#include <stdlib.h>

#include "lib/arguments.h"
#include "lib/nodeset/node_set.h"
#include "lib/rule/platform_list.h"

#define NODES_ENTRY "nodes"

/* OS/ARCHITECTURE, and then a build or a variant. */
struct entry {
    struct text os;
    struct text architecture;
    struct text rest;
};

/* Not with a leading zero, which a list's own names would lose. */
static bool is_a_build(struct text text)
{
    char spelling[WINDOWS_VERSION_SIZE];
    const windows_version version = windows_version_of(text);
    return version && text_equal(text, windows_version_name(version, spelling));
}

/* How nodes would spell it. `os` or `architecture` is absent where there is no telling. */
static struct entry entry_meant(struct text written)
{
    struct entry meant = { 0 };
    if (architecture_meant(written).data)
        return (struct entry){ system_text(OSFILTER_LINUX), architecture_meant(written) };
    const struct text os = text_take_part(&written, "/");
    meant.architecture = architecture_meant(text_take_part(&written, ":/"));
    if (text_equal_any_case(os, system_text(OSFILTER_LINUX)))
        meant.os = system_text(OSFILTER_LINUX);
    if (text_equal_any_case(os, system_text(OSFILTER_WINDOWS))) {
        meant.rest = build_meant(written);
        if (written.len == 0 || is_a_build(meant.rest))
            meant.os = system_text(OSFILTER_WINDOWS);
    }
    return meant;
}

static osfilter_status refuse_entry(struct text written, const char *spelling,
                                    osfilter_error *error)
{
    char shown[sizeof "windows/amd64:10.0.20348.4171..."];
    size_t len = 0;
    for (; len < written.len && len + sizeof "..." < sizeof shown; len++)
        shown[len] =
            (char)(written.data[len] > ' ' && written.data[len] <= '~' ? written.data[len] : '?');
    return error_set(error, OSFILTER_ERROR_FIELD, "\"%.*s%s\" is no platform: write %s", (int)len,
                     shown, len < written.len ? "..." : "", spelling);
}

static osfilter_status refuse_length(osfilter_error *error)
{
    return error_set(error, OSFILTER_ERROR_LIMIT,
                     "over %d platforms, or over %d Windows builds that are not Windows Server's",
                     MAX_LISTED_PLATFORMS, MAX_OTHER_BUILDS);
}

static osfilter_status add_entry(struct platform_list *list, struct text written,
                                 osfilter_error *error)
{
    const struct entry meant = entry_meant(written);
    if (text_equal_any_case(written, text_of(NODES_ENTRY)) || text_is(written, "node"))
        return refuse_entry(written, NODES_ENTRY, error);
    if (!meant.os.data || !meant.architecture.data)
        return refuse_entry(written, "one like linux/arm64 or windows/amd64", error);

    char spelling[PLATFORM_NAME_SIZE];
    char *end = stpcpy(stpcpy(stpcpy(spelling, meant.os.data), "/"), meant.architecture.data);
    if (meant.rest.data)
        *(char *)mempcpy(stpcpy(end, ":"), meant.rest.data, meant.rest.len) = '\0';
    if (!text_is(written, spelling))
        return refuse_entry(written, spelling, error);
    return platform_list_add(list, system_named(meant.os), architecture_named(meant.architecture),
                             windows_version_of(meant.rest))
               ? OSFILTER_OK
               : refuse_length(error);
}

static osfilter_status hand_over(const struct platform_list *list, osfilter_platforms **out,
                                 osfilter_error *error)
{
    *out = malloc(sizeof **out);
    if (!*out)
        return error_no_memory(error);
    (*out)->list = *list;
    platforms_name_all(*out);
    return error_clear(error);
}

static osfilter_status add_node_platforms(struct platform_list *list,
                                          const osfilter_platforms *of_nodes, osfilter_error *error)
{
    list->kind = LIST_PARTIAL;
    for (size_t i = 0; of_nodes && i < of_nodes->list.count; i++) {
        const struct listed_platform entry = of_nodes->list.entries[i];
        if (!platform_list_add(list, row_system(entry.row),
                               (architecture_set)(1U << entry.architecture),
                               row_build(&of_nodes->list, entry.row)))
            return refuse_length(error);
    }
    return OSFILTER_OK;
}

/* `named` has the entries that were written out. */
static void mark_only_through_nodes(struct platform_list *list, const struct platform_list *named)
{
    for (osfilter_systems system = OSFILTER_LINUX; system <= OSFILTER_WINDOWS; system++)
        list->only_through_nodes[system] =
            platform_list_architectures(list, platform_list_of(list, system)) ^
            platform_list_architectures(named, platform_list_of(named, system));
}

static osfilter_status read_list(struct text text, const osfilter_platforms *of_nodes,
                                 struct platform_list *list, osfilter_error *error)
{
    struct platform_list named = { 0 };
    for (struct text rest = text; rest.len > 0;) {
        const struct text written = text_take_part(&rest, ", \t\r\n");
        osfilter_status status = OSFILTER_OK;
        if (text_is(written, NODES_ENTRY))
            status = add_node_platforms(list, of_nodes, error);
        else if (written.len > 0 && (status = add_entry(list, written, error)) == OSFILTER_OK)
            add_entry(&named, written, NULL);
        if (status != OSFILTER_OK) {
            if (error)
                error->offset = (uint64_t)(written.data - text.data);
            return status;
        }
    }
    mark_only_through_nodes(list, &named);
    if (list->count == 0 && list->kind == LIST_EXACT)
        return error_set(error, OSFILTER_ERROR_FIELD,
                         "the list is empty: write one like linux/amd64,linux/arm64");
    return OSFILTER_OK;
}

static osfilter_status refuse_no_nodes(osfilter_error *error)
{
    return error_set(error, OSFILTER_ERROR_NO_NODES,
                     "there is no node whose OS and architecture are known");
}

osfilter_status osfilter_platforms_expand(const char *list, size_t len,
                                          const osfilter_platforms *of_nodes,
                                          osfilter_platforms **out, osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = NULL;
    if (!list)
        return refuse_null(error, "list");

    struct platform_list read = { 0 };
    osfilter_status status = read_list((struct text){ list, len }, of_nodes, &read, error);
    if (status != OSFILTER_OK)
        return status;
    return read.count > 0 ? hand_over(&read, out, error) : refuse_no_nodes(error);
}

osfilter_status osfilter_platforms_parse(const char *list, size_t len, osfilter_platforms **out,
                                         osfilter_error *error)
{
    osfilter_status status = osfilter_platforms_expand(list, len, NULL, out, error);
    if (!out || !*out || (*out)->list.kind == LIST_EXACT)
        return status;
    osfilter_platforms_free(*out);
    *out = NULL;
    return refuse_no_nodes(error);
}

osfilter_status osfilter_platforms_assume(osfilter_platforms **out, osfilter_error *error)
{
    const struct platform_list list = platform_list_assumed();
    return out ? hand_over(&list, out, error) : refuse_null(error, "out");
}

static bool is_known(const struct platform *node)
{
    return node->system && node->architecture != UNKNOWN_ARCHITECTURE;
}

osfilter_status osfilter_platforms_from_nodes(const osfilter_nodes *nodes, osfilter_platforms **out,
                                              osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = NULL;
    if (!nodes)
        return refuse_null(error, "nodes");

    struct platform_list list = { .kind = LIST_PARTIAL };
    for (size_t i = 0; i < node_set_count(nodes); i++) {
        const struct platform *node = node_set_platform(nodes, i);
        if (is_known(node) &&
            !platform_list_add(&list, node->system, node->architecture, node->version))
            return refuse_length(error);
    }
    if (list.count == 0)
        return refuse_no_nodes(error);
    platform_list_sort(&list);
    mark_only_through_nodes(&list, &(struct platform_list){ 0 });
    return hand_over(&list, out, error);
}

void osfilter_platforms_free(osfilter_platforms *platforms)
{
    free(platforms);
}

const char *osfilter_platforms_name(const osfilter_platforms *platforms, size_t index, size_t *len)
{
    bool exists = platforms && index < platforms->list.count;
    return hand_out(exists ? text_of(platforms->names[index]) : (struct text){ 0 }, len);
}

osfilter_platform_set osfilter_platforms_of(const osfilter_platforms *platforms,
                                            osfilter_systems systems)
{
    return platforms ? platform_list_of(&platforms->list, systems) : 0;
}

osfilter_status osfilter_platforms_describe(const osfilter_platforms *platforms,
                                            osfilter_platform_set set, char *out, size_t capacity)
{
    if (!platforms || !out)
        return OSFILTER_ERROR_ARGUMENT;
    char room[OSFILTER_PLATFORM_WORDS];
    const struct text words = platform_list_describe(&platforms->list, set, room);
    if (words.len >= capacity)
        return OSFILTER_ERROR_CAPACITY;
    memcpy(out, words.data, words.len + 1);
    return OSFILTER_OK;
}

osfilter_status osfilter_platforms_find(const osfilter_platforms *platforms,
                                        const osfilter_nodes *nodes, size_t node,
                                        osfilter_platform_set *out)
{
    if (out)
        *out = 0;
    if (!platforms || !nodes || !out)
        return OSFILTER_ERROR_ARGUMENT;
    if (node >= node_set_count(nodes))
        return OSFILTER_ERROR_NOT_FOUND;
    if (!is_known(node_set_platform(nodes, node)))
        return OSFILTER_ERROR_FIELD;
    *out = platform_list_find(&platforms->list, node_set_platform(nodes, node));
    return *out ? OSFILTER_OK : OSFILTER_ERROR_NOT_FOUND;
}
