#include "lib/protocol/tolerations.h"

#include "lib/json/pod_reader.h"

struct stored_tolerations tolerations_read(struct source *source, struct span list,
                                           architecture_set recorded)
{
    struct stored_tolerations stored = { 0 };
    struct scanner s;
    span_elements(&s, source, list);
    for (size_t place = 0; scan_element(&s); place++) {
        const struct toleration toleration = toleration_read(source, scan_span(&s), true);
        const architecture_set architecture = architecture_if_written_as_ours(&toleration);
        stored.like_ours |= architecture;
        /* We add each once, so a second like it is the pod's own. */
        if (architecture & recorded & ~stored.ours) {
            stored.ours |= architecture;
            stored.places[__builtin_ctz(architecture)] = place;
        } else {
            stored.authors |= architectures_tolerated_by(&toleration);
        }
    }
    return stored;
}

void toleration_write(struct buffer *out, architecture_set architectures)
{
    const struct toleration ours = toleration_of_first(architectures);
    buffer_printf(out, "{\"key\":\"%s\",\"operator\":\"%s\",\"value\":\"%s\",\"effect\":\"%s\"}",
                  ours.key.data, ours.operator_name.data, ours.value.data, ours.effect.data);
}
