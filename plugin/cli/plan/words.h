/* The words that a plan's formats share. What they write holds users' text, and is not yet escaped. */
#ifndef CLI_PLAN_WORDS_H
#define CLI_PLAN_WORDS_H

#include "cli/plan/plan.h"

/* The order in which reports give them. */
extern const enum move_state shown_states[MOVE_STATES];

/* Of the CPU that is requested or, where none is, of the workloads. From 0 to 1. */
double share_of(const struct plan *plan, struct load load);

/* As in "43%". It says 0% only of nothing, and 100% only of all. */
void put_share(struct buffer *out, const struct plan *plan, struct load load);

/* As in "11.4" and "1.5 GiB". */
void put_cpus(struct buffer *out, int64_t millis);
void put_memory(struct buffer *out, int64_t bytes);

/* The answer, in one sentence. */
void put_headline(struct buffer *out, const struct plan *plan);

/* Unless it `is_whole`, a digest is cut short. */
void put_image_name(struct buffer *out, const struct plan_image *image, bool is_whole);

/* As in "Deployment shop/web". */
void put_plan_name(struct buffer *out, const struct plan_workload *workload);

/* The folder that was rendered; or absent. */
struct text built_from(const struct plan_workload *workload);

/* Whose its pin is: the library's word, or "fix" for a line that --fix wrote. NULL if it has none. */
const char *pinned_by(const struct plan_workload *workload);

/* For one that has a pin. */
void put_how_to_lift(struct buffer *out, const struct plan *plan,
                     const struct plan_workload *workload);

/* All that holds it back, or that the new nodes must have for it. It may be nothing. Unless it
 * `is_whole`, it names the first image of each kind and counts the rest. */
void put_obstacles(struct buffer *out, const struct plan *plan,
                   const struct plan_workload *workload, bool is_whole);

/* Sets `owners` to a struct text for each owner of a workload that uses it: sorted, and each once. */
void list_owners(const struct plan *plan, const struct plan_image *image, struct buffer *owners);

/* Names up to `most` of them, and counts the rest. */
void put_owners_of(struct buffer *out, const struct plan *plan, const struct plan_image *image,
                   size_t most);

/* What may save the rebuild. It may be nothing. */
void put_shortcut(struct buffer *out, const struct plan_image *image);

#endif
