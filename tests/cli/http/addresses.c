/* The scope of each address. Nothing here opens a socket or asks a name server. */
#include "cli/http/address.h"
#include "support/suite.h"

static const char *const private_hosts[] = {
    "127.0.0.1",
    "127.255.255.254",
    "0.0.0.0",
    "0.1.2.3",
    "10.0.0.1",
    "172.16.0.1",
    "172.31.255.255",
    "192.168.1.1",
    "100.64.0.1",
    "100.100.100.200",
    "168.63.129.16",
    "192.0.0.8",
    "198.19.0.1",
    "224.0.0.1",
    "255.255.255.255",
    "127.1",
    "0x7f000001",
    "2130706433",
    "0177.0.0.1",
    "::",
    "::1",
    "fd00:ec2::254",
    "fec0::1",
    "ff02::1",
    "::127.0.0.1",
    "::ffff:10.0.0.1",
    "2001::1",
    "2002:a00:1::",
    "64:ff9b::a00:1",
    "64:ff9b:1::808:808",
    "a.localhost",
};

static const char *const public_hosts[] = {
    "1.0.0.0",     "9.255.255.255", "11.0.0.0",        "172.15.255.255",  "172.32.0.0",
    "100.63.0.1",  "100.128.0.0",   "169.255.0.1",     "223.255.255.255", "2600::1",
    "2001:200::1", "2002:b00:1::",  "::ffff:11.0.0.1", "64:ff9b::b00:1",
};

static const char *const link_local_hosts[] = {
    "169.254.0.0", "169.254.255.255",    "0xa9fe0001",      "2851995649",    "fe80::1",
    "febf::1",     "::ffff:169.254.0.1", "64:ff9b::a9fe:1", "2002:a9fe:1::",
};

static void assert_scope(const char *host, enum address_scope expected)
{
    enum address_scope scope;
    ck_assert(host_scope(host, false, &scope));
    assert_number(host, scope, expected);
}

START_TEST(link_local_addresses)
{
    assert_scope(link_local_hosts[_i], SCOPE_LINK_LOCAL);
}
END_TEST

START_TEST(private_addresses)
{
    assert_scope(private_hosts[_i], SCOPE_PRIVATE);
}
END_TEST

START_TEST(public_addresses)
{
    assert_scope(public_hosts[_i], SCOPE_PUBLIC);
}
END_TEST

START_TEST(another_family_is_not_public)
{
    const struct sockaddr_storage local = { .ss_family = AF_UNIX };
    assert_number("the scope", address_scope((const void *)&local), SCOPE_PRIVATE);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, link_local_addresses, link_local_hosts);
    ADD_ROWS(tests, private_addresses, private_hosts);
    ADD_ROWS(tests, public_addresses, public_hosts);
    tcase_add_test(tests, another_family_is_not_public);
}
