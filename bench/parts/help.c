#include "parts/help.h"

#include <stdio.h>
#include <string.h>

#include "base/prose.h"
#include "settings/describe.h"

enum { WIDTH = 80, HELP_COLUMN = 24 };

/* The cursor stands at `indent`, where later lines start too. */
static void print_wrapped(const char *text, int indent) {
    int column = indent;
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n')
            column = printf("\n%*s", indent, "") - 1;
        if (*text)
            text++;
    }
    putchar('\n');
}

static void print_option(const char *name, const char *value, const char *help) {
    int column = printf("  --%s%s%s", name, value ? " " : "", sx_or_empty(value));
    if (column + 2 > HELP_COLUMN)
        column = printf("\n") - 1;
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(help, HELP_COLUMN);
}

static const char *value_name(sx_setting_id id) {
    static const char *const names[] = {[SX_TYPE_COUNT] = "N",
                                        [SX_TYPE_INT] = "N",
                                        [SX_TYPE_REAL] = "X",
                                        [SX_TYPE_FLAG] = "[WORD]",
                                        [SX_TYPE_CHOICE] = "WORD",
                                        [SX_TYPE_ALGORITHM] = "WORD",
                                        [SX_TYPE_BACKEND] = "WORD",
                                        [SX_TYPE_TEXT] = "NAME",
                                        [SX_TYPE_PATH] = "PATH",
                                        [SX_TYPE_MEANS] = "(X)/(X)",
                                        [SX_TYPE_COLUMNS] = "LIST",
                                        [SX_TYPE_DELIMITER] = "WORD",
                                        [SX_TYPE_CLASS_WEIGHT] = "WEIGHTS"};
    return names[sx_settings[id].type];
}

static void print_setting(sx_setting_id id, sx_purpose purpose) {
    const sx_setting *setting = &sx_settings[id];
    sx_phrase takes = sx_setting_takes(id), preset = sx_setting_default(id, purpose);
    char name[SX_OPTION_NAME], help[512];
    bool lists_words = *takes.text && (!sx_setting_is_numeric(id) || setting->words);
    snprintf(help, sizeof help, "%s%s%s%s%s%s", setting->help, lists_words ? ": " : "",
             lists_words ? takes.text : "", *preset.text ? " [" : "", preset.text,
             *preset.text ? "]" : "");
    print_option(sx_setting_option(id, name), value_name(id), help);
}

static void print_settings(const command_syntax *syntax) {
    const char *heading = NULL;
    for (sx_setting_id id = 0; id < SX_SETTING_COUNT; id++) {
        if (sx_settings[id].heading)
            heading = sx_settings[id].heading;
        if (!(syntax->settings & SX_SETTING_BIT(id)))
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        print_setting(id, syntax->purpose);
    }
}

static void print_examples(const char *text) {
    printf("\nExamples:\n");
    while (*text) {
        int length = (int)strcspn(text, "\n");
        printf("%s%.*s\n", length ? "  " : "", length, text);
        text += length + (text[length] == '\n');
    }
}

void print_help(const command_syntax *syntax) {
    printf("Usage: bench %s\n\n", syntax->usage);
    print_wrapped(syntax->about, 0);
    if (syntax->examples)
        print_examples(syntax->examples);
    printf("\nOptions%s:\n", syntax->settings ? " (defaults in brackets)" : "");
    for (size_t i = 0; i < syntax->option_count; i++)
        print_option(syntax->options[i].name, syntax->options[i].value, syntax->options[i].help);
    print_option("help", NULL, "show this text");
    print_settings(syntax);
}
