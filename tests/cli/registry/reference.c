/* Images' names, read as containerd reads them. */
#include "cli/registry/reference.h"
#include "support/suite.h"

#define HEX "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static const struct {
    const char *name, *in_full;
} valid[] = {
    { "nginx", "docker.io/library/nginx:latest" },
    { "team/app:1.2_b-c", "docker.io/team/app:1.2_b-c" },
    { "index.docker.io/nginx", "docker.io/library/nginx:latest" },
    { "localhost/app", "localhost/app:latest" },
    { "localhost:5000", "docker.io/library/localhost:5000" },
    { "a.test", "docker.io/library/a.test:latest" },
    { "Host/app:V1", "host/app:V1" },
    { "a-b.test:5000/x__y/z---1.w_v", "a-b.test:5000/x__y/z---1.w_v:latest" },
    { "my_registry.test/app", "my_registry.test/app:latest" },
    { "[::1]:5000/app", "[::1]:5000/app:latest" },
    { "[::1]/app:_", "[::1]/app:_" },
    { "app:1@sha256:" HEX, "docker.io/library/app@sha256:" HEX },
    { "app@sha512:" HEX HEX, "docker.io/library/app@sha512:" HEX HEX },
};

static const struct {
    const char *name, *cause;
} invalid[] = {
    { "", "empty" },
    { HEX, "an image's ID" },
    { "https://a.test/app", "scheme" },
    { "a.test/App", "lower case" },
    { "a.test/", "its repository" },
    { "a.test/../app", "its repository" },
    { "a.test/a___b", "its repository" },
    { "a.test/app?x", "its repository" },
    { "${IMAGE}", "its repository" },
    { "app ", "its repository" },
    { "a.test/" HEX HEX HEX HEX, "over 255" },
    { "a_" HEX ".test/" HEX HEX HEX, "over 255" },
    { "a..test/app", "its registry" },
    { "my_registry.test:5000/app", "its registry" },
    { "a.test:/app", "its registry" },
    { "a.test:x/app", "its registry" },
    { "a.test#.b.test/app", "its registry" },
    { "::1/app", "its registry" },
    { "[a.test]/app", "its registry" },
    { "app:", "its tag" },
    { "app:.1", "its tag" },
    { "app:a" HEX HEX, "its tag" },
    { "app@sha256:12", "its digest" },
    { "app@md5:" HEX, "its digest" },
};

START_TEST(a_valid_name)
{
    struct reference reference;
    struct buffer in_full = { 0 };
    assert_same(valid[_i].name, reference_parse(text_of(valid[_i].name), &reference), NULL);
    reference_write(&reference, &in_full);
    assert_same(valid[_i].name, buffer_string(&in_full), valid[_i].in_full);
    buffer_free(&in_full);
}
END_TEST

START_TEST(an_invalid_name)
{
    struct reference reference;
    assert_contains(invalid[_i].name, reference_parse(text_of(invalid[_i].name), &reference),
                    invalid[_i].cause);
}
END_TEST

static const char *const digests_of_abc[] = {
    "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    ("sha384:cb00753f45a35e8bb5a03d699ac65007272c32ab0eded1631a8b605a43ff5bed"
     "8086072ba1e7cc2358baeca134c825a7"),
    ("sha512:ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
     "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"),
};

START_TEST(each_kind_of_digest_is_verified)
{
    struct digest digest;
    ck_assert(digest_parse(text_of(digests_of_abc[_i]), &digest));
    ck_assert(digest_matches(&digest, text_of("abc")) && !digest_matches(&digest, text_of("ab")));
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_valid_name, valid);
    ADD_ROWS(tests, an_invalid_name, invalid);
    ADD_ROWS(tests, each_kind_of_digest_is_verified, digests_of_abc);
}
