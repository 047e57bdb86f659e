#include "options.h"

#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "command.h"
#include "parts/help.h"
#include "settings/describe.h"
#include "settings/list.h"

/* What getopt_long returns: a setting's id or a command option's index, above these bases. */
enum { OPERAND = 1, FIRST_SETTING = 256, FIRST_OPTION = FIRST_SETTING + SX_SETTING_COUNT };
enum { MOST_OPTIONS = 32 };

typedef struct {
    const command_syntax *syntax;
    command_line *line;
    int argc;
    char **argv;
    struct option table[MOST_OPTIONS + SX_SETTING_COUNT + 2]; /* with help, and the end */
    char setting_names[SX_SETTING_COUNT][SX_OPTION_NAME];
} parser;

int usage_error(const command_syntax *syntax, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *command = syntax->usage + strspn(syntax->usage, "-");
    note("%s (see bench %.*s --help)", message, (int)strcspn(command, " \n"), command);
    return EXIT_USAGE;
}

static void fill_table(parser *p) {
    struct option *entry = p->table;
    for (size_t i = 0; i < sx_min(p->syntax->option_count, MOST_OPTIONS); i++) {
        const command_option *option = &p->syntax->options[i];
        int argument = option->flag ? no_argument : required_argument;
        *entry++ = (struct option){option->name, argument, NULL, FIRST_OPTION + (int)i};
    }
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        int argument = sx_settings[id].type == SX_TYPE_FLAG ? optional_argument : required_argument;
        if (p->syntax->settings & SX_SETTING_BIT(id))
            *entry++ = (struct option){sx_setting_option(id, p->setting_names[id]), argument, NULL,
                                       FIRST_SETTING + (int)id};
    }
    *entry = (struct option){"help", no_argument, NULL, 'h'};
}

static int refuse_option(const parser *p, const char *word) {
    char name[2 * SX_OPTION_NAME];
    const char *start = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    sx_guess guess = {.typed = name};
    for (const struct option *entry = p->table; entry->name; entry++) {
        if (start == word + 2 && strcmp(name, entry->name) == 0)
            return usage_error(p->syntax, "--%s takes no value", name);
        sx_guess_offer(&guess, entry->name);
    }
    if (sx_setting_find(name) < SX_SETTING_COUNT && !(guess.best && guess.distance == 0))
        return usage_error(p->syntax, "--%s is not an option of this command", name);
    if (guess.best)
        return usage_error(p->syntax, "unknown option %s: did you mean --%s?", word, guess.best);
    return usage_error(p->syntax, "unknown option %s", word);
}

/* Options are spelled as freely as a sweep file's keys: if the next word is --Max_Epochs, it is
 * rewritten in place. False for an unknown option, abbreviations included, which getopt_long would
 * take until a new option made them ambiguous. */
static bool respell_next(const parser *p) {
    char *word = optind < p->argc ? p->argv[optind] : NULL;
    if (!word || word[0] != '-' || !word[1] || strcmp(word, "--") == 0 || strcmp(word, "-h") == 0)
        return true;
    char name[2 * SX_OPTION_NAME];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    for (const struct option *entry = p->table; word[1] == '-' && entry->name; entry++) {
        if (sx_same_word(name, entry->name)) {
            memcpy(word + 2, entry->name, strlen(entry->name));
            return true;
        }
    }
    return false;
}

static int take_choice(const parser *p, const command_option *option, const char *text) {
    char choices[256] = "";
    for (int i = 0; option->choices[i]; i++) {
        if (sx_same_word(text, option->choices[i])) {
            *option->choice = i;
            return EXIT_DONE;
        }
        size_t used = strlen(choices);
        const char *joint = option->choices[i + 1] ? ", " : " or ";
        snprintf(choices + used, sizeof choices - used, "%s%s", i ? joint : "", option->choices[i]);
    }
    return usage_error(p->syntax, "--%s cannot be '%s': it takes %s", option->name, text, choices);
}

static int take_number(const parser *p, const command_option *option, const char *text) {
    double number;
    bool valid = sx_parse_double(text, &number);
    if (valid && option->real)
        *option->real = number;
    else if (valid && number >= 1 && number <= INT_MAX && number == floor(number))
        *option->count = (int)number;
    else
        return usage_error(p->syntax, "--%s cannot be '%s': it takes a %s", option->name, text,
                           option->real ? "number" : "whole number from 1");
    return EXIT_DONE;
}

static int take_option(const parser *p, const command_option *option, const char *text) {
    if (option->flag)
        *option->flag = true;
    else if (option->text)
        *option->text = text;
    else if (option->choice)
        return take_choice(p, option, text);
    else if (!option->list)
        return take_number(p, option, text);
    else if (option->list->count < MOST_REPEATS)
        option->list->items[option->list->count++] = text;
    else
        return usage_error(p->syntax, "--%s is given more than %d times", option->name,
                           MOST_REPEATS);
    return EXIT_DONE;
}

/* A yes-or-no setting alone means yes, and takes the next word only if that is an answer. */
static const char *flag_value(const parser *p, sx_setting_id id) {
    sx_arena arena = {0};
    sx_list list;
    bool answered =
        optind < p->argc && sx_list_parse(&arena, id, p->argv[optind], &list, NULL) == SX_OK;
    sx_arena_free(&arena);
    return answered ? p->argv[optind++] : "yes";
}

/* The last of several wins, so that a script's options can be overridden. But whoever repeats
 * --drop means them all, and a column kept by mistake would spoil the model unseen. */
static int take_setting(const parser *p, sx_setting_id id, const char *text) {
    const char *name = p->setting_names[id];
    if (p->line->settings[id] && sx_settings[id].type == SX_TYPE_COLUMNS)
        return usage_error(p->syntax, "give --%s once, with commas between the columns", name);
    if (p->line->settings[id] && p->syntax->purpose == SX_FOR_SWEEP)
        note("--%s is given more than once, and only the last counts", name);
    p->line->settings[id] = text ? text : flag_value(p, id);
    return EXIT_DONE;
}

static int take(const parser *p, int code, const char *word) {
    if (code == OPERAND) {
        /* Gathered at the front of argv, where getopt_long has already been. */
        p->line->operands[p->line->operand_count++] = optarg;
        return EXIT_DONE;
    }
    if (code == '?')
        return refuse_option(p, word);
    /* `--out --force` lacks a value, and must not write a file named --force. */
    bool swallowed = optarg && optarg == p->argv[optind - 1] && strncmp(optarg, "--", 2) == 0;
    bool may_be_empty =
        code >= FIRST_OPTION && p->syntax->options[code - FIRST_OPTION].may_be_empty;
    if (code == ':' || swallowed || (optarg && !*optarg && !may_be_empty))
        return usage_error(p->syntax, "%.*s needs a value", (int)strcspn(word, "="), word);
    if (code >= FIRST_OPTION)
        return take_option(p, &p->syntax->options[code - FIRST_OPTION], optarg);
    return take_setting(p, (sx_setting_id)(code - FIRST_SETTING), optarg);
}

static int check_operands(const command_syntax *syntax, const command_line *line) {
    if (line->operand_count < syntax->least_operands)
        return usage_error(syntax, "an argument is missing: bench %.*s",
                           (int)strcspn(syntax->usage, "\n"), syntax->usage);
    if (line->operand_count > syntax->most_operands)
        return usage_error(syntax, "unexpected argument '%s'%s",
                           line->operands[syntax->most_operands],
                           syntax->settings ? "; quote a value that holds blanks" : "");
    return EXIT_DONE;
}

bool parse_command_line(const command_syntax *syntax, int argc, char **argv, command_line *line) {
    *line = (command_line){.operands = argv + 1};
    parser p = {.syntax = syntax, .line = line, .argc = argc, .argv = argv};
    fill_table(&p);
    while (optind < argc && line->exit_status == EXIT_DONE) {
        const char *word = argv[optind];
        /* "-" keeps the words in order, and ":" leaves the messages to us. */
        int code = respell_next(&p) ? getopt_long(argc, argv, "-:h", p.table, NULL) : '?';
        if (code == -1)
            break;
        if (code == 'h') {
            print_help(syntax);
            return false;
        }
        line->exit_status = take(&p, code, word);
    }
    if (line->exit_status != EXIT_DONE)
        return false;
    while (optind < argc) /* those after "--" */
        line->operands[line->operand_count++] = argv[optind++];
    line->exit_status = check_operands(syntax, line);
    return line->exit_status == EXIT_DONE;
}
