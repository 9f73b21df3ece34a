#include "base/curves.h"
#include "base/system.h"
#include "commands/commands.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <wmsm/wmsm.h>

static const struct subcommand *const commands[] = {
    &prove_command,    &verify_command,  &compute_command,  &ntt_command,  &bench_command,
    &plan_command,     &devices_command, &selftest_command, &tune_command, &shader_command,
    &generate_command, &inspect_command, &demo_command};

static void print_help(FILE *stream) {
    (void)fputs("wmsm: MSMs, NTTs and Groth16 proofs on any GPU, through WebGPU, or on the CPU\n\n"
                "Usage: wmsm COMMAND [OPTION...]\n\n",
                stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        (void)fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    (void)fputs("\nCurves:", stream);
    for (wmsm_curve curve = 1; curve_name(curve); curve++)
        (void)fprintf(stream, "%s%s", curve % 6 == 1 ? "\n  " : " ", curve_name(curve));
    (void)fputs("\n\nExamples:\n"
                "  wmsm demo\n"
                "  wmsm prove circuit.zkey witness.wtns proof.json public.json\n"
                "  wmsm compute --curve bn254 --points key.zkey --section A --scalars w.wtns\n"
                "  wmsm bench --curve bls12-381 --log-n 16,20\n\n"
                "`wmsm COMMAND --help` has the options of each command.\n"
                "Exit status: 0 done; 1 the device or the system failed; 2 bad input or usage;\n"
                "3 a proof is invalid.\n",
                stream);
}

static bool either(const char *word, const char *one, const char *other) {
    return strcmp(word, one) == 0 || strcmp(word, other) == 0;
}

static void run(int argc, char **argv, struct failure *failure) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[0], commands[i]->name) != 0) continue;
        char program[32];
        (void)snprintf(program, sizeof program, "wmsm %s", commands[i]->name);
        command_run(commands[i], program, argc, argv, failure);
        return;
    }
    failure_set(failure, STATUS_INPUT, "%s: unknown command; see `wmsm --help`", argv[0]);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return STATUS_INPUT;
    }
    struct failure failure = {0};
    if (strcmp(argv[1], "help") == 0 && argc > 2) {
        run(2, (char *[]){argv[2], (char[]){"--help"}}, &failure);
    } else if (either(argv[1], "--help", "-h") || strcmp(argv[1], "help") == 0) {
        print_help(stdout);
    } else if (either(argv[1], "--version", "-V")) {
        printf("wmsm %s\n", wmsm_version());
    } else {
        run(argc - 1, argv + 1, &failure);
    }
    if (failed(&failure)) (void)fprintf(stderr, "wmsm: %s\n", failure.message);
    /* A calling shell script stops too only if we die of the signal, rather than exit. */
    if (failure.status == STATUS_INTERRUPTED) (void)raise(SIGINT);
    return (int)failure.status;
}
