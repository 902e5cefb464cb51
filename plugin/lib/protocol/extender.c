#include "lib/protocol/extender.h"

#include <stdlib.h>

#include "lib/nodeset/node_set.h"

void jury_convene(struct jury *jury, struct exchange *exchange, struct span pod,
                  const osfilter_nodes *nodes)
{
    struct source *source = &exchange->source;
    *jury = (struct jury){ .nodes = nodes, .reply = exchange->reply };
    if (!pod.data) {
        source_fail(source, source->json.data, OSFILTER_ERROR_FIELD, "there is no Pod");
        return;
    }

    struct pod_fields fields;
    pod_fields_read_span(&fields, source, pod);
    pod_digest(&jury->pod, source, &fields, &exchange->options);
    exchange_set_subject(exchange, &fields.metadata, (struct span){ 0 });
    if (!source_ok(source))
        return;

    jury->on_unknown = judge_system(&jury->pod, 0);
    jury->os_matters = judge_system(&jury->pod, OSFILTER_LINUX) != OSFILTER_FITS ||
                       judge_system(&jury->pod, OSFILTER_WINDOWS) != OSFILTER_FITS;

    size_t count = osfilter_nodes_count(nodes);
    if (count == 0)
        return;
    jury->verdicts = malloc(count);
    if (jury->verdicts)
        osfilter_filter(&jury->pod, nodes, jury->verdicts, count);
    else
        source_fail_memory(source);
}

void jury_release(struct jury *jury)
{
    pod_release(&jury->pod);
    free(jury->verdicts);
}

void jury_judge(const struct jury *jury, const struct text *names, size_t count,
                osfilter_verdict *verdicts)
{
    if (!jury) {
        memset(verdicts, OSFILTER_FITS, count);
        return;
    }
    size_t indexes[NAME_BATCH];
    const osfilter_verdict *known = jury->verdicts;
    if (known)
        node_set_find_batch(jury->nodes, names, count, indexes);
    for (size_t i = 0; i < count; i++) {
        bool is_known = known && indexes[i] != NO_NODE;
        verdicts[i] = is_known ? known[indexes[i]] : jury->on_unknown;
        jury->reply->unknown_nodes += !is_known && jury->os_matters;
        jury->reply->counts[verdicts[i]]++;
    }
}
