#include "lib/json/node_lists.h"

static osfilter_text string_of(struct source *source, struct span value)
{
    return text_to_abi(span_string(source, value));
}

static void read_labels(struct source *source, struct span labels, struct buffer *out)
{
    struct scanner s;
    struct text key;
    struct span value;
    for (span_members(&s, source, labels); span_next_member(&s, &key, &value);) {
        const osfilter_label label = { text_to_abi(key), string_of(source, value) };
        buffer_append(out, &label, sizeof label);
    }
}

static void read_taints(struct source *source, struct span taints, struct buffer *out)
{
    struct scanner s;
    struct span element, key, value, effect;
    for (span_elements(&s, source, taints); span_next_element(&s, &element);) {
        span_pick(
            source, element,
            (struct pick[]){ { "key", &key }, { "value", &value }, { "effect", &effect }, { 0 } });
        osfilter_taint taint = { string_of(source, key) };
        taint.value = string_of(source, value);
        taint.effect = string_of(source, effect);
        buffer_append(out, &taint, sizeof taint);
    }
}

void node_lists_read(struct node_lists *lists, struct source *source, struct span node)
{
    struct span metadata, spec, taints, unschedulable;
    span_pick(source, node, (struct pick[]){ { "metadata", &metadata }, { "spec", &spec }, { 0 } });
    span_pick(source, spec,
              (struct pick[]){ { "taints", &taints }, { "unschedulable", &unschedulable }, { 0 } });
    lists->labels.len = lists->taints.len = 0;
    read_labels(source, span_member(source, metadata, "labels"), &lists->labels);
    read_taints(source, taints, &lists->taints);
    if (lists->labels.failed || lists->taints.failed)
        source_fail_memory(source);
    lists->fields = (osfilter_node_fields){
        .is_unschedulable = span_is_true(source, unschedulable),
        .labels = BUFFER_ITEMS(&lists->labels, osfilter_label),
        .label_count = BUFFER_COUNT(&lists->labels, osfilter_label),
        .taints = BUFFER_ITEMS(&lists->taints, osfilter_taint),
        .taint_count = BUFFER_COUNT(&lists->taints, osfilter_taint),
    };
}

void node_lists_release(struct node_lists *lists)
{
    buffer_free(&lists->labels);
    buffer_free(&lists->taints);
}
