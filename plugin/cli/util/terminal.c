#include "cli/util/terminal.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "cli/util/memory.h"
#include "common/unicode.h"

static const char no_memory_line[] = "osfilter: out of memory\n";

static bool is_printable(uint32_t code)
{
    bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    bool breaks_or_reorders =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return !is_control && !breaks_or_reorders;
}

void put_printable(struct buffer *out, struct text text)
{
    size_t at = 0;
    while (at < text.len && text.data[at] >= ' ' && text.data[at] <= '~')
        at++;
    buffer_append(out, text.data, at);

    while (at < text.len) {
        uint32_t code;
        size_t len = utf8_read(text.data + at, text.data + text.len, &code);
        if (len > 0 && is_printable(code))
            buffer_append(out, text.data + at, len);
        else if (len > 1)
            buffer_printf(out, "\\u%04x", code);
        else
            buffer_printf(out, "\\x%02x", (unsigned char)text.data[at]);
        at += len > 0 ? len : 1;
    }
}

/* The runners compare by the rules of a language, which pass over many characters beyond ASCII. */
static bool may_be_ignored(char c)
{
    return (unsigned char)c >= 0x7F;
}

/* What follows the character at `at` and a second one like it. NULL if there is no second. */
static const char *after_pair(const char *at, const char *end)
{
    const char *second = at + 1;
    while (second < end && may_be_ignored(*second))
        second++;
    return second < end && *second == *at ? second + 1 : NULL;
}

static bool opens_bracketed_command(const char *at, const char *end)
{
    at = after_pair(at, end);
    while (at && at < end && (ascii_is_alnum(*at) || may_be_ignored(*at)))
        at++;
    return at && at < end && *at == '[';
}

static void put_up_to_escape(struct buffer *out, const char **copied, const char *at)
{
    buffer_append(out, *copied, (size_t)(at - *copied));
    buffer_printf(out, "\\u%04x", (unsigned)*at);
    *copied = at + 1;
}

/* CI runners obey "##[", "##vso[" and "##teamcity[" anywhere in a line, and "::" after nothing but
 * white space. The first character is escaped as in JSON, where the value then stays the same. */
static void put_without_commands(struct buffer *out, struct text lines)
{
    const char *copied = lines.data, *end = lines.data + lines.len;
    for (const char *at = lines.data, *next; at < end; at = next) {
        const char *feed = memchr(at, '\n', (size_t)(end - at));
        next = feed ? feed + 1 : end;
        while (at < next && (*at == ' ' || may_be_ignored(*at)))
            at++;
        if (at < next && *at == ':' && after_pair(at, end))
            put_up_to_escape(out, &copied, at);
        for (; (at = memchr(at, '#', (size_t)(next - at))); at++)
            if (opens_bracketed_command(at, end))
                put_up_to_escape(out, &copied, at);
    }
    buffer_append(out, copied, (size_t)(end - copied));
}

/* Replaces whole lines with the same, escaped. */
static void escape_commands(struct buffer *lines)
{
    struct buffer escaped = { .failed = lines->failed };
    put_without_commands(&escaped, buffer_text(lines));
    buffer_free(lines);
    *lines = escaped;
}

void put_count(struct buffer *out, size_t count, const char *one, const char *many)
{
    buffer_printf(out, "%zu %s", count, count == 1 ? one : many);
}

static void (*write_log_line)(struct text line);

void terminal_start_log(void (*write_line)(struct text line))
{
    write_log_line = write_line;
}

void put_log_prefix(struct buffer *out, const char *level)
{
    char stamp[sizeof "2006-01-02T15:04:05Z"];
    struct tm utc;
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &utc));
    buffer_printf(out, "%s %s ", stamp, level);
}

bool may_give_results(void)
{
    return write_log_line || !memory_has_run_out();
}

bool terminal_finish(void)
{
    if (!may_give_results())
        fputs(no_memory_line, stderr);
    return may_give_results();
}

bool had_memory_since(size_t failures)
{
    return memory_failures() == failures || complain("out of memory");
}

static atomic_bool shows_progress;

void end_progress(void)
{
    if (atomic_exchange(&shows_progress, false))
        fputs("\r\033[K", stderr);
}

void show_progress(const char *format, ...)
{
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0))
        return;
    char words[64];
    va_list args;
    va_start(args, format);
    vsnprintf(words, sizeof words, format, args);
    va_end(args);
    struct buffer line = { 0 };
    put_printable(&line, text_of(words));
    fprintf(stderr, "\r\033[Kosfilter: %s", buffer_string(&line));
    shows_progress = true;
    buffer_free(&line);
}

PRINTF_LIKE(2, 0) static void print_line(const char *level, const char *format, va_list args)
{
    struct buffer line = { 0 }, message = { 0 };
    if (write_log_line)
        put_log_prefix(&line, level);
    else
        buffer_puts(&line, "osfilter: ");
    buffer_vprintf(&message, format, args);
    put_printable(&line, buffer_text(&message));
    buffer_putc(&line, '\n');
    escape_commands(&line);
    struct text whole =
        line.failed || message.failed ? text_of(no_memory_line) : buffer_text(&line);
    end_progress();
    if (write_log_line)
        write_log_line(whole);
    else if (may_give_results())
        fwrite(whole.data, 1, whole.len, stderr);
    buffer_free(&line);
    buffer_free(&message);
}

bool complain(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line("error", format, args);
    va_end(args);
    return false;
}

void inform(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line("info", format, args);
    va_end(args);
}

static bool flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    return complain("cannot write to standard output: %s", strerror(errno));
}

bool print_verbatim(struct buffer *out)
{
    bool is_whole = !out->failed && may_give_results();
    if (is_whole)
        fwrite(buffer_text(out).data, 1, out->len, stdout);
    buffer_free(out);
    return is_whole ? flush_output() : complain("out of memory");
}

bool print_buffer(struct buffer *out)
{
    escape_commands(out);
    return print_verbatim(out);
}

void print_part(struct buffer *out)
{
    enum {
        LARGE = 64 << 10
    };

    if (out->len < LARGE || out->failed || !may_give_results())
        return;
    escape_commands(out);
    if (out->failed)
        return;
    /* Flushed, or a line on standard error could come in the middle of one of these. */
    fwrite(out->data, 1, out->len, stdout);
    fflush(stdout);
    out->len = 0;
}

static int take_json(const char *data, size_t len, void *out)
{
    if (!buffer_append(out, data, len))
        return -1;
    if (text_is((struct text){ data, len }, "\n"))
        print_part(out);
    return 0;
}

bool print_json(json_t *report)
{
    struct buffer out = { 0 };
    if (!report ||
        json_dump_callback(report, take_json, &out, JSON_INDENT(2) | JSON_ENSURE_ASCII) != 0)
        out.failed = true;
    json_decref(report);
    buffer_putc(&out, '\n');
    return print_buffer(&out);
}

bool wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(refusal && refusal[0]) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}
