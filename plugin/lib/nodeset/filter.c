/* The hot path: judge each platform once, and spread the verdicts over the nodes. */
#include "lib/arguments.h"
#include "lib/nodeset/node_set.h"
#include "lib/nodeset/spread.h"
#include "lib/rule/rule.h"

osfilter_status osfilter_filter(const osfilter_pod *pod, const osfilter_nodes *nodes,
                                osfilter_verdict *verdicts, size_t capacity)
{
    if (!pod || !nodes || (!verdicts && capacity > 0))
        return OSFILTER_ERROR_ARGUMENT;
    size_t count = node_set_count(nodes);
    if (capacity < count)
        return OSFILTER_ERROR_CAPACITY;

    size_t platform_count = platform_table_count(&nodes->platforms);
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
    return OSFILTER_OK;
}
