#include "cli/inventory/kept_assessments.h"

#include "common/hash.h"

struct kept {
    osfilter_assessment *assessment;
    size_t key_at, key_len; /* in `keys` */
};

static void put_number(struct buffer *key, uint64_t number)
{
    buffer_append(key, &number, sizeof number);
}

static void put_text(struct buffer *key, struct text text)
{
    put_number(key, text.len);
    buffer_append(key, text.data, text.len);
}

static void put_string(struct buffer *key, const char *string)
{
    put_text(key, text_of(string ? string : ""));
}

static void put_indexes(struct buffer *key, const size_t *indexes, size_t count)
{
    put_text(key, (struct text){ (const char *)indexes, count * sizeof *indexes });
}

static void put_remedy(struct buffer *key, const osfilter_remedy *remedy)
{
    const uint64_t numbers[] = { remedy->platforms, remedy->choices, remedy->lifts_pin,
                                 remedy->selector_count, remedy->requirement_count };
    buffer_append(key, numbers, sizeof numbers);
    put_string(key, remedy->caution);
    for (size_t i = 0; i < remedy->selector_count; i++) {
        put_text(key, text_from(remedy->selector[i].key));
        put_text(key, text_from(remedy->selector[i].value));
    }
    for (size_t i = 0; i < remedy->requirement_count; i++) {
        const osfilter_requirement *requirement = &remedy->requirements[i];
        put_text(key, text_from(requirement->key));
        put_text(key, text_from(requirement->operator_name));
        put_number(key, requirement->value_count);
        for (size_t j = 0; j < requirement->value_count; j++)
            put_text(key, text_from(requirement->values[j]));
    }
}

static void put_finding(struct buffer *key, const osfilter_finding *finding)
{
    const uint64_t numbers[] = { (uintptr_t)finding->rule, finding->is_error, finding->is_silenced,
                                 finding->platforms, !finding->remedy };
    buffer_append(key, numbers, sizeof numbers);
    put_indexes(key, finding->images, finding->image_count);
}

static void put_move(struct buffer *key, const osfilter_move *move)
{
    put_string(key, move->state);
    put_string(key, move->pinned_by);
    put_string(key, move->other_label);
    put_indexes(key, move->unfit_images, move->unfit_image_count);
    put_indexes(key, move->unknown_images, move->unknown_image_count);
    put_number(key, move->lacks_toleration);
}

/* All of it but the words that explain, which the inventory does not read. */
static void put_key(struct buffer *key, const struct plugin *lib, const osfilter_assessment *a)
{
    const uint64_t numbers[] = { a->schedulable, a->admitted,       a->fitting,      a->doubtful,
                                 a->guessed,     a->has_skip_label, a->finding_count };
    buffer_append(key, numbers, sizeof numbers);
    put_string(key, a->left_alone);
    for (size_t i = 0; i < a->finding_count; i++)
        put_finding(key, a->findings[i]);
    put_remedy(key, a->remedy);
    put_remedy(key, a->fix);
    put_remedy(key, a->preventive_fix);
    if (a->to_destination)
        put_move(key, a->to_destination);
    const char *name;
    for (size_t i = 0; (name = lib->platforms_name(a->platforms, i, NULL)); i++)
        put_string(key, name);
}

static const osfilter_assessment *find_alike(const struct kept_assessments *kept, struct text key,
                                             uint64_t hash)
{
    for (const struct slot *slot = index_first(&kept->by_key, hash); slot;
         slot = index_next(&kept->by_key, slot)) {
        const struct kept *one = &BUFFER_ITEMS(&kept->all, struct kept)[slot->position];
        if (text_equal(key, (struct text){ kept->keys.data + one->key_at, one->key_len }))
            return one->assessment;
    }
    return NULL;
}

const osfilter_assessment *assessments_keep(struct kept_assessments *kept, const struct plugin *lib,
                                            osfilter_assessment *assessment)
{
    const size_t count = BUFFER_COUNT(&kept->all, struct kept), start = kept->keys.len;
    put_key(&kept->keys, lib, assessment);
    const struct text key = { buffer_text(&kept->keys).data + start, kept->keys.len - start };
    const uint64_t hash = hash_text((uintptr_t)kept, key);
    const osfilter_assessment *alike = find_alike(kept, key, hash);
    if (!alike && !kept->keys.failed && index_reserve(&kept->by_key, count + 1) &&
        buffer_append(&kept->all, &(struct kept){ assessment, start, key.len },
                      sizeof(struct kept))) {
        index_insert(&kept->by_key, hash, count);
        return assessment;
    }
    kept->keys.len = start;
    lib->assessment_free(assessment);
    return alike;
}

void assessments_free(struct kept_assessments *kept, const struct plugin *lib)
{
    for (size_t i = 0; i < BUFFER_COUNT(&kept->all, struct kept); i++)
        lib->assessment_free(BUFFER_ITEMS(&kept->all, struct kept)[i].assessment);
    buffer_free(&kept->all);
    buffer_free(&kept->keys);
    index_free(&kept->by_key);
}
