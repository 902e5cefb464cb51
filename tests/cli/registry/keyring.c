/* Pull Secrets, matched as the kubelet matches them. */
#include "cli/registry/keyring.h"
#include "cli/util/base64.h"
#include "common/bounds.h"
#include "support/suite.h"
#include "support/test_strings.h"

static const struct {
    const char *key, *host, *path;
    bool matches;
} keys[] = {
    { "r.test", "r.test", "app", true },
    { "https://r.test/v1/", "r.test", "app", true },
    { "http://r.test/v2/team", "r.test", "team/app", true },
    { "https://r.test/team", "r.test", "other/app", false },
    { "r.test/foo", "r.test", "foobar", true },
    { "r.test:443", "r.test", "app", false },
    { "r.test", "r.test:5000", "app", false },
    { "*.test:5000", "r.test:5000", "app", true },
    { "*.test", "a.b.test", "app", false },
    { "app*.*.test", "app1.b.test", "app", true },
    { "r.test", "r.test.evil", "app", false },
    { "[::1]:5000", "[::1]:5000", "app", true },
    { "https://index.docker.io/v1/", "docker.io", "library/app", true },
    { "docker.io", "docker.io", "library/app", true },
    { "registry-1.docker.io", "docker.io", "library/app", false },
    { "index.docker.io", "r.test", "app", false },
};

/* The logins, each followed by a semicolon; NULL if the Secret is refused. */
static const char *logins_for(const char *json, bool is_legacy, const char *host, const char *path)
{
    struct buffer base64 = { 0 }, keyring = { 0 }, logins = { 0 };
    base64_encode(text_of(json), &base64);
    const char *list = keyring_add_secret(&keyring, buffer_text(&base64), is_legacy) ? "" : NULL;
    ck_assert(list || keyring.len == 0);
    keyring_match(buffer_text(&keyring), host, path, &logins);
    for (const char *login = buffer_string(&logins); *login; login = next_string(login))
        list = formatted("%s%s;", list, login);
    buffer_free(&base64);
    buffer_free(&keyring);
    buffer_free(&logins);
    return list;
}

START_TEST(a_key)
{
    const char *json =
        formatted("{\"%s\": {\"username\": \"a\", \"password\": \"b\"}}", keys[_i].key);
    assert_same(keys[_i].key, logins_for(json, true, keys[_i].host, keys[_i].path),
                keys[_i].matches ? "Basic YTpi;" : "");
}
END_TEST

static const struct {
    const char *name, *auths, *logins;
} secrets[] = {
    { "the longer key comes first",
      "{\"r\": {\"auth\": \"YTpi\"}, \"r/app\": {\"auth\": \"YTpj\"}}", "Basic YTpj;Basic YTpi;" },
    { "auth wins, and needs no padding", "{\"r\": {\"auth\": \"YTpiYw\", \"username\": \"x\"}}",
      "Basic YTpiYw==;" },
    { "keys are in any case, and the last wins",
      "{}, \"AUTHS\": {\"r\": {\"UserName\": \"a\", \"password\": \"c\", \"Password\": \"b\"}}",
      "Basic YTpi;" },
    { "tokens and helpers are ignored",
      "{\"r\": {\"identitytoken\": \"t\"}}, \"credHelpers\": {\"r\": \"x\"}", "" },
    { "a key cannot bring in a login", "{\"r\\u0000Helper x\\u0000r\": {}}", "" },
    { "one bad entry spoils it", "{\"r\": {\"auth\": \"YTpi\"}, \"s\": {\"auth\": \"YQ\"}}", NULL },
};

START_TEST(a_secret)
{
    assert_same(secrets[_i].name,
                logins_for(formatted("{\"auths\": %s}", secrets[_i].auths), false, "r", "app"),
                secrets[_i].logins);
}
END_TEST

#define JSON \
    "{\"r/app\": {\"username\": \"a\", \"password\": \"%0*d\"}, \"r\": {\"auth\": \"YTpi\"}}"

START_TEST(a_password_over_the_limit_is_not_kept_and_spoils_no_other)
{
    const int longest = MAX_PASSWORD - (int)strlen("a:");
    ck_assert_uint_eq(strlen(logins_for(formatted(JSON, longest, 0), true, "r", "app")),
                      strlen("Basic ;Basic YTpi;") + MAX_REGISTRY_TOKEN);
    assert_same("one more", logins_for(formatted(JSON, longest + 1, 0), true, "r", "app"),
                LOGIN_TOO_LARGE ";Basic YTpi;");
}
END_TEST

START_TEST(a_wildcard_names_no_host)
{
    static const char keyring[] = "*.test\0Basic YTpi\0r.test/team\0\0index.docker.io\0";
    const struct text text = { keyring, sizeof keyring };
    ck_assert(keyring_names_host(text, "r.test") && keyring_names_host(text, "docker.io"));
    ck_assert(!keyring_names_host(text, "s.test") && !keyring_names_host(text, "r.test:1"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_password_over_the_limit_is_not_kept_and_spoils_no_other);
    tcase_add_test(tests, a_wildcard_names_no_host);
    ADD_ROWS(tests, a_key, keys);
    ADD_ROWS(tests, a_secret, secrets);
}
