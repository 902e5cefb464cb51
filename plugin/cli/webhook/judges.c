#include "cli/webhook/judges.h"

#include <math.h>

#include "cli/registry/cache.h"
#include "cli/server/stack.h"
#include "cli/util/memory.h"
#include "common/bounds.h"

static void forget(struct judge *judge)
{
    judge->lib->images_free(judge->set);
    cache_free(judge->stamps);
    judge->set = NULL;
    judge->stamps = NULL;
    judge->bytes = 0;
}

void judges_start(struct judges *judges, const struct plugin *lib)
{
    judges->first = judges->second = judges->for_large =
        (struct judge){ PTHREAD_MUTEX_INITIALIZER, lib };
    judges->ordinary_line = judges->large_line = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

void judges_release(struct judges *judges)
{
    forget(&judges->first);
    forget(&judges->second);
    forget(&judges->for_large);
}

struct judge *judge_take(struct judges *judges, size_t body_len)
{
    const bool is_ordinary = body_len <= ORDINARY_WEBHOOK_BODY;
    if (is_ordinary && pthread_mutex_trylock(&judges->first.lock) == 0)
        return &judges->first;
    struct judge *judge = is_ordinary ? &judges->second : &judges->for_large;
    lock_trimming_stack(&judge->lock);
    return judge;
}

void judge_return(struct judge *judge)
{
    if (judge->bytes > MAX_JUDGE_BYTES)
        forget(judge);
    pthread_mutex_unlock(&judge->lock);
}

/* Only the first in line competes for a judge, so reviews that hold a body get theirs sooner. */
void judges_await_turn(struct judges *judges, size_t body_len)
{
    pthread_mutex_t *line =
        body_len <= ORDINARY_WEBHOOK_BODY ? &judges->ordinary_line : &judges->large_line;
    lock_trimming_stack(line);
    judge_return(judge_take(judges, body_len));
    pthread_mutex_unlock(line);
}

struct answer_stamp judge_stamp(const struct judge *judge, struct text name)
{
    struct answer_stamp stamp = { 0 };
    if (judge->stamps)
        cache_peek_as_of(judge->stamps, name, 0, &stamp, sizeof stamp);
    return stamp;
}

/* About what the set and the stamps take, where a platform's text has 16 bytes. */
static size_t cost_of(struct text name, const struct image_answer *answer)
{
    return 384 + 2 * name.len + 8 * answer->text.len;
}

void judge_learn(struct judge *judge, const struct wanted_image *image, struct image_answer *answer)
{
    if (!judge->stamps)
        judge->stamps = cache_new(SIZE_MAX);
    if (!judge->set)
        judge->lib->images_new(&judge->set, NULL);
    if (!judge->stamps || !image_answer_put(answer, image->name, judge->lib, judge->set)) {
        memory_note(OSFILTER_ERROR_MEMORY);
        return;
    }
    const struct text stamp = { (const char *)&image->stamp, sizeof image->stamp };
    cache_put(judge->stamps, image->name, stamp, INFINITY);
    judge->bytes += cost_of(image->name, answer);
}
