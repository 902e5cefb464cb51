#include "cli/util/flags.h"

#include <assert.h>
#include <getopt.h>

#include "cli/util/terminal.h"

enum {
    MAX_FLAGS = 48,
    FIRST_LONG_CODE = 256,
    HELP_COLUMN = 34,
};

/* The usage's flags in one list, and in the two forms that getopt_long takes. */
struct parser {
    const struct flag *flags[MAX_FLAGS];
    bool is_on_by_default[MAX_FLAGS];
    size_t count;
    struct option options[MAX_FLAGS + 1];
    char letters[sizeof "+=::" + MAX_FLAGS * (sizeof "x:" - 1)];
};

static void add_flag(struct parser *parser, const struct flag *flag)
{
    assert(parser->count < MAX_FLAGS);
    int code = flag->letter ? flag->letter : FIRST_LONG_CODE + (int)parser->count;
    parser->options[parser->count] =
        (struct option){ flag->name, flag->value ? required_argument : optional_argument, NULL,
                         code };
    parser->is_on_by_default[parser->count] = flag->on && *flag->on;
    parser->flags[parser->count++] = flag;
    if (flag->letter) {
        char *end = strchr(parser->letters, '\0');
        end[0] = flag->letter;
        end[1] = flag->value ? ':' : '\0';
    }
}

static const struct flag *flag_of(const struct parser *parser, int code)
{
    for (size_t i = 0; i < parser->count; i++)
        if (parser->options[i].val == code)
            return parser->flags[i];
    return NULL;
}

static bool print_help(const struct usage *usage, const struct parser *parser)
{
    struct buffer out = { 0 };
    buffer_printf(&out, "Usage: %s [FLAGS]%s%s\n\n%s", usage->command, usage->operands ? " " : "",
                  usage->operands ? usage->operands : "", usage->description);
    if (usage->describe_more)
        usage->describe_more(&out);
    buffer_puts(&out, "\nFlags:\n");
    for (size_t i = 0; i < parser->count; i++) {
        const struct flag *flag = parser->flags[i];
        size_t start = out.len;
        if (flag->letter)
            buffer_printf(&out, "  -%c, ", flag->letter);
        else
            buffer_puts(&out, "      ");
        buffer_printf(&out, "--%s %s", flag->name, flag->value ? flag->value : "");
        int padding = HELP_COLUMN - (int)(out.len - start);
        if (padding < 2) {
            buffer_putc(&out, '\n');
            padding = HELP_COLUMN;
        }
        buffer_printf(&out, "%*s%s%s\n", padding, "", flag->help,
                      parser->is_on_by_default[i] ? "; on by default" : "");
    }
    buffer_puts(&out, "\nA flag that is shown with no value also takes =true and =false.\n");
    buffer_printf(&out, "\nExamples:\n%s", usage->examples);
    return print_buffer(&out);
}

bool flags_complain(const struct usage *usage, const char *format, ...)
{
    struct buffer message = { 0 };
    va_list args;
    va_start(args, format);
    buffer_vprintf(&message, format, args);
    va_end(args);
    complain("%s; see '%s --help'", buffer_string(&message), usage->command);
    buffer_free(&message);
    return false;
}

const struct flag *flags_find(const struct flag *list, struct text name)
{
    for (const struct flag *flag = list; flag && flag->name; flag++)
        if (text_is(name, flag->name))
            return flag;
    return NULL;
}

const struct flag *usage_find_flag(const struct usage *usage, struct text name)
{
    const struct flag *flag = NULL;
    for (size_t i = 0; !flag && i < COUNT_OF(usage->flags); i++)
        flag = flags_find(usage->flags[i], name);
    return flag;
}

static bool is_among(const char *choices, struct text value)
{
    for (const char *choice = choices;; choice++) {
        size_t len = strcspn(choice, "|");
        if (text_equal((struct text){ choice, len }, value))
            return true;
        choice += len;
        if (!*choice)
            return false;
    }
}

bool flag_allows(const struct flag *flag, struct text value)
{
    return !strchr(flag->value, '|') || is_among(flag->value, value);
}

void flag_set_string(const struct flag *flag, const char *value)
{
    if (flag->strings)
        buffer_append(flag->strings, &value, sizeof value);
    else
        *flag->string = value;
}

/* The spellings are those of kubectl. */
static bool set_switch(const struct usage *usage, const struct flag *flag, const char *value)
{
    *flag->on = !value || is_among("true|True|TRUE|t|T|1", text_of(value));
    return *flag->on || is_among("false|False|FALSE|f|F|0", text_of(value)) ||
           flags_complain(usage, "--%s takes true or false, not \"%s\"", flag->name, value);
}

static bool set_flag(const struct usage *usage, const struct flag *flag, const char *value)
{
    if (usage->given)
        buffer_append(usage->given, &flag, sizeof(const struct flag *));
    if (!flag->value)
        return set_switch(usage, flag, value);
    if (!flag_allows(flag, text_of(value)))
        return flags_complain(usage, "--%s takes %s, not \"%s\"", flag->name, flag->value, value);
    flag_set_string(flag, value);
    return true;
}

static bool refuse_flag(const struct usage *usage, const struct parser *parser, const char *typed)
{
    const struct flag *flag = flag_of(parser, optopt);
    if (flag)
        return flags_complain(usage, "--%s needs a value", flag->name);
    if (optopt)
        return flags_complain(usage, "unknown flag -%c", optopt);
    /* What follows "=" may be a secret that was meant for another program. */
    return flags_complain(usage, "unknown flag %.*s", (int)strcspn(typed, "="), typed);
}

/* getopt_long takes any unique prefix, which a flag added later could make ambiguous. */
static bool is_abbreviated(const struct flag *flag, char **argv)
{
    const char *typed = argv[optind - 1] == optarg ? argv[optind - 2] : argv[optind - 1];
    return strcspn(typed, "=") != strlen("--") + strlen(flag->name);
}

/* To getopt_long, the end of -A=false is a flag "=" with a value. */
static void start_parser(struct parser *parser, const struct usage *usage, bool stops_at_operand)
{
    snprintf(parser->letters, sizeof parser->letters, "%s=::", stops_at_operand ? "+" : "");
    for (size_t i = 0; i < COUNT_OF(usage->flags); i++)
        for (const struct flag *flag = usage->flags[i]; flag && flag->name; flag++)
            add_flag(parser, flag);
    optind = 0;
    opterr = 0;
}

const char *flags_first_operand(const struct usage *usage, int argc, char **argv)
{
    struct parser parser = { 0 };
    start_parser(&parser, usage, true);
    while (getopt_long(argc, argv, parser.letters, parser.options, NULL) != -1)
        continue;
    return optind < argc ? argv[optind] : NULL;
}

/* Sets the flag for which getopt_long has just given `code`. As in kubectl, -o=json is -o json. */
static bool set_short_flag(const struct usage *usage, const struct parser *parser, int code,
                           char **argv)
{
    const char *typed = argv[optind - 1], *value = optarg ? optarg : "";
    const struct flag *flag = flag_of(parser, code == '=' ? typed[strcspn(typed, "=") - 1] : code);
    if (!flag)
        return flags_complain(usage, "unknown flag -=");
    if (flag->value)
        return set_flag(usage, flag, value != typed && value[0] == '=' ? value + 1 : value);
    return set_flag(usage, flag, code == '=' ? value : "true");
}

enum parsed flags_parse(const struct usage *usage, int argc, char **argv, struct operands *operands)
{
    bool wants_help = false;
    const struct flag help = { "help", NULL, "show this help", 'h', .on = &wants_help };
    struct parser parser = { 0 };
    start_parser(&parser, usage, usage->stops_at_operand);
    add_flag(&parser, &help);

    for (;;) {
        int long_index = -1;
        int code = getopt_long(argc, argv, parser.letters, parser.options, &long_index);
        if (code == -1)
            break;
        const struct flag *flag = flag_of(&parser, code);
        if (flag && long_index >= 0 && is_abbreviated(flag, argv)) {
            flags_complain(usage, "write --%s in full", flag->name);
            return PARSED_BADLY;
        }
        if (!(flag && long_index >= 0 ? set_flag(usage, flag, optarg)
              : code == '?'           ? refuse_flag(usage, &parser, argv[optind - 1])
                                      : set_short_flag(usage, &parser, code, argv)))
            return PARSED_BADLY;
    }
    if (wants_help)
        return print_help(usage, &parser) ? PARSED_HELP : PARSED_BADLY;
    optind += usage->names_itself;
    if (!usage->operands && !usage->names_itself && optind < argc) {
        flags_complain(usage, "unexpected argument \"%s\"", argv[optind]);
        return PARSED_BADLY;
    }
    *operands = (struct operands){ argv + optind, (size_t)(argc - optind) };
    return PARSED;
}
