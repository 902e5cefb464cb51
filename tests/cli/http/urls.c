/* Where a URL leads. Nothing here makes a request. */
#include "cli/http/url.h"
#include "support/suite.h"

static const struct {
    const char *url;
    const char *host; /* empty if it is refused */
    const char *port;
} origins[] = {
    { "https://Registry.Test/v2/%31", "registry.test", "443" },
    { "http://me:p%40ss@registry.test:5000", "registry.test", "5000" },
    { "http://127.0.0.1", "127.0.0.1", "80" },
    { "https://[fe80::1%25eth0]:6443", "fe80::1", "6443" },
    { "https://a%2544", "", "" },
    { "ftp://registry.test", "", "" },
};

START_TEST(a_url_gives_its_host_and_port)
{
    struct origin origin;
    ck_assert(url_origin(origins[_i].url, &origin) == (origins[_i].host[0] != '\0'));
    assert_same(origins[_i].url, origin.host, origins[_i].host);
    assert_same(origins[_i].url, origin.port, origins[_i].port);
}
END_TEST

/* Which of the two depends on libcurl's version. */
START_TEST(an_encoded_address_is_refused_or_read_as_the_address)
{
    struct origin origin;
    if (url_origin("http://%32130706433", &origin))
        assert_same("the host", origin.host, "127.0.0.1");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_url_gives_its_host_and_port, origins);
    tcase_add_test(tests, an_encoded_address_is_refused_or_read_as_the_address);
}
