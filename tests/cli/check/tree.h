/* A work tree with a base. The kubectl and helm here run the script .build in the folder that they are
 * given; tests/e2e/test_kustomize.py runs the real ones. */
#ifndef CLI_CHECK_TREE_H
#define CLI_CHECK_TREE_H

#include "harness.h"

#define DEPLOYMENT(name)                                                                  \
    "---\nkind: Deployment\nmetadata:\n  name: " name "\nspec:\n  template:\n    spec:\n" \
    "      containers:\n      - image: app\n"
#define BASE DEPLOYMENT("web") DEPLOYMENT("web-win")
#define USES_BASE "resources: [../base]\n"

#define ORIGIN(file) "annotations: {config.kubernetes.io/origin: 'path: $way/../" file "'}"
#define BUILT(name, spec) CONTROLLER("Deployment", "name: " name ", " ORIGIN("base/web.yaml"), spec)
#define PRINTS(objects) "echo \"" objects "\"\n"
#define ONCE_FIXED(after, before) \
    "if /bin/grep -q nodeSelector $way/../base/web.yaml; then " after "else " before "fi"
#define FOLLOWS_BASE(name) ONCE_FIXED(PRINTS(BUILT(name, ON("linux"))), PRINTS(BUILT(name, "")))

#define GUESS "--default-os=linux"

void write_program(const char *path, const char *script);
void write_overlay(const char *folder, const char *kustomization, const char *script);
void write_chart(const char *folder, const char *chart, const char *script);
void write_tree(void);
bool is_base_edited(void);

#endif
