#include "cli/pods/assessment.h"

#include <stdlib.h>

#include "cli/util/memory.h"

struct assessor {
    const struct pod_dump *dump;
    const struct parsed_pod *assessed;
    struct evidence seen;
    osfilter_assessment *assessment; /* of those two; it is too large to keep for each pod */
    const struct parsed_pod *judged;
    osfilter_verdict verdicts[]; /* on that one */
};

struct assessor *assessor_new(const struct pod_dump *dump)
{
    struct assessor *assessor = malloc(sizeof *assessor + node_count(dump));
    if (assessor)
        *assessor = (struct assessor){ dump };
    return assessor;
}

void assessor_free(struct assessor *assessor)
{
    if (assessor)
        assessor->dump->lib->assessment_free(assessor->assessment);
    free(assessor);
}

const osfilter_verdict *judge_nodes(struct assessor *assessor, const struct parsed_pod *parsed)
{
    const struct pod_dump *dump = assessor->dump;
    if (assessor->judged != parsed)
        dump->lib->filter(parsed->pod, dump->nodes, assessor->verdicts, node_count(dump));
    assessor->judged = parsed;
    return assessor->verdicts;
}

const osfilter_assessment *assess_dumped(struct assessor *assessor, const struct parsed_pod *parsed,
                                         struct evidence seen)
{
    static const osfilter_remedy no_remedy;
    static const osfilter_assessment empty = { .remedy = &no_remedy };

    if (assessor->assessed != parsed || memcmp(&assessor->seen, &seen, sizeof seen) != 0) {
        const struct plugin *lib = assessor->dump->lib;
        const osfilter_context context = { sizeof context, .seen_running = seen.running,
                                           .seen_failing = seen.failing };
        lib->assessment_free(assessor->assessment);
        memory_note(lib->pod_assess(parsed->pod, &context, &assessor->assessment, NULL));
        assessor->assessed = parsed;
        assessor->seen = seen;
    }
    return assessor->assessment ? assessor->assessment : &empty;
}
