/* Usage: unload LIBRARY KEY.zkey
 * Uses the library as a plug-in, which its host unloads while the library's threads live on. */
#include "../include/prover.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static int use_once(const char *path, const char *key) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library) return PROVER_ERROR;
    int (*create)(void **, const char *, char *, unsigned long long);
    void (*destroy)(void *);
    void *const found[] = {dlsym(library, "groth16_prover_create_zkey_file"),
                           dlsym(library, "groth16_prover_destroy")};
    memcpy((void *)&create, (const void *)&found[0], sizeof create);
    memcpy((void *)&destroy, (const void *)&found[1], sizeof destroy);

    void *prover = NULL;
    const int status = create(&prover, key, NULL, 0);
    destroy(prover);
    dlclose(library);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 3 || use_once(argv[1], argv[2]) != PROVER_OK) return 1;
    /* Whether a thread runs into unmapped code is a matter of timing, and this is not. */
    if (dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD)) return use_once(argv[1], argv[2]);
    (void)fputs("the library was unmapped under its threads\n", stderr);
    return 1;
}
