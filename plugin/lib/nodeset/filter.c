/* The hot path: judge each kind of node once, and spread the verdicts over the nodes. */
#include "lib/arguments.h"
#include "lib/nodeset/node_set.h"
#include "lib/nodeset/spread.h"
#include "lib/rule/rule.h"

static void filter_by_os_class(const osfilter_pod *pod, const osfilter_nodes *nodes,
                               osfilter_verdict *verdicts)
{
    const struct platform_table *platforms = &nodes->platforms;
    struct byte_table table;
    table.used = OS_CLASSES;
    for (size_t i = 0; i < OS_CLASSES; i++)
        if (platforms->class_users[i] > 0)
            table.entries[i] =
                judge(pod, &platform_table_at(platforms, platforms->class_examples[i])->platform);
        else
            table.entries[i] = 0;
    spread(&table, BUFFER_ITEMS(&nodes->os_classes, uint8_t), node_set_count(nodes), verdicts,
           best_vector_path());
}

static void filter_by_platform(const osfilter_pod *pod, const osfilter_nodes *nodes,
                               osfilter_verdict *verdicts)
{
    size_t count = node_set_count(nodes), platform_count = platform_table_count(&nodes->platforms);
    struct byte_table table;
    table.used = platform_count <= OVERFLOW_ID ? platform_count : OVERFLOW_ID + 1;
    for (size_t id = 0; id < table.used; id++)
        table.entries[id] = judge(pod, &platform_table_at(&nodes->platforms, id)->platform);

    const uint8_t *ids = BUFFER_ITEMS(&nodes->byte_ids, uint8_t);
    spread(&table, ids, count, verdicts, best_vector_path());

    if (UNLIKELY(platform_count > table.used))
        for (size_t i = 0; i < count; i++)
            if (ids[i] == OVERFLOW_ID)
                verdicts[i] = judge(pod, node_set_platform(nodes, i));
}

osfilter_status osfilter_filter(const osfilter_pod *pod, const osfilter_nodes *nodes,
                                osfilter_verdict *verdicts, size_t capacity)
{
    if (!pod || !nodes || (!verdicts && capacity > 0))
        return OSFILTER_ERROR_ARGUMENT;
    if (capacity < node_set_count(nodes))
        return OSFILTER_ERROR_CAPACITY;

    if (asks_only_about_os(pod) && nodes->platforms.class_users[OS_CLASSES] == 0)
        filter_by_os_class(pod, nodes, verdicts);
    else
        filter_by_platform(pod, nodes, verdicts);
    return OSFILTER_OK;
}
