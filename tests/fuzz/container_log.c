/* A container's log: the line that is quoted is its first, and what follows that changes nothing. */
#include "cli/pods/platform_errors.h"
#include "common/bounds.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text log = { (const char *)data, size };
    struct text line, again;
    const struct platform_error *error = find_logged_error(log, &line);
    if (!error)
        return 0;
    require(error->is_only_likely && line.len <= MAX_LOG_START);
    require(line.data >= log.data && line.data + line.len <= log.data + log.len);
    require(!memchr(line.data, '\n', line.len));
    for (const char *before = log.data; before < line.data; before++)
        require(*before && strchr(" \t\r\n", *before));
    require(find_logged_error(line, &again) == error && text_equal(line, again));
    return 0;
}
