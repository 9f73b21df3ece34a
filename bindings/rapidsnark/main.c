/* rapidsnark's command: `wmsm prove`, with exactly four arguments and status 1 for any failure. */
#include "commands/commands.h"
#include "shared.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 5) {
        (void)fputs("Usage: prover KEY.zkey WITNESS.wtns PROOF.json PUBLIC.json\n", stderr);
        return EXIT_FAILURE;
    }
    char *device = getenv(DEVICE_VARIABLE);
    char *words[] = {argv[0],
                     (char[]){"--device"},
                     device && *device ? device : (char[]){"auto"},
                     (char[]){"--"},
                     argv[1],
                     argv[2],
                     argv[3],
                     argv[4]};
    struct failure failure = {0};
    command_run(&prove_command, "prover", sizeof words / sizeof *words, words, &failure);
    if (failed(&failure)) (void)fprintf(stderr, "prover: %s\n", failure.message);
    if (failure.status == STATUS_INTERRUPTED) (void)raise(SIGINT);
    return failed(&failure) ? EXIT_FAILURE : EXIT_SUCCESS;
}
