/* What a command declares, and how it is run. */
#ifndef WMSM_CLI_COMMAND_H
#define WMSM_CLI_COMMAND_H

#include "base/arguments.h"

#define MAX_OPTION_GROUPS 4
#define MAX_OPERANDS 4

struct subcommand {
    const char *name;
    const char *summary;
    const char *synopsis;
    const char *operands[MAX_OPERANDS + 1]; /* the names of its arguments that are no options */
    const struct option_group *groups[MAX_OPTION_GROUPS + 1];
    const char *examples;
    void (*run)(const struct arguments *arguments, struct failure *failure);
};

/* Parses argv[1..], then prints the help or runs the command. `program` is "wmsm compute". */
void command_run(const struct subcommand *command, const char *program, int argc, char **argv,
                 struct failure *failure);

#endif
