#include "support/patch.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>

#include "support/require.h"

/* Decodes one step of a JSON Pointer, in place. */
static char *unescape(char *step)
{
    char *out = step;
    for (const char *at = step; *at; at++)
        *out++ = (char)(*at != '~' ? *at : *++at == '1' ? '/' : '~');
    *out = '\0';
    return step;
}

/* RFC 6902, as far as adding to objects and to the end of lists, and removing from both. */
static void apply_operation(json_t *target, json_t *operation)
{
    const char *verb, *pointer;
    json_t *value = NULL;
    require(json_unpack(operation, "{ss ss s?o !}", "op", &verb, "path", &pointer, "value",
                        &value) == 0);
    require(pointer[0] == '/');

    char *steps = strdup(pointer + 1), *rest = steps;
    char *key = unescape(strsep(&rest, "/"));
    for (; rest; key = unescape(strsep(&rest, "/")))
        target = json_object_get(target, key);
    const bool adds = strcmp(verb, "add") == 0;
    require(adds || strcmp(verb, "remove") == 0);
    if (!json_is_array(target))
        require((adds ? json_object_set(target, key, value) : json_object_del(target, key)) == 0);
    else if (adds)
        require(strcmp(key, "-") == 0 && json_array_append(target, value) == 0);
    else
        require(json_array_remove(target, strtoul(key, NULL, 10)) == 0);
    free(steps);
}

bool apply_answer(json_t *review, const json_t *answer)
{
    json_t *request = json_object_get(review, "request");
    json_t *response = json_object_get(answer, "response");
    require(json_equal(json_object_get(response, "uid"), json_object_get(request, "uid")));

    const char *base64 = json_string_value(json_object_get(response, "patch"));
    const char *type = json_string_value(json_object_get(response, "patchType"));
    require(base64 ? type && strcmp(type, "JSONPatch") == 0 : !type);
    if (!base64)
        return false;

    const size_t room = strlen(base64);
    unsigned char *bytes = malloc(room);
    int len = b64_pton(base64, bytes, room);
    require(len > 0);
    json_t *operations = json_loadb((const char *)bytes, (size_t)len, JSON_ALLOW_NUL, NULL);
    free(bytes);
    require(json_array_size(operations) > 0);
    for (size_t i = 0; i < json_array_size(operations); i++)
        apply_operation(json_object_get(request, "object"), json_array_get(operations, i));
    json_decref(operations);
    return true;
}
