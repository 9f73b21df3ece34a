#include "base/command.h"

#include "base/cleanup.h"
#include "base/system.h"

#include <popt.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_GROUP_OPTIONS 32
#define HELP (MAX_OPTION_GROUPS * MAX_GROUP_OPTIONS + 1)

/* popt's view of a command. It returns an option as 1 + its place in `options`. */
struct tables {
    struct poptOption groups[MAX_OPTION_GROUPS + 2];
    struct poptOption options[MAX_OPTION_GROUPS][MAX_GROUP_OPTIONS];
};

static void fill_tables(const struct subcommand *command, struct tables *tables) {
    tables->groups[0] = (struct poptOption){"help", 'h', .val = HELP, .descrip = "show this help"};
    for (int g = 0; command->groups[g]; g++) {
        const struct option_group *group = command->groups[g];
        tables->groups[g + 1] = (struct poptOption){
            .argInfo = POPT_ARG_INCLUDE_TABLE, .arg = tables->options[g], .descrip = group->title};
        for (int i = 0; group->options[i].name; i++) {
            const struct option *option = &group->options[i];
            tables->options[g][i] =
                (struct poptOption){.longName = option->name,
                                    .argInfo = option->value ? POPT_ARG_STRING : POPT_ARG_NONE,
                                    .val = 1 + g * MAX_GROUP_OPTIONS + i,
                                    .descrip = option->help,
                                    .argDescrip = option->value};
        }
    }
}

/* True if the command should run. */
static bool parse(const struct subcommand *command, const char *program, poptContext parser,
                  struct arguments *arguments) {
    int code;
    while ((code = poptGetNextOpt(parser)) > 0 && code != HELP) {
        const struct option_group *group = command->groups[(code - 1) / MAX_GROUP_OPTIONS];
        char *value = poptGetOptArg(parser);
        arguments_add(arguments, group->options[(code - 1) % MAX_GROUP_OPTIONS].name, value);
        free(value);
    }
    if (code == HELP) {
        printf("%s: %s\n\n", program, command->summary);
        poptPrintHelp(parser, stdout, 0);
        printf("\nExamples:\n%s", command->examples);
        return false;
    }
    if (code < -1)
        return fail_input(arguments->failure, "%s: %s; see `%s --help`", poptBadOption(parser, 0),
                          poptStrerror(code), program);
    for (const char *const *operand = command->operands; *operand && poptPeekArg(parser); operand++)
        arguments_add(arguments, *operand, poptGetArg(parser));
    if (poptPeekArg(parser))
        return fail_input(arguments->failure, "%s: unexpected argument; see `%s --help`",
                          poptPeekArg(parser), program);
    return true;
}

static void *allocate_for_json(size_t size) { return allocate(size, 1); }

void command_run(const struct subcommand *command, const char *program, int argc, char **argv,
                 struct failure *failure) {
    cleanup_install();
    json_set_alloc_funcs(allocate_for_json, free);
    struct tables tables = {0};
    fill_tables(command, &tables);

    const char **words = (const char **)allocate((uint64_t)argc + 1, sizeof *words);
    words[0] = program;
    for (int i = 1; i < argc; i++) words[i] = argv[i];
    poptContext parser = poptGetContext(NULL, argc, words, tables.groups, POPT_CONTEXT_NO_EXEC);
    poptSetOtherOptionHelp(parser, command->synopsis);

    struct arguments arguments = {json_object(), failure};
    if (parse(command, program, parser, &arguments)) command->run(&arguments, failure);
    json_decref(arguments.values);
    poptFreeContext(parser);
    free((void *)words);
    if (fflush(stdout) != 0 || ferror(stdout))
        failure_set(failure, STATUS_SYSTEM, "cannot write to standard output");
}
