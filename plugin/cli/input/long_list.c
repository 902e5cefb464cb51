#include "cli/input/long_list.h"

#include <stdlib.h>

#include "cli/input/objects.h"
#include "common/outline.h"

/* Stops at the items. Until its kind is known, only an object of v1, or of no version, counts as a
 * list: any other kind of those that has items is refused as a misspelt List. */
static bool find_items(struct scanner *s, struct text *kind)
{
    struct text key;
    bool is_core = true;
    for (scan_object(s); scan_member(s, &key);) {
        if (text_is(key, "items"))
            return scan_peek(s) == '[' && (kind->data ? is_list_kind(*kind) : is_core);
        if (text_is(key, "kind"))
            *kind = scan_string(s);
        else if (text_is(key, "apiVersion"))
            is_core = text_is(scan_string(s), "v1");
        else
            scan_skip(s);
    }
    return false;
}

static void start_scanning(struct long_list *list, struct text text, bool is_outlined)
{
    source_open(&list->source, text.data,
                is_outlined && text.len > LONGEST_OUTLINED ? LONGEST_OUTLINED : text.len);
    list->source.omits_path = true;
    list->outline = is_outlined ? outline_of(&list->source) : NULL;
    if (list->outline)
        scan_start_checking(&list->scanner, &list->source, list->outline);
    else
        scan_start(&list->scanner, &list->source);
    list->is_scanning = true;
}

static void stop_scanning(struct long_list *list)
{
    source_close(&list->source, NULL);
    free(list->outline);
    list->outline = NULL;
    list->is_scanning = false;
}

size_t long_list_open(struct long_list *list, struct text text)
{
    struct scanner *s = &list->scanner;
    struct text kind = { 0 };
    start_scanning(list, text, false);
    const bool is_bare = scan_peek(s) == '[';
    if (is_bare || find_items(s, &kind)) {
        list->item = (struct list_item){ .key = is_bare ? "" : "items" };
        list->taken = 0;
        buffer_append(&list->kind, kind.data, kind.len);
        buffer_append(&list->head, text.data, (size_t)(scan_position(s) + 1 - text.data));
    }
    stop_scanning(list);
    list->len = list->head.len;
    return list->len;
}

/* An item with no kind has that of its list, so it must wait until that is known. */
static bool take_item(struct long_list *list)
{
    struct scanner *s = &list->scanner;
    struct text key;
    if (!scan_element(s))
        return false;
    const char *start = scan_position(s);
    bool has_kind = false;
    for (scan_object(s); scan_member(s, &key); scan_skip(s))
        if (text_is(key, "kind"))
            has_kind = scan_peek(s) == '"';
    list->item.json = scan_span_since(s, start);
    return list->item.json.data && *start == '{' && (has_kind || list->kind.len > 0);
}

enum list_step long_list_next(struct long_list *list, struct text text)
{
    const struct text *scanned = &list->source.json;
    /* An item that does not fit in an outline of its own is scanned without one. */
    for (bool is_outlined = true;; is_outlined = scanned->data != text.data) {
        if (!list->is_scanning) {
            start_scanning(list, text, is_outlined);
            list->scanner.depth = list->item.key[0] ? 2 : 1;
            list->scanner.state = list->taken == 0 ? SCAN_OPENED : SCAN_AFTER_VALUE;
        }
        if (take_item(list))
            break;
        stop_scanning(list);
        if (source_ok(&list->source) || !may_be_cut(&list->source.error, scanned->len))
            return LIST_IS_DONE;
        if (scanned->data + scanned->len == text.data + text.len)
            return LIST_NEEDS_MORE;
    }
    list->item.index = list->taken++;
    list->len += (size_t)(list->item.json.data - text.data) + list->item.json.len;
    return LIST_HAS_ITEM;
}

void long_list_put_taken(const struct long_list *list, struct buffer *out)
{
    buffer_append(out, list->head.data, list->head.len);
    for (size_t i = 0; i < list->taken; i++)
        buffer_puts(out, i > 0 ? ",null" : "null");
}

void long_list_close(struct long_list *list)
{
    stop_scanning(list);
    buffer_free(&list->head);
    buffer_free(&list->kind);
}
