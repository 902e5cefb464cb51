/* An object's names and its owner's, and the ways in which a user names a pod or a workload. */
#ifndef CLI_INPUT_OBJECT_NAMES_H
#define CLI_INPUT_OBJECT_NAMES_H

#include "cli/input/objects.h"

struct typed_name {
    struct text kind;
    struct text name;
};

struct object_names {
    struct text namespace;
    struct text name;
    struct typed_name controller;
    struct typed_name owner; /* the same, but for a ReplicaSet the Deployment or Rollout above it */
    struct text revision;    /* the hash of its owner's template, if it is labelled with one */
    struct span annotations;
    bool has_skip_label;
};

/* They last as long as the object's source. */
struct object_names read_object_names(const struct object *object);

/* As sts is for StatefulSet. It knows only the kinds of workloads. */
bool is_short_name_of(struct text typed, struct text kind);

/* Whether `typed`, which is [NAMESPACE/]NAME, means that object. */
bool means_name(const char *typed, struct text namespace, struct text name);

/* The same for [NAMESPACE/]KIND/NAME, with the kind as kubectl takes it. */
bool means_typed_name(const char *typed, struct text namespace, struct typed_name object);

#endif
