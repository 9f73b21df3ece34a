/* rapidsnark's command: `wmsm prove`, with exactly four arguments and status 1 for any failure. */
#include "commands/commands.h"
#include "device.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 5) {
        (void)fputs("Usage: prover KEY.zkey WITNESS.wtns PROOF.json PUBLIC.json\n", stderr);
        return EXIT_FAILURE;
    }
    struct failure failure = {0};
    wmsm_device device;
    if (device_from_environment(&device, &failure)) {
        char option[32];
        (void)snprintf(option, sizeof option, "--device=%s", device_word(device));
        char *words[] = {argv[0], option, (char[]){"--"}, argv[1], argv[2], argv[3], argv[4]};
        command_run(&prove_command, "prover", sizeof words / sizeof *words, words, &failure);
    }
    if (failed(&failure)) (void)fprintf(stderr, "prover: %s\n", failure.message);
    if (failure.status == STATUS_INTERRUPTED) (void)raise(SIGINT);
    return failed(&failure) ? EXIT_FAILURE : EXIT_SUCCESS;
}
