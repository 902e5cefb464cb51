#include "common/windows_build.h"

struct text windows_build(struct text text)
{
    size_t start = 0, numbers = 0;
    for (size_t at = 0; at < text.len; at++) {
        if (!ascii_is_digit(text.data[at])) {
            numbers = 0;
            continue;
        }
        if (numbers++ == 0)
            start = at;
        while (at < text.len && ascii_is_digit(text.data[at]))
            at++;
        if (numbers == 3)
            return (struct text){ text.data + start, at - start };
        if (at < text.len && text.data[at] != '.')
            numbers = 0;
    }
    return (struct text){ 0 };
}
