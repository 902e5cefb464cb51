/* A node's own words on its image, and a CloudProfile's versions and times. */
#include "cli/nodes/os_image.h"
#include "cli/util/timestamp.h"
#include "fuzz/target.h"

static void require_number_in(struct text part, struct text whole)
{
    if (!part.data)
        return;
    require(part.len > 0 && ascii_is_digit(part.data[0]));
    require(part.data >= whole.data && part.data + part.len <= whole.data + whole.len);
    require(!memchr(part.data, ' ', part.len) && !memchr(part.data, ')', part.len));
    require(versions_equal(part, part));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text image = { (const char *)data, size };
    const char *id = linux_distribution(image);
    require(!id || strspn(id, "abcdefghijklmnopqrstuvwxyz0123456789-") == strlen(id));

    struct text version = linux_version(image), build = windows_build(image);
    require_number_in(version, image);
    require_number_in(build, image);
    require(text_equal(linux_version(version), version));
    require(text_equal(windows_build(build), build));

    struct text left = { image.data, size / 2 }, right = { image.data + size / 2, size - size / 2 };
    require(versions_equal(left, right) == versions_equal(right, left));

    time_t time;
    if (parse_time(image, &time))
        require(size >= strlen("2026-1-1") && data[strlen("2026")] == '-');
    return 0;
}
