#include "cli/registry/batch.h"

#include <stdio.h>

#include "cli/registry/manifest.h"
#include "cli/registry/side_by_side.h"
#include "cli/util/memory.h"
#include "cli/util/tree.h"

bool image_batch_open(struct image_batch *batch, const struct plugin *lib,
                      const struct registry_options *options)
{
    *batch = (struct image_batch){ lib, registry_open(options), .index_by_name = json_object() };
    return batch->registry && memory_note(lib->images_new(&batch->set, NULL)) == OSFILTER_OK;
}

void image_batch_close(struct image_batch *batch)
{
    struct batch_image *images = BUFFER_ITEMS(&batch->images, struct batch_image);
    for (size_t i = 0; i < BUFFER_COUNT(&batch->images, struct batch_image); i++) {
        buffer_free(&images[i].name);
        buffer_free(&images[i].answer.text);
    }
    buffer_free(&batch->images);
    json_decref(batch->index_by_name);
    registry_close(batch->registry);
    if (batch->set)
        batch->lib->images_free(batch->set);
    *batch = (struct image_batch){ 0 };
}

#define AS_GIVEN "as given: "

/* The index that `key` has, which is `index` if the key is new. */
static size_t index_of(struct image_batch *batch, struct buffer *key, size_t index)
{
    const json_t *known = tree_get(batch->index_by_name, buffer_text(key));
    if (!known)
        tree_set(batch->index_by_name, buffer_text(key), json_integer((json_int_t)index));
    buffer_free(key);
    return known ? (size_t)json_integer_value(known) : index;
}

static void add_name(struct image_batch *batch, struct text name, bool is_of_pod)
{
    if (!batch->set)
        return;
    const size_t count = BUFFER_COUNT(&batch->images, struct batch_image);
    struct buffer key = { 0 };
    buffer_printf(&key, AS_GIVEN "%.*s", TEXT_ARGS(name));
    if (index_of(batch, &key, count) != count ||
        !buffer_reserve(&batch->images, sizeof(struct batch_image)))
        return;

    struct batch_image image = { .first_spelling = count, .is_of_pod = is_of_pod };
    struct reference reference;
    buffer_append(&image.name, name.data, name.len);
    if (!reference_parse(name, &reference)) {
        reference_write(&reference, &key);
        image.first_spelling = index_of(batch, &key, count);
    }
    buffer_append(&batch->images, &image, sizeof image);
}

void image_batch_add(struct image_batch *batch, struct text name)
{
    add_name(batch, name, false);
}

void image_batch_add_of_pod(struct image_batch *batch, struct text name)
{
    add_name(batch, name, true);
}

const struct batch_image *image_batch_find(const struct image_batch *batch, const char *name)
{
    /* Nothing is allocated, so that asking twice gives one answer. No longer name is valid. */
    char key[sizeof AS_GIVEN + 2 * sizeof(struct reference)];
    snprintf(key, sizeof key, AS_GIVEN "%s", name);
    const json_t *known = json_object_get(batch->index_by_name, key);
    const size_t index = (size_t)json_integer_value(known);
    return known && index < batch->fetched_count
               ? &BUFFER_ITEMS(&batch->images, struct batch_image)[index]
               : NULL;
}

bool image_batch_add_missing(struct image_batch *batch, const osfilter_pod *pod)
{
    bool lacks_any = false;
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; batch->set && batch->lib->pod_image(pod, i, &use) == OSFILTER_OK; i++) {
        if (use.is_missing)
            image_batch_add_of_pod(batch, text_of(use.image));
        lacks_any |= use.is_missing;
    }
    return lacks_any;
}

static void read_image(void *context, size_t index)
{
    struct image_batch *batch = context;
    struct batch_image *image = &BUFFER_ITEMS(&batch->images, struct batch_image)[index];
    struct reference reference;
    if (image->first_spelling == index &&
        image_name_parse(buffer_text(&image->name), &reference, &image->answer))
        registry_read(batch->registry, &reference, text_of(""), &image->answer);
}

static bool may_be_variant(const struct image_batch *batch, size_t index, struct reference *out)
{
    const struct batch_image *images = BUFFER_ITEMS(&batch->images, struct batch_image);
    const struct image_answer *answer = &images[images[index].first_spelling].answer;
    return images[index].is_of_pod && answer->outcome == IMAGE_READ && answer->text.len > 0 &&
           answer->text.data[0] == FROM_CONFIG &&
           reference_parse_both(buffer_text(&images[index].name), out);
}

/* The tag only explains a finding, so a failure is passed over. */
static void read_tag(void *context, size_t index)
{
    struct image_batch *batch = context;
    struct reference reference;
    struct image_answer answer = { 0 };
    if (may_be_variant(batch, index, &reference))
        registry_read(batch->registry, &reference, text_of(""), &answer);
    if (answer.outcome == IMAGE_READ && text_is(buffer_text(&answer.text), IS_VARIANT))
        BUFFER_ITEMS(&batch->images, struct batch_image)[index].answer.index_digest = answer.digest;
    buffer_free(&answer.text);
}

/* Tags come last, so that a host which fails on one is not given up before its images are read. */
static bool read_new_names(struct image_batch *batch, size_t count)
{
    if (!read_side_by_side("images", batch->fetched_count, count, read_image, batch))
        return false;
    struct reference reference;
    for (size_t i = batch->fetched_count; i < count; i++)
        if (may_be_variant(batch, i, &reference))
            return read_side_by_side("images", batch->fetched_count, count, read_tag, batch);
    return true;
}

bool image_batch_fetch(struct image_batch *batch)
{
    struct batch_image *images = BUFFER_ITEMS(&batch->images, struct batch_image);
    const size_t count = BUFFER_COUNT(&batch->images, struct batch_image);
    if (memory_has_run_out() || (batch->fetched_count < count && !read_new_names(batch, count)))
        return false;
    for (; batch->fetched_count < count; batch->fetched_count++) {
        struct batch_image *image = &images[batch->fetched_count];
        const struct image_answer *first = &images[image->first_spelling].answer;
        const struct digest index_digest = image->answer.index_digest; /* each spelling's own */
        if (first != &image->answer)
            image_answer_copy(&image->answer, first);
        else if (first->outcome == IMAGE_UNREACHABLE && !batch->lacks_images_flag)
            buffer_puts(&image->answer.text, "; --images=false asks no registry");
        image->answer.index_digest = index_digest;
        /* The library refuses a name that is empty or not UTF-8, which no pod asks for. */
        if (!image_answer_put(&image->answer, buffer_text(&image->name), batch->lib, batch->set) &&
            image->answer.outcome != IMAGE_BAD_NAME)
            memory_note(OSFILTER_ERROR_MEMORY);
        batch->unread_count += image->answer.outcome != IMAGE_READ;
    }
    return !memory_has_run_out();
}

osfilter_image_fields image_batch_fields(const struct image_batch *batch,
                                         const struct batch_image *image)
{
    osfilter_image_fields fields = { sizeof fields };
    batch->lib->images_get(batch->set, image->name.data, image->name.len, &fields);
    return fields;
}

static json_t *describe_image(const struct image_batch *batch, const struct batch_image *image)
{
    const osfilter_image_fields fields = image_batch_fields(batch, image);
    json_t *platforms = json_array();
    for (size_t i = 0; i < fields.platform_count; i++) {
        const osfilter_image_platform *p = &fields.platforms[i];
        tree_append(&platforms, json_pack("{so so so so}", "os", tree_string(text_from(p->os)),
                                          "architecture", tree_string(text_from(p->architecture)),
                                          "variant", tree_string(text_from(p->variant)),
                                          "os_version", tree_string(text_from(p->os_version))));
    }
    const struct image_answer *answer = &image->answer;
    return json_pack("{so so so so}", "image", tree_string(buffer_text(&image->name)), "digest",
                     tree_string(text_of(answer->digest.string)), "platforms", platforms, "error",
                     answer->outcome == IMAGE_READ ? json_null()
                                                   : tree_string(buffer_text(&answer->text)));
}

bool image_batch_fetch_unlisted(struct image_batch *batch)
{
    const size_t fetched = batch->fetched_count, unread = batch->unread_count;
    const bool is_fine = image_batch_fetch(batch);
    batch->fetched_count = fetched;
    batch->unread_count = unread;
    return is_fine;
}

json_t *image_batch_describe(const struct image_batch *batch)
{
    json_t *images = json_array();
    for (size_t i = 0; i < batch->fetched_count; i++)
        tree_append(&images,
                    describe_image(batch, &BUFFER_ITEMS(&batch->images, struct batch_image)[i]));
    return images;
}
