#include "cli/inventory/listed_image.h"

#include "cli/util/tree.h"

struct listed_image listed_image_of(const osfilter_image_use *use)
{
    return (struct listed_image){
        use->is_volume,
        {
            [LISTED_CONTAINER] = text_of(use->container),
            [LISTED_IMAGE] = text_of(use->image),
            [LISTED_BUILT_FOR] = text_of(use->built_for),
            [LISTED_DOUBT] = text_of(use->doubt),
            [LISTED_SKIPPED] = text_of(use->is_missing ? "images-off" : use->skipped),
            [LISTED_WHY_UNJUDGED] = text_of(use->is_missing ? "it was not read" : use->error),
            [LISTED_DOUBT_MESSAGE] = text_of(use->doubt_message),
        },
    };
}

/* Whether what `out` has from `last` on is also between `first` and there. */
static bool is_repeated(const struct buffer *out, size_t first, size_t last)
{
    return !out->failed &&
           memmem(out->data + first, last - first, out->data + last, out->len - last);
}

/* The library leaves nothing in these words that would need an escape. */
void put_built_for(struct buffer *out, struct text built_for)
{
    buffer_puts(out, ",\"built_for\":[");
    for (const size_t first = out->len; built_for.len > 0; text_take_part(&built_for, " ")) {
        struct text build = text_take_part(&built_for, ",");
        const struct text platform = text_take_part(&build, " ");
        buffer_put_separator(out);
        const size_t last = out->len;
        buffer_putc(out, '"');
        buffer_append(out, platform.data, platform.len);
        buffer_append(out, ":", build.len > 0);
        buffer_append(out, build.data, build.len);
        buffer_putc(out, '"');
        if (is_repeated(out, first, last)) /* as linux/arm is, for v6 and v7 */
            out->len = last - strlen(",");
    }
    buffer_putc(out, ']');
}

static void start_image(struct buffer *out, const struct listed_image *image)
{
    buffer_put_separator(out);
    tree_write_member(out, image->is_volume ? "{\"volume\":" : "{\"container\":",
                      image->strings[LISTED_CONTAINER]);
    tree_write_member(out, ",\"image\":", image->strings[LISTED_IMAGE]);
}

void put_listed_image(struct buffer *out, const struct listed_image *image)
{
    const struct text *strings = image->strings;
    start_image(out, image);
    put_built_for(out, strings[LISTED_BUILT_FOR]);
    tree_write_member(out, ",\"doubt\":", strings[LISTED_DOUBT]);
    tree_write_member(out, ",\"skipped\":", strings[LISTED_SKIPPED]);
    tree_write_member(out, ",\"error\":",
                      strings[LISTED_SKIPPED].len > 0 ? text_of("") : strings[LISTED_WHY_UNJUDGED]);
    buffer_putc(out, '}');
}

void put_image_mention(struct buffer *out, const struct listed_image *image)
{
    start_image(out, image);
    buffer_putc(out, '}');
}
