#include "cli/webhook/slots.h"

#include <math.h>

#include "cli/registry/cache.h"
#include "cli/server/stack.h"
#include "cli/util/memory.h"
#include "common/bounds.h"

static void forget(struct slot *slot)
{
    slot->lib->images_free(slot->set);
    cache_free(slot->stamps);
    slot->set = NULL;
    slot->stamps = NULL;
    slot->bytes = 0;
}

void slots_start(struct slots *slots, const struct plugin *lib)
{
    slots->first = slots->second = slots->for_large =
        (struct slot){ PTHREAD_MUTEX_INITIALIZER, lib };
    slots->ordinary_line = slots->large_line = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

void slots_release(struct slots *slots)
{
    forget(&slots->first);
    forget(&slots->second);
    forget(&slots->for_large);
}

struct slot *slot_take(struct slots *slots, size_t body_len)
{
    const bool is_ordinary = body_len <= ORDINARY_WEBHOOK_BODY;
    if (is_ordinary && pthread_mutex_trylock(&slots->first.lock) == 0)
        return &slots->first;
    struct slot *slot = is_ordinary ? &slots->second : &slots->for_large;
    lock_trimming_stack(&slot->lock);
    return slot;
}

void slot_return(struct slot *slot)
{
    if (slot->bytes > MAX_SLOT_BYTES)
        forget(slot);
    pthread_mutex_unlock(&slot->lock);
}

/* Only the first in line competes for a slot, so reviews that hold a body get theirs sooner. */
void slots_await_turn(struct slots *slots, size_t body_len)
{
    pthread_mutex_t *line =
        body_len <= ORDINARY_WEBHOOK_BODY ? &slots->ordinary_line : &slots->large_line;
    lock_trimming_stack(line);
    slot_return(slot_take(slots, body_len));
    pthread_mutex_unlock(line);
}

struct answer_stamp slot_stamp(const struct slot *slot, struct text name)
{
    struct answer_stamp stamp = { 0 };
    if (slot->stamps)
        cache_peek_as_of(slot->stamps, name, 0, &stamp, sizeof stamp);
    return stamp;
}

/* About what the set and the stamps take, where a platform's text has 16 bytes. */
static size_t cost_of(struct text name, const struct image_answer *answer)
{
    return 384 + 2 * name.len + 8 * answer->text.len;
}

void slot_put(struct slot *slot, const struct wanted_image *image, struct image_answer *answer)
{
    if (!slot->stamps)
        slot->stamps = cache_new(SIZE_MAX);
    if (!slot->set)
        slot->lib->images_new(&slot->set, NULL);
    if (!slot->stamps || !image_answer_put(answer, image->name, slot->lib, slot->set)) {
        memory_note(OSFILTER_ERROR_MEMORY);
        return;
    }
    const struct text stamp = { (const char *)&image->stamp, sizeof image->stamp };
    cache_put(slot->stamps, image->name, stamp, INFINITY);
    slot->bytes += cost_of(image->name, answer);
}
