#include "lib/rule/windows_hints.h"

#include <stdint.h>

#include "common/image_name.h"

struct word {
    const char *text; /* in lower case */
    enum {
        ANYWHERE,
        ENDING,     /* no letter follows */
        WHOLE_WORD, /* nor does one come before */
    } place;
};

static bool is_letter_at(struct text text, size_t at)
{
    return at < text.len && ascii_is_alnum(text.data[at]) && !ascii_is_digit(text.data[at]);
}

static bool stands_at(struct text text, size_t at, const struct word *word)
{
    size_t len = strlen(word->text);
    return len <= text.len - at &&
           text_equal_any_case((struct text){ text.data + at, len }, text_of(word->text)) &&
           (word->place == ANYWHERE || !is_letter_at(text, at + len)) &&
           (word->place != WHOLE_WORD || at == 0 || !ascii_is_alnum(text.data[at - 1]));
}

static uint64_t opening_bit(const char *letters)
{
    return UINT64_C(1) << ((letters[0] & 31) * 5 + (letters[1] & 31)) % 64;
}

static const char *find_any(struct text text, const struct word *words, size_t count)
{
    static const struct word azure_host = { "windows.net", ENDING };

    /* Most places start no word, and their first two letters show it. */
    uint64_t openings = 0;
    for (size_t i = 0; i < count; i++)
        openings |= opening_bit(words[i].text);
    for (size_t at = 0; at + 1 < text.len; at++) {
        if (!(openings & opening_bit(text.data + at)))
            continue;
        for (size_t i = 0; i < count; i++)
            if (ascii_lower(text.data[at]) == words[i].text[0] && stands_at(text, at, &words[i]) &&
                !stands_at(text, at, &azure_host))
                return words[i].text;
    }
    return NULL;
}

const char *windows_hint_in_text(struct text text)
{
    static const struct word words[] = {
        { "windows", ANYWHERE },   { "win", WHOLE_WORD }, /* win1809, Win2019, win-2022 */
        { "winserver", ANYWHERE }, { "nanoserver", ANYWHERE }, { "servercore", ANYWHERE },
        { "ltsc", ENDING },        { "powershell", ANYWHERE }, { ".exe", ENDING },
        { ".bat", ENDING },        { ".ps1", ENDING },         { "c:\\", ANYWHERE },
    };

    return find_any(text, words, COUNT_OF(words));
}

const char *windows_hint_in_image(struct text image)
{
    static const struct word linux_tags[] = {
        { "linux", ANYWHERE },  { "ubuntu", ANYWHERE },   { "debian", ANYWHERE },
        { "alpine", ANYWHERE }, { "mariner", ANYWHERE },  { "centos", ANYWHERE },
        { "ubi", WHOLE_WORD },  { "bookworm", ANYWHERE }, { "bullseye", ANYWHERE },
        { "jammy", ANYWHERE },  { "focal", ANYWHERE },    { "noble", ANYWHERE },
    };
    static const struct word windows_only[] = {
        { "dotnet/framework", ENDING },
        { "dotnet-framework", ENDING },
        { "microsoft/aspnet", ENDING },
        { "microsoft/wcf", ENDING },
        { "iis", WHOLE_WORD },
        { "businesscentral", ENDING },
        { "dynamicsnav", ENDING },
        { "host-process", ENDING },
        { "hostprocess", ENDING },
        { ":1809", ENDING },
        { "-1809", ENDING },
        { "20h2", WHOLE_WORD },
    };

    const struct image_name name = image_name_split(image);
    image.len -= name.digest.data ? name.digest.len + 1 : 0;

    /* A tag that names a Linux outweighs the repository, as in powershell:ubuntu-22.04. */
    if (find_any(name.tag, linux_tags, COUNT_OF(linux_tags)))
        image = (struct text){ name.tag.data - 1, name.tag.len + 1 }; /* with its colon */
    const char *hint = windows_hint_in_text(image);
    return hint ? hint : find_any(image, windows_only, COUNT_OF(windows_only));
}
