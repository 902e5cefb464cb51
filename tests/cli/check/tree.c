#include "tree.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void write_program(const char *path, const char *script)
{
    ck_assert(chmod(write_file(path, formatted("#!/bin/sh\n%s\n", script)), 0700) == 0);
}

void write_overlay(const char *folder, const char *kustomization, const char *script)
{
    write_file(formatted("%s/kustomization.yaml", folder), kustomization);
    write_file(formatted("%s/.build", folder), script);
}

void write_chart(const char *folder, const char *chart, const char *script)
{
    write_file(formatted("%s/Chart.yaml", folder), chart);
    write_file(formatted("%s/values.yaml", folder), "a: b");
    write_file(formatted("%s/templates/pod.yaml", folder), "{{ a }}");
    write_file(formatted("%s/.build", folder), script);
}

void write_tree(void)
{
    write_file(".git/config", "");
    write_file("base/web.yaml", BASE);
    write_overlay("base", "resources: [web.yaml]", FOLLOWS_BASE("web"));
    write_program("../bin/kubectl", "IFS='\"' read -r _ way _ <kustomization.yaml; . $way/.build");
    write_program("../bin/helm", ". $3/.build");
    write_file("../tmp/.keep", "");
    setenv("PATH", formatted("%s/../bin", (char *)lasting(getcwd(NULL, 0))), 1);
    setenv("TMPDIR", "../tmp", 1);
}

bool is_base_edited(void)
{
    ck_assert_msg(unlink("../tmp/.keep") == 0 && rmdir("../tmp") == 0, "a folder was left");
    write_file("../tmp/.keep", "");
    return strcmp(lasting(read_file("base/web.yaml", NULL)), BASE) != 0;
}
