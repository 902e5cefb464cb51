#include "cli/registry/answer.h"

#include "cli/registry/manifest.h"
#include "common/bounds.h"

bool image_answer_fail(struct image_answer *answer, enum image_outcome outcome, const char *format,
                       ...)
{
    buffer_free(&answer->text);
    *answer = (struct image_answer){ .outcome = outcome };
    va_list args;
    va_start(args, format);
    buffer_vprintf(&answer->text, format, args);
    va_end(args);
    return false;
}

void image_answer_copy(struct image_answer *to, const struct image_answer *from)
{
    buffer_free(&to->text);
    *to = (struct image_answer){ from->outcome, .digest = from->digest };
    if (!buffer_append(&to->text, from->text.data, from->text.len))
        image_answer_fail(to, IMAGE_OVER_LIMIT, "out of memory");
}

bool image_answer_put(struct image_answer *answer, struct text name, const struct plugin *lib,
                      osfilter_images *set)
{
    osfilter_image_platform room[MAX_IMAGE_PLATFORMS];
    osfilter_image_fields fields = { sizeof fields, .name = { name.data, name.len } };
    if (answer->outcome == IMAGE_READ &&
        !image_unpack(buffer_text(&answer->text), room, COUNT_OF(room), &fields))
        image_answer_fail(answer, IMAGE_BAD_RESPONSE, "it has over %d platforms",
                          MAX_IMAGE_PLATFORMS);
    if (answer->outcome != IMAGE_READ)
        fields.error = (osfilter_text){ answer->text.data, answer->text.len };
    else if (answer->caveat)
        fields.caveat = (osfilter_text){ answer->caveat, strlen(answer->caveat) };
    fields.index_digest = text_to_abi(text_of(answer->index_digest.string));
    return lib->images_put_fields(set, &fields, NULL) == OSFILTER_OK;
}

bool image_name_parse(struct text name, struct reference *out, struct image_answer *answer)
{
    const char *fault = reference_parse(name, out);
    return !fault || image_answer_fail(answer, IMAGE_BAD_NAME, "the name is invalid: %s", fault);
}
