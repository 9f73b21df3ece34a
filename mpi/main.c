/* wmsm-mpi: each rank sums one shard of the terms, and rank 0 adds up the partial sums.
 * MPI's default error handler ends the job, so its calls need no checks. */
#include "base/command.h"
#include "base/curves.h"
#include "base/output.h"
#include "base/system.h"
#include "compute/problem.h"
#include "neighbours.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int rank, ranks;

/* What a rank sends, as bytes: all ranks must run the same build. */
struct shard {
    uint64_t view[4]; /* curve, size and both offsets: all ranks must agree on them */
    uint64_t first, count;
    struct solution solution;
};

static bool solve_shard(const struct problem *problem, const struct engine *engine,
                        struct shard *shard, struct failure *failure) {
    uint64_t index = (uint64_t)rank, each = problem->count / (uint64_t)ranks;
    uint64_t longer = problem->count % (uint64_t)ranks; /* these first shards get one more */
    *shard = (struct shard){
        {problem->curve, problem->count, problem->offsets[POINTS], problem->offsets[SCALARS]},
        .first = index * each + (index < longer ? index : longer),
        .count = each + (index < longer)};
    return problem_solve(problem, engine, shard->first, shard->count, &shard->solution, failure);
}

/* A blocking gather would spin on the cores that slower ranks still need. */
static void gather(const struct shard *own, struct shard *all) {
    MPI_Request request;
    MPI_Igather(own, sizeof *own, MPI_BYTE, all, sizeof *own, MPI_BYTE, 0, MPI_COMM_WORLD,
                &request);
    int done;
    while (MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE), !done)
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static json_t *describe(const struct shard *shard) {
    json_t *object = json_pack("{sI sI sf sf}", "first", (json_int_t)shard->first, //
                               "n", (json_int_t)shard->count,                      //
                               "ms", shard->solution.ms,                           //
                               "load_ms", shard->solution.load_ms);
    report_to_json(&shard->solution.report, object);
    return object;
}

/* The times are the slowest rank's, and the device is rank 0's. */
static void print_total(const struct problem *problem, const struct shard *shards,
                        struct draft *output, const struct arguments *arguments) {
    struct solution total = shards[0].solution;
    size_t point_bytes = plain_point_bytes(problem->curve);
    uint8_t *parts = allocate((uint64_t)ranks, point_bytes);
    json_t *list = json_array(), *more = json_pack("{so}", "ranks", list);
    for (int i = 0; i < ranks; i++) {
        const struct solution *part = &shards[i].solution;
        if (memcmp(shards[i].view, shards[0].view, sizeof shards->view) != 0)
            failure_set(arguments->failure, STATUS_INPUT,
                        "rank %d has another curve, count or offset than rank 0; every rank needs "
                        "the same options and files",
                        i);
        memcpy(parts + (size_t)i * point_bytes, part->sum, point_bytes);
        if (part->ms > total.ms) total.ms = part->ms;
        if (part->load_ms > total.load_ms) total.load_ms = part->load_ms;
        if (i > 0 && part->report.fell_back) warn("rank %d: %s", i, part->report.note);
        json_array_append_new(list, describe(&shards[i]));
    }
    wmsm_error error;
    if (!failed(arguments->failure) &&
        succeeded(wmsm_points_sum(problem->curve, NULL, parts, (size_t)ranks, total.sum, &error),
                  &error, arguments->failure))
        solution_print(problem, &total, more, output, arguments);
    json_decref(more);
    free(parts);
}

static void run(const struct arguments *arguments, struct failure *failure) {
    struct neighbours neighbours = neighbours_find();
    struct engine engine = engine_parse(arguments, WMSM_DEVICE_AUTO);
    struct problem problem;
    struct shard own;
    struct drafts drafts = {0};
    problem_open(arguments, &problem);
    struct draft *output = rank == 0 ? solution_draft(&drafts, arguments) : NULL;
    if (!failed(failure) && neighbours_divide(neighbours, &engine, failure) &&
        solve_shard(&problem, &engine, &own, failure)) {
        struct shard *all = allocate(rank == 0 ? (uint64_t)ranks : 0, sizeof *all);
        gather(&own, all);
        if (rank == 0) print_total(&problem, all, output, arguments);
        free(all);
    }
    drafts_close(&drafts, failure);
    problem_close(&problem);
}

static const struct subcommand command = {
    .summary = "compute one MSM over the ranks of an MPI job",
    .synopsis = "--curve NAME --points FILE --scalars FILE [OPTION...]",
    .groups = {&input_options, &output_options, &engine_options},
    .examples =
        "  mpirun -n 4 --bind-to none wmsm-mpi --curve bn254 --points p.bin --scalars s.bin\n"
        "  mpirun --host a:2,b:2 --bind-to none wmsm-mpi --points key.zkey --section A \\\n"
        "         --scalars w.wtns --device gpu:0,1 --json\n",
    .run = run,
};

int main(int argc, char **argv) {
    int threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    /* So that a `wmsm compute ...` line works with only its first word changed. */
    int skipped = argc > 1 && strcmp(argv[1], "compute") == 0;
    struct failure failure = {0};
    command_run(&command, "wmsm-mpi", argc - skipped, argv + skipped, &failure);
    if (failed(&failure)) {
        (void)fprintf(stderr, "wmsm-mpi: rank %d: %s\n", rank, failure.message);
        /* Other ranks may still be computing, or waiting for this one; stop them. */
        if (ranks > 1) MPI_Abort(MPI_COMM_WORLD, (int)failure.status);
    }
    MPI_Finalize();
    return (int)failure.status;
}
