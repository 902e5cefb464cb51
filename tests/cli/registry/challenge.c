/* The WWW-Authenticate header. */
#include "cli/registry/challenge.h"
#include "support/suite.h"

static const struct {
    const char *header;
    unsigned scheme;
    const char *realm, *service, *scope;
} headers[] = {
    { "Bearer realm=\"r\",service=\"s\",scope=\"a:b:pull,push\"", CHALLENGE_BEARER, "r", "s",
      "a:b:pull,push" },
    { "bearer  Realm = r , error=\"x\", SERVICE=\"a \\\"b\\\"\"", CHALLENGE_BEARER, "r", "a \"b\"",
      "" },
    { "Basic realm=\"b\", Bearer service=s, Other realm=o", CHALLENGE_BEARER, "", "s", "" },
    { "Negotiate YQ==, Basic realm=\"Bearer\"", CHALLENGE_BASIC, "", "", "" },
    { "Bearer realm=\"cut\\", CHALLENGE_BEARER, "cut\\", "", "" },
    { "", CHALLENGE_NONE, "", "", "" },
};

START_TEST(a_header)
{
    const char *header = headers[_i].header;
    struct challenge challenge = challenge_parse(text_of(header));
    assert_number(header, challenge.scheme, headers[_i].scheme);
    assert_same(header, buffer_string(&challenge.realm), headers[_i].realm);
    assert_same(header, buffer_string(&challenge.service), headers[_i].service);
    assert_same(header, buffer_string(&challenge.scope), headers[_i].scope);
    challenge_release(&challenge);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_header, headers);
}
