/* What every test gets from support/isolation.h. */
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "cli/inputs.h"

/* A name under .localhost is loopback to libcurl, and to the program a host like any other. */
START_TEST(a_registry_is_not_asked_by_its_name)
{
    struct sockaddr_in address = { AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
    socklen_t size = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    ck_assert(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 8) == 0);
    ck_assert(getsockname(listener, (struct sockaddr *)&address, &size) == 0);

    const char *image = formatted("registry.localhost:%d/app", ntohs(address.sin_port));
    assert_number(image, RUN(NULL, "image", image)->status, 1);
    assert_number("a connection", accept(listener, NULL, NULL), -1);
}
END_TEST

START_TEST(the_developers_logins_are_not_read)
{
    write_file(".docker/config.json", "{");
    setenv("HOME", ".", 1);
    ck_assert_ptr_null(strstr(RUN(NULL, "image", "a.localhost/app")->err, "config.json"));
    unsetenv("DOCKER_CONFIG");
    assert_contains("exposed", RUN(NULL, "image", "a.localhost/app")->err, "config.json");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_registry_is_not_asked_by_its_name);
    tcase_add_test(tests, the_developers_logins_are_not_read);
}
