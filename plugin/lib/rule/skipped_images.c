#include "lib/rule/skipped_images.h"

#include <fnmatch.h>
#include <stdio.h>

#include "common/bounds.h"
#include "common/image_name.h"
#include "common/labels.h"

/* ---- Placeholders: but for Istio's, none is a valid name ------------------------------------- */

static const char *find(struct text text, const char *part)
{
    return memmem(text.data, text.len, part, strlen(part));
}

static bool starts_a_word(char c)
{
    return c == '_' || (ascii_is_alnum(c) && !ascii_is_digit(c));
}

/* As in ${IMAGE}, $(IMAGE), $IMAGE, {{ .image }}, #{tag}#, <image>, ((tag)), %IMAGE% or @IMAGE@. */
static bool has_variable(struct text name)
{
    static const char *const brackets[][2] = {
        { "{", "}" }, { "$(", ")" }, { "((", "))" }, { "[[", "]]" }, { "<", ">" },
    };

    for (size_t i = 0; i < COUNT_OF(brackets); i++)
        if (find(name, brackets[i][0]) && find(name, brackets[i][1]))
            return true;
    for (size_t i = 1; i < name.len; i++) {
        const char mark = name.data[i - 1];
        const struct text rest = { name.data + i, name.len - i };
        const bool opens = mark == '%' || (mark == '@' && !text_starts_with(rest, "sha"));
        if (starts_a_word(rest.data[0]) &&
            (mark == '$' || (opens && memchr(rest.data, mark, rest.len))))
            return true;
    }
    return false;
}

static bool is_in_capitals(struct text word)
{
    for (size_t i = 0; i < word.len; i++)
        if (word.data[i] >= 'a' && word.data[i] <= 'z')
            return false;
    return text_has_upper_case(word);
}

/* As in gcr.io/PROJECT_ID/app or __image__. A lone word in capitals may be a mistyped name, and in
 * a host it is valid. So is any word in a tag. */
static bool has_word_to_replace(struct text words, bool is_path)
{
    while (words.len > 0) {
        const struct text word = text_take_part(&words, "/.");
        const bool says_so = is_path && (find(word, "IMAGE") || find(word, "PLACEHOLDER"));
        if (is_in_capitals(word) && (says_so || find(word, "_")))
            return true;
        if (text_starts_with(word, "__") && word.data[word.len - 1] == '_')
            return true;
    }
    return false;
}

/* As nearly every name is. None of the marks above can be made of these. */
static bool is_plain(struct text name)
{
    size_t others = 0, at_signs = 0;
    for (size_t i = 0; i < name.len; i++) {
        const char c = name.data[i];
        at_signs += c == '@';
        others += !((c >= 'a' && c <= 'z') || (c >= '-' && c <= ':') || c == '@');
    }
    return others == 0 && at_signs <= 1;
}

static bool is_placeholder(struct text name)
{
    /* Istio injects the first, an OpenShift trigger fills the second, and ko builds the third. */
    if (text_is(name, "auto") || text_is(name, " ") || text_starts_with(name, "ko://"))
        return true;
    if (is_plain(name)) /* saves time */
        return false;
    /* A Go template has been rendered here, and lacked a value. */
    if (find(name, "<no value>") || find(name, "<nil>"))
        return false;
    const struct image_name parts = image_name_split(name);
    return has_variable(name) || has_word_to_replace(parts.host, false) ||
           has_word_to_replace(parts.path, true);
}

/* ---- Globs ----------------------------------------------------------------------------------- */

static bool matches_glob(const osfilter_options *options, const char *name)
{
    char glob[MAX_IMAGE_GLOB + 1];
    for (size_t i = 0; i < options->skipped_image_count; i++) {
        const struct text given = text_from(options->skipped_images[i]);
        *(char *)mempcpy(glob, given.data, given.len) = '\0';
        if (fnmatch(glob, name, 0) == 0)
            return true;
    }
    return false;
}

/* The repository alone, with its tag, and with its digest in place of that or after it. */
static bool matches_with_any_end(const osfilter_options *options, struct text host,
                                 const char *folder, const struct image_name *name)
{
    const struct text tag = name->tag.data || name->digest.data ? name->tag : text_of("latest");
    const struct text ends[][2] = {
        { { 0 }, { 0 } }, { tag, { 0 } }, { { 0 }, name->digest }, { tag, name->digest }
    };
    char spelling[MAX_IMAGE_GLOB + 1];
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const int len = snprintf(
            spelling, sizeof spelling, "%.*s%s%s%.*s%s%.*s%s%.*s", TEXT_ARGS(host),
            host.data ? "/" : "", folder, TEXT_ARGS(name->path), ends[i][0].data ? ":" : "",
            TEXT_ARGS(ends[i][0]), ends[i][1].data ? "@" : "", TEXT_ARGS(ends[i][1]));
        if ((size_t)len < sizeof spelling && matches_glob(options, spelling))
            return true;
    }
    return false;
}

static bool is_named_to_skip(const osfilter_options *options, struct text image)
{
    if (options->skipped_image_count == 0) /* saves time */
        return false;
    struct image_name name = image_name_split(image);
    if (matches_with_any_end(options, name.host, "", &name))
        return true;
    if (!image_is_on_docker_hub(name))
        return false;

    const size_t folder_len = strlen(OFFICIAL_IMAGES);
    if (text_starts_with(name.path, OFFICIAL_IMAGES))
        name.path = (struct text){ name.path.data + folder_len, name.path.len - folder_len };
    const char *folder = find(name.path, "/") ? "" : OFFICIAL_IMAGES;
    return matches_with_any_end(options, text_of(DOCKER_HUB), folder, &name) ||
           matches_with_any_end(options, (struct text){ 0 }, "", &name);
}

const struct skip *skip_of_image(struct text image, struct text pull_policy, bool has_skip_label,
                                 const osfilter_options *options)
{
    static const struct skip labelled = { "skip-label", "its workload has the label " SKIP_LABEL },
                             placeholder = { "placeholder", "its name is a placeholder" },
                             local = { "pull-policy", "its pull policy is Never" },
                             named = { "skip-image", "its name matches --skip-image" };

    if (has_skip_label)
        return &labelled;
    if (is_placeholder(image))
        return &placeholder;
    /* The node's copy counts, and the registry's says nothing of it. */
    if (text_is(pull_policy, "Never"))
        return &local;
    return is_named_to_skip(options, image) ? &named : NULL;
}
