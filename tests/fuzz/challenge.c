/* WWW-Authenticate: any header can be read, and any realm survives being quoted. */
#include "cli/registry/challenge.h"
#include "cli/http/client.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text input = { (const char *)data, size };
    struct challenge challenge = challenge_parse(input);
    size_t kept = challenge.realm.len + challenge.service.len + challenge.scope.len;
    require(challenge.scheme == CHALLENGE_BEARER ? kept < size : kept == 0);
    challenge_release(&challenge);

    struct buffer header = { 0 };
    struct http_response response = { 0 };
    buffer_append(&response.headers, data, size);
    http_response_header(&response, "WWW-Authenticate", &header);
    require(header.len <= size && !memchr(buffer_text(&header).data, '\n', header.len));
    http_response_release(&response);

    header.len = 0;
    buffer_puts(&header, "Bearer realm=\"");
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '"' || data[i] == '\\')
            buffer_putc(&header, '\\');
        buffer_putc(&header, input.data[i]);
    }
    buffer_puts(&header, "\",service=s");
    challenge = challenge_parse(buffer_text(&header));
    require(text_equal(buffer_text(&challenge.realm), input));
    require(text_is(buffer_text(&challenge.service), "s"));
    challenge_release(&challenge);
    buffer_free(&header);
    return 0;
}
