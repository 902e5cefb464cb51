#include "lib/rule/pod.h"

#include <stdlib.h>

/* With no room, only measures. */
struct mover {
    char *room;
    size_t size;
};

static void move(struct mover *mover, struct symbol *symbols, size_t count)
{
    if (mover->room)
        mover->room = symbols_move(symbols, count, mover->room);
    else
        mover->size += symbols_size(symbols, count);
}

static ALWAYS_INLINE void move_strings(struct mover *mover, osfilter_pod *pod)
{
    struct selection *selection = &pod->selection;
    move(mover, &pod->os_label, 1);
    move(mover, &pod->os_name, 1);
    move(mover, &pod->runtime_class, 1);
    move(mover, &pod->namespace_os, 1);
    move(mover, &pod->namespace_architecture, 1);
    move(mover, selection->selector, LABEL_COUNT);
    move(mover, &selection->other_label, 1);
    move(mover, &selection->contested_label, 1);
    move(mover, BUFFER_ITEMS(&selection->values, struct symbol),
         BUFFER_COUNT(&selection->values, struct symbol));
    if (symbol_is_set(&pod->survey.named.name)) {
        move(mover, &pod->survey.named.name, 1);
        move(mover, &pod->survey.named.os, 1);
        move(mover, &pod->survey.named.arch, 1);
    }
    for (size_t i = 0; i < pod_images_count(&pod->images); i++)
        move(mover, pod_images_at(&pod->images, i)->strings, USE_STRINGS);
}

osfilter_pod *pod_detach(osfilter_pod *pod)
{
    struct mover mover = { 0 };
    move_strings(&mover, pod);
    const size_t list_count = (size_t) !!pod->platforms + !!pod->destination;
    osfilter_pod *copy = malloc(sizeof *copy + list_count * sizeof *pod->platforms + mover.size);
    if (!copy)
        return NULL;
    *copy = *pod;
    struct platform_list *list = (struct platform_list *)(copy + 1);
    if (pod->platforms)
        copy->platforms = memcpy(list++, pod->platforms, sizeof *list);
    if (pod->destination)
        copy->destination = memcpy(list++, pod->destination, sizeof *list);
    mover.room = (char *)list;
    move_strings(&mover, copy);
    return copy;
}

void pod_release(osfilter_pod *pod)
{
    selection_release(&pod->selection);
    pod_images_release(&pod->images);
}
