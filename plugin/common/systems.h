/* The two operating systems, as bits of osfilter_systems and as Kubernetes spells them. */
#ifndef COMMON_SYSTEMS_H
#define COMMON_SYSTEMS_H

#include "common/text.h"
#include "osfilter.h"

enum {
    BOTH_SYSTEMS = OSFILTER_LINUX | OSFILTER_WINDOWS
};

static inline bool is_one_system(osfilter_systems systems)
{
    return systems == OSFILTER_LINUX || systems == OSFILTER_WINDOWS;
}

/* Absent unless it is one system. */
static inline struct text system_text(osfilter_systems system)
{
    return system == OSFILTER_LINUX     ? text_of("linux")
           : system == OSFILTER_WINDOWS ? text_of("windows")
                                        : (struct text){ 0 };
}

/* The same as a C string, or NULL. */
static inline const char *system_name(osfilter_systems system)
{
    return system_text(system).data;
}

/* 0 for any other name. */
static inline osfilter_systems system_named(struct text name)
{
    return text_is(name, "linux")     ? OSFILTER_LINUX
           : text_is(name, "windows") ? OSFILTER_WINDOWS
                                      : 0;
}

#endif
