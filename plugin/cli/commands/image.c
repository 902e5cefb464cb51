/* osfilter image: what images are built for. */
#include "cli/commands/command.h"
#include "cli/util/table.h"
#include "cli/util/terminal.h"

static void put_rows(const struct image_batch *batch, const struct batch_image *image, bool is_wide,
                     struct table *table)
{
    const osfilter_image_fields fields = image_batch_fields(batch, image);
    const osfilter_image_platform none = { 0 };
    for (size_t i = 0; i == 0 || i < fields.platform_count; i++) {
        const osfilter_image_platform *p = fields.platform_count > 0 ? &fields.platforms[i] : &none;
        table_cell(table, buffer_text(&image->name));
        table_cell(table, text_from(p->os));
        table_cell(table, text_from(p->architecture));
        table_cell(table, text_from(p->variant));
        table_cell(table, text_from(p->os_version));
        if (is_wide)
            table_cell(table, text_of(image->answer.digest.string));
        table_end_row(table);
    }
}

static bool print_table(const struct image_batch *batch, bool is_wide)
{
    const struct batch_image *images = BUFFER_ITEMS(&batch->images, struct batch_image);
    struct table table = { 0 };
    struct buffer out = { 0 };
    if (batch->unread_count < batch->fetched_count)
        table_row(&table, (const char *[]){ "IMAGE", "OS", "ARCH", "VARIANT", "OS-VERSION",
                                            is_wide ? "DIGEST" : NULL, NULL });
    for (size_t i = 0; i < batch->fetched_count; i++)
        if (images[i].answer.outcome == IMAGE_READ)
            put_rows(batch, &images[i], is_wide, &table);
    table_finish(&table, &out);
    bool is_printed = print_buffer(&out);

    for (size_t i = 0; i < batch->fetched_count; i++)
        if (images[i].answer.outcome != IMAGE_READ)
            complain("%.*s: %.*s", TEXT_ARGS(buffer_text(&images[i].name)),
                     TEXT_ARGS(buffer_text(&images[i].answer.text)));
    return is_printed;
}

enum exit_status image_command(struct host *host, int argc, char **argv)
{
    const char *output = "text";
    const struct usage usage = {
        .command = "osfilter image",
        .operands = "IMAGE...",
        .description = "Asks each image's registry which platforms it is built for, with your "
                       "Docker or podman\n"
                       "credentials. Nothing is pulled. Exits with 1 if an image cannot be read.\n",
        .examples = "  osfilter image python:3 mcr.microsoft.com/windows/nanoserver:ltsc2022\n",
        .flags = { (struct flag[]){
            { "output", "text|wide|json", "the format; wide adds the digest", 'o',
              .string = &output },
            { 0 },
        } },
    };
    if (!command_start(host, usage, WITH_REGISTRY, argc, argv))
        return host->status;
    if (host->operands.count == 0) {
        flags_complain(&usage, "expected the name of an image");
        return EXIT_BAD_INPUT;
    }

    struct image_batch *batch = &host->images;
    batch->lacks_images_flag = true;
    for (size_t i = 0; i < host->operands.count; i++)
        image_batch_add(batch, text_of(host->operands.items[i]));
    if (!image_batch_fetch(batch) ||
        !(strcmp(output, "json") == 0
              ? print_json(json_pack("{so}", "images", image_batch_describe(batch)))
              : print_table(batch, strcmp(output, "wide") == 0)))
        return EXIT_BAD_INPUT;
    return batch->unread_count > 0 ? EXIT_NO : EXIT_FINE;
}
