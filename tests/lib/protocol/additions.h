/* Pods and templates that carry what we add. */
#ifndef LIB_PROTOCOL_ADDITIONS_H
#define LIB_PROTOCOL_ADDITIONS_H

#include "lib/protocol/reviews.h"

#define NOT_ARM MATCH(ARCH, "NotIn", "'arm64'")
#define NO_ARM_RECORD LABEL("osfilter/excluded", ARCH "=arm64")
#define NOT_2019 MATCH(BUILD, "NotIn", "'10.0.17763'")
#define NO_2019_RECORD LABEL("osfilter/excluded", BUILD "=10.0.17763")
#define ON_AMD64 MATCH(ARCH, "In", "'amd64'")
#define IN_ZONE MATCH("topology.kubernetes.io/zone", "In", "'a'")
#define GATED "'schedulingGates':[{'name':'queue'}]"
#define NOTES(members) "'annotations':{" members "}"
#define ON_LINUX SELECTOR(OS, "linux")

/* As we leave a pod or template. */
#define GUESSED(spec) POD_WITH(NOTES(RECORD("linux", "default-os")), ON_LINUX "," spec)
#define BY_IMAGE(os, spec) POD_WITH(NOTES(RECORD(os, "image")), SELECTOR(OS, os) "," spec)
#define WITH_TERMS(terms, spec) \
    POD_WITH(NOTES(RECORD("linux", "image") "," NO_ARM_RECORD), ON_LINUX "," TERMS(terms) "," spec)
#define OFF_ARM(spec) WITH_TERMS(TERM(NOT_ARM), spec)

/* As we leave a template that has terms of its own. */
#define AMD64_RECORD NO_ARM_RECORD "," LABEL("osfilter/added-arch", "amd64")
#define ON_LINUX_AMD64 "'nodeSelector':{" LABEL(OS, "linux") "," LABEL(ARCH, "amd64") "}"
#define SELECTING(terms, spec)                                 \
    POD_WITH(NOTES(RECORD("linux", "image") "," AMD64_RECORD), \
             ON_LINUX_AMD64 "," TERMS(terms) "," spec)

#define UPDATE(old, new) CHANGED_DAEMON_SET(DAEMON_SET("", old), DAEMON_SET("", new))

/* The last two fields of a review_row. */
#define PLAIN 0, false
#define GUESS OSFILTER_LINUX, false
#define IMAGES 0, true

#endif
