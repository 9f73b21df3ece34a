/* The commands of `wmsm`, one to a file. */
#ifndef WMSM_CLI_COMMANDS_H
#define WMSM_CLI_COMMANDS_H

#include "base/command.h"

extern const struct subcommand bench_command, compute_command, demo_command, devices_command,
    generate_command, inspect_command, ntt_command, plan_command, prove_command, selftest_command,
    shader_command, tune_command, verify_command;

#endif
