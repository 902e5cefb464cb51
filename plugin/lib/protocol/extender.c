#include "lib/protocol/extender.h"

#include <stdlib.h>

#include "lib/json/pod_reader.h"
#include "lib/nodeset/node_set.h"

void judged_pod_read(struct judged_pod *judged, struct exchange *exchange, struct span pod,
                     const osfilter_nodes *nodes)
{
    struct source *source = &exchange->source;
    *judged = (struct judged_pod){ .nodes = nodes, .reply = exchange->reply };
    if (!pod.data) {
        source_fail(source, source->json.data, OSFILTER_ERROR_FIELD, "there is no Pod");
        return;
    }

    struct pod_spans spans;
    struct pod_builder builder;
    pod_spans_read_at(&spans, source, pod);
    pod_builder_start(&builder, &judged->pod, &exchange->options);
    pod_read(&builder, source, &spans);
    exchange_set_subject(exchange, &spans.metadata, (struct span){ 0 });
    exchange_list_missing_images(exchange, &judged->pod, &spans, false);
    if (!source_ok(source))
        return;

    judged->on_unknown = judge_system(&judged->pod, 0);
    judged->os_matters = pod_images_matter(&judged->pod.images) ||
                         judge_system(&judged->pod, OSFILTER_LINUX) != OSFILTER_FITS ||
                         judge_system(&judged->pod, OSFILTER_WINDOWS) != OSFILTER_FITS;

    size_t count = osfilter_nodes_count(nodes);
    if (count == 0)
        return;
    judged->verdicts = malloc(count);
    if (judged->verdicts)
        osfilter_filter(&judged->pod, nodes, judged->verdicts, count);
    else
        source_fail_memory(source);
}

void judged_pod_release(struct judged_pod *judged)
{
    pod_release(&judged->pod);
    free(judged->verdicts);
}

void judge_names(const struct judged_pod *judged, const struct text *names, size_t count,
                 osfilter_verdict *verdicts)
{
    if (!judged) {
        memset(verdicts, OSFILTER_FITS, count);
        return;
    }
    size_t indexes[NAME_BATCH];
    const osfilter_verdict *known = judged->verdicts;
    if (known)
        node_set_find_batch(judged->nodes, names, count, indexes);
    for (size_t i = 0; i < count; i++) {
        bool is_known = known && indexes[i] != NO_NODE;
        verdicts[i] = is_known ? known[indexes[i]] : judged->on_unknown;
        judged->reply->unknown_nodes += !is_known && judged->os_matters;
        judged->reply->counts[verdicts[i]]++;
    }
}
