/* The rules, and what each finds in an assessment. README.md says how to add one. */
#ifndef LIB_RULE_FINDINGS_H
#define LIB_RULE_FINDINGS_H

#include "lib/rule/assess.h"

/* What a finding asks of a remedy. */
enum {
    NEEDS_OS = 1,
    NEEDS_EXCLUSIONS = 2,
    NEEDS_LIFTING = 4,
};

struct finding {
    const struct rule *rule;
    bool is_error;
    unsigned needs;
    osfilter_platform_set platforms;
    uint64_t images; /* a bit for each at fault */
};

_Static_assert(MAX_POD_IMAGES <= 64, "each image that is read has a bit");

struct inquiry;
struct wording;

struct rule {
    osfilter_rule shown;
    bool (*finds)(const struct inquiry *inquiry, struct finding *out);
    void (*describe)(const struct wording *wording);
    bool is_told_at_admission; /* unless the patch mends it */
};

enum {
    RULE_COUNT = 8
};

struct findings {
    size_t count;
    struct finding items[RULE_COUNT];
};

/* For the pod once it is kept to the platforms `within`. */
struct findings findings_of(const osfilter_pod *pod, const struct assessment *assessment,
                            osfilter_platform_set within);

#endif
