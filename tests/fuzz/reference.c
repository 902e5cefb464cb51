/* Images' names: a valid one is safe in a URL, and its full form reads back as the same image. */
#include "cli/registry/reference.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct reference first, second;
    if (reference_parse((struct text){ (const char *)data, size }, &first))
        return 0;
    require(!strpbrk(first.host, "/@?#%\\ ") && !strpbrk(first.path, ":@?#%\\ "));
    require(!strstr(first.path, "..") && !first.tag[0] != !first.digest.string[0]);

    /* A host that only its upper case marked as one is no longer marked. */
    if (!strpbrk(first.host, ".:") || strstr(first.host, DOCKER_HUB))
        return 0;
    struct buffer once = { 0 }, twice = { 0 };
    reference_write(&first, &once);
    require(!reference_parse(buffer_text(&once), &second));
    reference_write(&second, &twice);
    require(text_equal(buffer_text(&once), buffer_text(&twice)));
    buffer_free(&once);
    buffer_free(&twice);
    return 0;
}
