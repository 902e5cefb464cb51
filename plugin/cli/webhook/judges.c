#include "cli/webhook/judges.h"

#include "common/bounds.h"

static void forget(struct judge *judge)
{
    judge->lib->images_free(judge->set);
    json_decref(judge->serials);
    judge->set = NULL;
    judge->serials = NULL;
    judge->bytes = 0;
}

void judges_start(struct judges *judges, const struct plugin *lib)
{
    judges->first = judges->second = judges->for_large =
        (struct judge){ PTHREAD_MUTEX_INITIALIZER, lib };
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
    pthread_mutex_lock(&judge->lock);
    return judge;
}

void judge_return(struct judge *judge)
{
    if (judge->bytes > MAX_JUDGE_BYTES)
        forget(judge);
    pthread_mutex_unlock(&judge->lock);
}

bool judge_knows(const struct judge *judge, struct text name, uint64_t serial)
{
    return serial != 0 &&
           json_integer_value(json_object_get(judge->serials, name.data)) == (json_int_t)serial;
}

/* About what the library and `serials` keep, where a platform's text has 16 bytes. */
static size_t cost_of(struct text name, const struct image_answer *answer)
{
    return 256 + 2 * name.len + 8 * answer->text.len;
}

bool judge_learn(struct judge *judge, struct text name, uint64_t serial,
                 struct image_answer *answer)
{
    if (!judge->set && !judge->serials) {
        judge->lib->images_new(&judge->set, NULL);
        judge->serials = json_object();
    }
    const bool has_learnt = image_answer_put(answer, name, judge->lib, judge->set) &&
                            json_object_set_new_nocheck(judge->serials, name.data,
                                                        json_integer((json_int_t)serial)) == 0;
    judge->bytes += has_learnt ? cost_of(name, answer) : MAX_JUDGE_BYTES + 1;
    return has_learnt;
}
