#include "cli/input/quantity.h"

/* Its value is DIGITS * 10^exponent * 2^shift, where DIGITS are `whole` and then `fraction`. */
struct quantity {
    struct text whole, fraction;
    int exponent;
    unsigned shift;
};

static bool take_byte(struct text *rest, const char *choices)
{
    const bool is_there = rest->len > 0 && rest->data[0] && strchr(choices, rest->data[0]);
    *rest = (struct text){ rest->data + is_there, rest->len - is_there };
    return is_there;
}

static bool read_exponent(struct text rest, int *exponent)
{
    enum {
        ABSURD = 100000
    };

    const bool is_negative = take_byte(&rest, "-");
    if (!is_negative)
        take_byte(&rest, "+");
    const struct text digits = text_take_digits(&rest);
    int size = 0;
    for (size_t i = 0; i < digits.len && size < ABSURD; i++)
        size = size * 10 + (digits.data[i] - '0');
    *exponent += is_negative ? -size : size;
    return digits.len > 0 && rest.len == 0;
}

static bool read_suffix(struct text suffix, struct quantity *q)
{
    static const char decimal[] = "num\0kMGTPE", binary[] = "KMGTPE";

    if (suffix.len == 0)
        return true;
    const char letter = suffix.data[0];
    const char *power = letter ? memchr(decimal, letter, sizeof decimal) : NULL;
    const char *binary_power = letter ? strchr(binary, letter) : NULL;
    if (suffix.len == 1 && power)
        q->exponent += 3 * ((int)(power - decimal) - 3);
    else if (suffix.len == 2 && binary_power && suffix.data[1] == 'i')
        q->shift = 10 * (unsigned)(binary_power - binary + 1);
    else
        return take_byte(&suffix, "eE") && read_exponent(suffix, &q->exponent);
    return true;
}

/* Counted from the last. Past the first there are zeros. */
static uint64_t digit_at(const struct quantity *q, size_t place)
{
    if (place < q->fraction.len)
        return (uint64_t)(q->fraction.data[q->fraction.len - 1 - place] - '0');
    place -= q->fraction.len;
    return place < q->whole.len ? (uint64_t)(q->whole.data[q->whole.len - 1 - place] - '0') : 0;
}

/* Exact for any number of digits. False if it does not fit. */
static bool round_up(const struct quantity *q, int64_t *out)
{
    const size_t count = q->whole.len + q->fraction.len;
    const int64_t scale = q->exponent - (int64_t)q->fraction.len;
    const size_t below_one = scale < 0 ? (size_t)-scale : 0;

    uint64_t carry = 0;
    bool has_remainder = false;
    for (size_t place = 0; place < below_one && (place < count || carry > 0); place++) {
        carry += digit_at(q, place) << q->shift;
        has_remainder |= carry % 10 != 0;
        carry /= 10;
    }

    int64_t units = 0;
    bool overflows = false;
    for (size_t place = count; place > below_one; place--)
        overflows |= __builtin_mul_overflow(units, 10, &units) ||
                     __builtin_add_overflow(units, digit_at(q, place - 1), &units);
    for (int64_t zeros = scale; zeros > 0 && units > 0 && !overflows; zeros--)
        overflows = __builtin_mul_overflow(units, 10, &units);
    return !overflows && !__builtin_mul_overflow(units, INT64_C(1) << q->shift, &units) &&
           !__builtin_add_overflow(units, carry + has_remainder, out);
}

int64_t span_quantity(struct source *source, struct span value)
{
    if (!value.data || !source_ok(source))
        return 0;
    const struct text written =
        value.data[0] == '"' ? span_string(source, value) : span_json(value);
    struct text rest = text_trim_end(text_trim_start(written, " "), " ");
    const bool is_empty = rest.len == 0, is_negative = take_byte(&rest, "-");
    if (!is_negative)
        take_byte(&rest, "+");
    struct quantity q = { text_take_digits(&rest), .exponent = 3 };
    if (take_byte(&rest, "."))
        q.fraction = text_take_digits(&rest);

    int64_t thousandths = 0;
    if (is_empty || !read_suffix(rest, &q))
        source_fail_type(source, value, "a quantity, such as 250m or 1.5Gi");
    else if (!round_up(&q, &thousandths) || (is_negative && thousandths > 0))
        source_fail_type(source, value, "a quantity from 0 to 9P");
    return source_ok(source) ? thousandths : 0;
}
