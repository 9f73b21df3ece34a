/* One MSM over files, from its options to its printed sum, for `wmsm compute` and `wmsm-mpi`. */
#ifndef WMSM_CLI_PROBLEM_H
#define WMSM_CLI_PROBLEM_H

#include "engine/engine.h"
#include "files/drafts.h"
#include "files/items.h"

extern const struct option_group input_options, output_options;

struct problem {
    struct file files[2];  /* by kind; the second stays empty if both are in one file */
    struct file bodies[2]; /* by kind: what follows --points-skip and --scalars-skip */
    struct items items[2]; /* by kind */
    uint64_t offsets[2];   /* by kind */
    uint64_t count;
    wmsm_curve curve;
    wmsm_check check;
    bool in_subgroup;
    const char *result_format; /* may be NULL */
    wmsm_encoding result_encoding;
};

/* Maps the files and reads their headers. Close it whether or not that succeeds; do not move it. */
bool problem_open(const struct arguments *arguments, struct problem *problem);
void problem_close(struct problem *problem);

struct solution {
    uint8_t sum[WMSM_MAX_POINT_BYTES]; /* in "le" */
    wmsm_report report;
    double load_ms, ms;
};

/* The sum of terms first .. first + count - 1. It touches no others in a mapped file. */
bool problem_solve(const struct problem *problem, const struct engine *engine, uint64_t first,
                   uint64_t count, struct solution *solution, struct failure *failure);

/* Opens --output, if it is given, so that a bad one is refused before the work. */
struct draft *solution_draft(struct drafts *drafts, const struct arguments *arguments);

/* Prints the solution, and writes it to `output`. That and `more`, further members for the JSON,
 * may be NULL. */
void solution_print(const struct problem *problem, const struct solution *solution, json_t *more,
                    struct draft *output, const struct arguments *arguments);

/* `sum`, in "le", as the members infinity, x and y. */
void point_to_json(wmsm_curve curve, const uint8_t *sum, json_t *object);
/* Those members as lines. */
void print_point(const json_t *object);

#endif
