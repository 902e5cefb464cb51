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

/* ---- Finding ours ---------------------------------------------------------------------------- */

json_t *spec_with_affinity(struct source *source, struct span affinity)
{
    json_t *spec = json_object();
    if (!spec ||
        (affinity.data && json_object_set_new(spec, "affinity", tree_read(source, affinity)) != 0))
        source_fail_memory(source);
    return spec;
}

static json_t *terms_of(const json_t *spec)
{
    const json_t *affinity = json_object_get(json_object_get(spec, "affinity"), "nodeAffinity");
    return json_object_get(json_object_get(affinity, REQUIRED_AFFINITY), "nodeSelectorTerms");
}

static json_t *expressions_of(const json_t *term)
{
    return json_object_get(term, "matchExpressions");
}

static size_t term_size(const json_t *term)
{
    return json_array_size(expressions_of(term)) +
           json_array_size(json_object_get(term, "matchFields"));
}

static size_t requirement_count(struct exclusions exclusions)
{
    size_t count = 0;
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++)
        count += exclusions.values[kind] != 0;
    return count;
}

static bool string_is(const json_t *string, const char *expected)
{
    return text_is((struct text){ json_string_value(string), json_string_length(string) },
                   expected);
}

/* The values of that kind which the requirement excludes, if it is written as ours are; or 0. */
static unsigned values_excluded_by(const json_t *requirement, size_t kind)
{
    const struct excludable *excludable = &excludables[kind];
    if (json_object_size(requirement) != 3 ||
        !string_is(json_object_get(requirement, "key"), excludable->label) ||
        !string_is(json_object_get(requirement, "operator"), "NotIn"))
        return 0;

    const json_t *listed = json_object_get(requirement, "values");
    unsigned values = 0;
    size_t count = 0;
    for (unsigned i = 0; i < excludable->value_count; i++) {
        if (string_is(json_array_get(listed, count), excludable->values[i])) {
            values |= 1U << i;
            count++;
        }
    }
    return count == json_array_size(listed) ? values : 0;
}

/* Of several alike, the last is ours. SIZE_MAX if there is none. */
static size_t find_ours(const json_t *term, struct exclusions exclusions, size_t kind)
{
    const json_t *expressions = expressions_of(term);
    for (size_t i = json_array_size(expressions); i-- > 0;)
        if (values_excluded_by(json_array_get(expressions, i), kind) == exclusions.values[kind])
            return i;
    return SIZE_MAX;
}

static bool terms_have(const json_t *terms, struct exclusions exclusions)
{
    bool has_any = false;
    for (size_t i = 0; i < json_array_size(terms); i++) {
        const json_t *term = json_array_get(terms, i);
        if (term_size(term) == 0)
            continue;
        for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++)
            if (exclusions.values[kind] && find_ours(term, exclusions, kind) == SIZE_MAX)
                return false;
        /* We make a term only where there is none. */
        if (term_size(term) == requirement_count(exclusions) && json_array_size(terms) > 1)
            return false;
        has_any = true;
    }
    return has_any;
}

bool affinity_has_own_terms(const json_t *spec, struct exclusions ours)
{
    const json_t *terms = terms_of(spec);
    return json_array_size(terms) > 1 ||
           term_size(json_array_get(terms, 0)) > requirement_count(ours);
}

/* ---- Editing --------------------------------------------------------------------------------- */

bool affinity_remove_exclusions(json_t *spec, struct exclusions exclusions)
{
    const json_t *terms = terms_of(spec);
    if (exclusions_are_empty(exclusions) || !terms_have(terms, exclusions))
        return false;

    if (!affinity_has_own_terms(spec, exclusions)) {
        json_t *affinity = json_object_get(spec, "affinity");
        json_object_del(json_object_get(affinity, "nodeAffinity"), REQUIRED_AFFINITY);
        remove_if_empty(affinity, "nodeAffinity");
        remove_if_empty(spec, "affinity");
        return true;
    }
    for (size_t i = 0; i < json_array_size(terms); i++) {
        json_t *term = json_array_get(terms, i);
        if (term_size(term) == 0)
            continue;
        for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++)
            if (exclusions.values[kind])
                json_array_remove(expressions_of(term), find_ours(term, exclusions, kind));
        remove_if_empty(term, "matchExpressions");
    }
    return true;
}

/* The member, which is made with `make` if it is absent or null. NULL if memory ran out. */
static json_t *ensure(json_t *object, const char *key, json_t *(*make)(void))
{
    const json_t *value = json_object_get(object, key);
    if ((!value || json_is_null(value)) && json_object_set_new(object, key, make()) != 0)
        return NULL;
    return json_object_get(object, key);
}

static json_t *ensure_expressions(json_t *term)
{
    return ensure(term, "matchExpressions", json_array);
}

/* Gives a spec that has no term an empty one. NULL if memory ran out. */
static json_t *make_term(json_t *spec)
{
    json_t *affinity = ensure(ensure(spec, "affinity", json_object), "nodeAffinity", json_object);
    json_t *terms =
        ensure(ensure(affinity, REQUIRED_AFFINITY, json_object), "nodeSelectorTerms", json_array);
    return json_array_append_new(terms, json_object()) == 0 ? json_array_get(terms, 0) : NULL;
}

/* NULL if memory ran out. */
static json_t *requirement_for(struct exclusions exclusions, size_t kind)
{
    /* Quoting less than doubles the annotation's words, so the buffer never has to grow. */
    char room[2 * EXCLUSIONS_TEXT_SIZE];
    struct buffer json = { room, 0, sizeof room };
    put_requirement(&json, exclusions, kind);
    struct source source;
    source_open(&source, json.data, json.len);
    json_t *requirement = tree_read(&source, span_of_source(&source));
    source_close(&source, NULL);
    return requirement;
}

static bool add_to_term(json_t *term, struct exclusions exclusions)
{
    json_t *expressions = ensure_expressions(term);
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++)
        if (exclusions.values[kind] &&
            json_array_append_new(expressions, requirement_for(exclusions, kind)) != 0)
            return false;
    return true;
}

bool affinity_add_exclusions(json_t *spec, struct exclusions exclusions)
{
    const json_t *terms = terms_of(spec);
    if (exclusions_are_empty(exclusions))
        return true;
    if (json_array_size(terms) == 0)
        return add_to_term(make_term(spec), exclusions);

    /* Terms are ORed, so each needs them. An empty one matches nothing, and must stay so. */
    for (size_t i = 0; i < json_array_size(terms); i++)
        if (term_size(json_array_get(terms, i)) > 0 &&
            !add_to_term(json_array_get(terms, i), exclusions))
            return false;
    return true;
}

/* A gated pod's exclusions may have grown since, and then it has the earlier requirement too. */
static bool is_among(const json_t *requirement, struct exclusions exclusions)
{
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++) {
        const unsigned values = values_excluded_by(requirement, kind);
        if (values && (values & ~exclusions.values[kind]) == 0)
            return true;
    }
    return false;
}

static bool restore_in_term(json_t *term, const json_t *old_term, struct exclusions ours)
{
    const json_t *old = expressions_of(old_term);
    for (size_t i = 0; i < json_array_size(old); i++) {
        json_t *requirement = json_array_get(old, i);
        if (json_equal(requirement, json_array_get(expressions_of(term), i)))
            continue;
        if (!is_among(requirement, ours))
            break; /* The API server would refuse this update without us too. */
        if (json_array_insert(ensure_expressions(term), i, requirement) != 0)
            return false;
    }
    return true;
}

bool affinity_restore_exclusions(json_t *spec, const json_t *old_spec, struct exclusions ours)
{
    if (exclusions_are_empty(ours))
        return true;
    if (json_array_size(terms_of(spec)) == 0 && !affinity_has_own_terms(old_spec, ours) &&
        !make_term(spec))
        return false;

    const json_t *terms = terms_of(spec), *old_terms = terms_of(old_spec);
    for (size_t i = 0; i < json_array_size(terms); i++)
        if (json_is_object(json_array_get(terms, i)) &&
            !restore_in_term(json_array_get(terms, i), json_array_get(old_terms, i), ours))
            return false;
    return true;
}
