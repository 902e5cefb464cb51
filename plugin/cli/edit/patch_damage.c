#include "cli/edit/patch_damage.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/input/objects.h"

static const char rounds_integer[] = "with a patch, kustomize would round its integer above 2^53";
static const char rewrites_annotation[] =
    "with a patch, kustomize may rewrite a value in its metadata.annotations; put quotes around "
    "each that is a date, a number, a boolean or empty";

struct inspection {
    const struct buffer *places;
    struct yaml_cursor cursor;
    struct selector_edit *edit; /* the next */
    const struct selector_edit *end;
};

static bool has_large_integer(struct span object)
{
    bool is_in_string = false;
    for (const char *at = object.data; at < object.data + object.len; at++) {
        if (*at == '\\')
            at++;
        else if (*at == '"')
            is_in_string = !is_in_string;
        else if (!is_in_string && ascii_is_digit(*at) && at[-1] != '.' && !ascii_is_digit(at[-1]) &&
                 strtoull(at, NULL, 10) > 1ULL << 53)
            return true;
    }
    return false;
}

/* YAML's timestamps come back as 2006-01-02T15:04:05Z. */
static bool is_date_in_other_form(struct text text)
{
    char copy[64];
    int date_len = 0;
    snprintf(copy, sizeof copy, "%.*s", TEXT_ARGS(text));
    sscanf(copy, "%*4[0-9]-%*2[0-9]-%*2[0-9]%n", &date_len);
    const char *time = copy + date_len;
    if (date_len == 0 || copy[4] != '-' || time[strspn(time, "0123456789:.,+-TtZ ")])
        return false;
    return !time[0] ||
           (strchr("Tt ", time[0]) && !(text.len == strlen("2006-01-02T15:04:05Z") &&
                                        copy[10] == 'T' && copy[16] == ':' && copy[19] == 'Z'));
}

/* 1000000 comes back as 1e+06, 1.10 as 1.1, and 010 as 8. */
static bool comes_back_as_typed(struct text json, struct text typed)
{
    return text_equal(json, typed) && json.len < strlen("1000000") &&
           !memchr(json.data, '.', json.len);
}

/* A value that came through an alias or a merge key is taken for unquoted. */
static bool may_be_rewritten(struct inspection *in, const struct object *object, struct span value)
{
    const struct document *document = object->document;
    const struct text json = { value.data, value.len };
    if (!document->is_yaml)
        return value.data[0] != '"' && !comes_back_as_typed(json, json);

    const struct yaml_place *place =
        place_of(in->places, (size_t)(value.data - document->json.data));
    if (value.data[0] == '"')
        return !(place && place->form == FORM_QUOTED) &&
               is_date_in_other_form(span_string(object->source, value));
    if (!place)
        return true;
    yaml_cursor_advance(&in->cursor, place->start, NULL);
    const size_t start = in->cursor.at;
    yaml_cursor_advance(&in->cursor, place->end, NULL);
    return !comes_back_as_typed(
        json, (struct text){ in->cursor.yaml.data + start, in->cursor.at - start });
}

static const char *damage_to(struct inspection *in, const struct object *object)
{
    struct scanner s;
    struct text key;
    span_members(&s, object->source, span_member(object->source, object->metadata, "annotations"));
    while (scan_member(&s, &key)) {
        const char *start = scan_position(&s);
        scan_skip(&s);
        const struct span value = scan_span_since(&s, start);
        if (value.data && may_be_rewritten(in, object, value))
            return rewrites_annotation;
    }
    return has_large_integer(object->whole) ? rounds_integer : NULL;
}

static bool inspect_object(const struct object *object, void *context)
{
    struct inspection *in = context;
    const size_t end =
        (size_t)(object->whole.data - object->document->json.data) + object->whole.len;
    for (; in->edit < in->end && in->edit->spec_offset < end; in->edit++)
        if (!in->edit->obstacle)
            in->edit->obstacle = damage_to(in, object);
    return in->edit < in->end;
}

void refuse_damaging_patches(struct document *document, const struct buffer *places,
                             struct yaml_cursor cursor, struct selector_edit *edits,
                             const struct selector_edit *end)
{
    visit_objects(document, inspect_object, &(struct inspection){ places, cursor, edits, end });
}
