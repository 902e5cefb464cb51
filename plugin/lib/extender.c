#include "lib/extender.h"

#include <stdlib.h>

#include "lib/node_set.h"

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

osfilter_verdict jury_judge(const struct jury *jury, struct text name)
{
    size_t index;
    osfilter_verdict verdict = jury->on_unknown;
    if (jury->verdicts && node_set_find(jury->nodes, name, &index))
        verdict = jury->verdicts[index];
    else
        jury->reply->unknown_nodes += jury->os_matters;
    jury->reply->counts[verdict]++;
    return verdict;
}
