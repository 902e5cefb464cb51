/* The choice of proxy, which is Go's. Nothing here makes a request. */
#include <stdlib.h>

#include "cli/http/proxy.h"
#include "support/suite.h"

static const struct {
    const char *url;
    const char *no_proxy;
    bool is_direct;
} exceptions[] = {
    { "https://api.test", "", false },
    { "https://api.test", "other,*", true },
    { "https://API.test", "a , Api.Test ", true },
    { "https://a.api.test", "api.test", true },
    { "https://myapi.test", "api.test", false },
    { "https://api.test", ".api.test", false },
    { "https://a.api.test", ".api.test", true },
    { "https://api.test", "*.api.test", false },
    { "https://a.api.test", "*.api.test", true },
    { "https://api.test:6443", "api.test:6443", true },
    { "https://api.test:6443", "api.test:443", false },
    { "https://api.test", "api.test:443", true },
    { "https://api.test", ":443", false },
    { "https://192.0.2.9:6443", "192.0.2.9:6443", true },
    { "https://192.0.2.9", "192.0.2.0/28", true },
    { "https://192.0.2.16", "192.0.2.0/28", false },
    { "https://192.0.2.9", "2.9,192.0.2.9/,192.0.2.9/33,192.0.2.9/x", false },
    { "https://[2001:db8::1]:6443", "[2001:db8:0::1]:6443", true },
    { "https://[2001:db8::1]", "2001:db8::1", true },
    { "https://[2001:db8::1]", "2001:db8::/32", true },
    { "https://localhost", "", true },
    { "https://127.8.8.8", "", true },
    { "https://[::1]", "", true },
};

static const char *proxy_for(const char *url)
{
    struct origin origin;
    ck_assert(url_origin(url, &origin));
    return proxy_from_environment(&origin);
}

static void forget_proxies(void)
{
    const char *names[] = {
        "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        unsetenv(names[i]);
}

START_TEST(no_proxy_is_read_as_go_reads_it)
{
    forget_proxies();
    setenv("HTTPS_PROXY", "proxy", 1);
    setenv("NO_PROXY", exceptions[_i].no_proxy, 1);
    assert_same(exceptions[_i].no_proxy, proxy_for(exceptions[_i].url),
                exceptions[_i].is_direct ? "" : "proxy");
}
END_TEST

START_TEST(each_scheme_has_its_variable_and_upper_case_comes_first)
{
    forget_proxies();
    setenv("ALL_PROXY", "all", 1);
    assert_same("ALL_PROXY", proxy_for("https://api.test"), "");
    setenv("https_proxy", "lower", 1);
    setenv("HTTPS_PROXY", "", 1);
    assert_same("an empty variable", proxy_for("https://api.test"), "lower");
    setenv("HTTPS_PROXY", "upper", 1);
    assert_same("both", proxy_for("https://api.test"), "upper");
    assert_same("another scheme", proxy_for("http://api.test"), "");
    setenv("HTTP_PROXY", "plain", 1);
    assert_same("HTTP_PROXY", proxy_for("http://api.test"), "plain");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, no_proxy_is_read_as_go_reads_it, exceptions);
    tcase_add_test(tests, each_scheme_has_its_variable_and_upper_case_comes_first);
}
