#include "lib/protocol/affinity.h"

#include "lib/json/pod_spans.h"

static void put_requirement(struct buffer *out, struct exclusions exclusions, size_t kind)
{
    buffer_put_separator(out);
    buffer_puts(out, "{\"key\":\"");
    buffer_puts(out, excludables[kind].label);
    buffer_puts(out, "\",\"operator\":\"NotIn\",\"values\":[");
    for (unsigned left = exclusions.values[kind]; left; left &= left - 1) {
        buffer_put_separator(out);
        buffer_put_quoted(out, text_of(excludables[kind].values[__builtin_ctz(left)]));
    }
    buffer_puts(out, "]}");
}

void affinity_write(struct buffer *out, struct exclusions exclusions)
{
    buffer_puts(out, "{\"nodeAffinity\":{\"" REQUIRED_AFFINITY "\":{\"nodeSelectorTerms\":[{"
                     "\"matchExpressions\":[");
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++)
        if (exclusions.values[kind])
            put_requirement(out, exclusions, kind);
    buffer_puts(out, "]}]}}}");
}

static json_t *requirement_for(struct exclusions exclusions, size_t kind)
{
    /* Quoting less than doubles the annotation's words, so the buffer never has to grow. */
    char room[2 * EXCLUSIONS_TEXT_SIZE];
    struct buffer json = { room, 0, sizeof room };
    put_requirement(&json, exclusions, kind);
    return json_loadb(json.data, json.len, 0, NULL);
}

void remove_if_empty(json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (json_object_size(value) == 0 && json_array_size(value) == 0)
        json_object_del(object, key);
}

static bool is_empty_term(const json_t *term)
{
    return json_array_size(json_object_get(term, "matchExpressions")) == 0 &&
           json_array_size(json_object_get(term, "matchFields")) == 0;
}

/* Of several alike, the last is ours. Returns the list's size if there is none. */
static size_t find_last(const json_t *expressions, const json_t *requirement)
{
    for (size_t i = json_array_size(expressions); i-- > 0;)
        if (json_equal(json_array_get(expressions, i), requirement))
            return i;
    return json_array_size(expressions);
}

/* False if the term lacks any of them. */
static bool remove_from_term(json_t *term, struct exclusions exclusions)
{
    json_t *expressions = json_object_get(term, "matchExpressions");
    bool had_all = true;
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++) {
        json_t *requirement = exclusions.values[kind] ? requirement_for(exclusions, kind) : NULL;
        had_all &= !exclusions.values[kind] ||
                   json_array_remove(expressions, find_last(expressions, requirement)) == 0;
        json_decref(requirement);
    }
    remove_if_empty(term, "matchExpressions");
    return had_all;
}

bool affinity_remove_exclusions(json_t *spec, struct exclusions exclusions)
{
    json_t *affinity = json_object_get(spec, "affinity");
    json_t *node_affinity = json_object_get(affinity, "nodeAffinity");
    json_t *required = json_object_get(node_affinity, REQUIRED_AFFINITY);
    if (exclusions_are_empty(exclusions))
        return false;

    json_t *terms = json_deep_copy(json_object_get(required, "nodeSelectorTerms"));
    size_t changed = 0, emptied = 0;
    bool are_ours = true;
    for (size_t i = 0; are_ours && i < json_array_size(terms); i++) {
        json_t *term = json_array_get(terms, i);
        if (is_empty_term(term))
            continue;
        are_ours = remove_from_term(term, exclusions);
        changed++;
        emptied += is_empty_term(term);
    }

    /* We make a term only where there is none. */
    are_ours &= changed > 0 && (emptied == 0 || json_array_size(terms) == 1);
    if (are_ours && emptied == 0) {
        json_object_set(required, "nodeSelectorTerms", terms);
    } else if (are_ours) {
        json_object_del(node_affinity, REQUIRED_AFFINITY);
        remove_if_empty(affinity, "nodeAffinity");
        remove_if_empty(spec, "affinity");
    }
    json_decref(terms);
    return are_ours;
}

/* The member, which is made with `make` if it is absent or null. */
static json_t *ensure(json_t *object, const char *key, json_t *(*make)(void))
{
    const json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value))
        json_object_set_new(object, key, make());
    return json_object_get(object, key);
}

static bool add_to_term(json_t *term, struct exclusions exclusions)
{
    json_t *expressions = ensure(term, "matchExpressions", json_array);
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++)
        if (exclusions.values[kind] &&
            json_array_append_new(expressions, requirement_for(exclusions, kind)) != 0)
            return false;
    return true;
}

bool affinity_add_exclusions(json_t *spec, struct exclusions exclusions)
{
    if (exclusions_are_empty(exclusions))
        return true;
    json_t *affinity = ensure(ensure(spec, "affinity", json_object), "nodeAffinity", json_object);
    json_t *terms =
        ensure(ensure(affinity, REQUIRED_AFFINITY, json_object), "nodeSelectorTerms", json_array);
    if (json_array_size(terms) == 0)
        return json_array_append_new(terms, json_object()) == 0 &&
               add_to_term(json_array_get(terms, 0), exclusions);

    /* Terms are ORed, so each needs them. An empty one matches nothing, and must stay so. */
    for (size_t i = 0; i < json_array_size(terms); i++)
        if (!is_empty_term(json_array_get(terms, i)) &&
            !add_to_term(json_array_get(terms, i), exclusions))
            return false;
    return true;
}
