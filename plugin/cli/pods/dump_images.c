#include "cli/pods/dump_images.h"

#include "cli/util/terminal.h"

void name_unread_images(const struct image_batch *batch)
{
    const struct batch_image *images = BUFFER_ITEMS(&batch->images, struct batch_image);
    for (size_t i = 0; i < batch->fetched_count; i++)
        if (images[i].answer.outcome != IMAGE_READ)
            inform("cannot read the image %.*s, so it is not judged: %.*s",
                   TEXT_ARGS(buffer_text(&images[i].name)),
                   TEXT_ARGS(buffer_text(&images[i].answer.text)));
}

bool dump_read_images(struct pod_dump *dump, struct image_batch *batch)
{
    dump->images = batch;
    for (size_t i = 0; i < dump_pod_count(dump); i++) {
        const struct dumped_pod *pod = dump_pod_at(dump, i);
        /* Its images change nothing for a pod that has succeeded. */
        if (!pod->parsed.pod || (pod->status.has_succeeded && !dump->wanted))
            continue;
        image_batch_add_missing(batch, pod->parsed.pod);
        if (pod->template)
            image_batch_add_missing(batch, pod->template->pod);
    }
    return image_batch_fetch(batch);
}
