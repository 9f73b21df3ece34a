#include "commands/commands.h"

#include "compute/problem.h"

static void run(const struct arguments *arguments, struct failure *failure) {
    struct engine engine = engine_parse(arguments, WMSM_DEVICE_AUTO);
    struct problem problem;
    struct solution solution;
    struct drafts drafts = {0};
    problem_open(arguments, &problem);
    struct draft *output = solution_draft(&drafts, arguments);
    if (!failed(failure) && problem_solve(&problem, &engine, 0, problem.count, &solution, failure))
        solution_print(&problem, &solution, NULL, output, arguments);
    drafts_close(&drafts, failure);
    problem_close(&problem);
}

const struct subcommand compute_command = {
    .name = "compute",
    .summary = "compute one MSM over files of points and scalars",
    .synopsis = "--curve NAME --points FILE --scalars FILE [OPTION...]",
    .groups = {&input_options, &output_options, &engine_options},
    .examples =
        "  wmsm compute --curve bn254 --points points.bin --scalars scalars.bin\n"
        "  wmsm compute --curve bn254 --points key.zkey --section A --scalars w.wtns --device gpu\n"
        "  wmsm compute --curve bls12-381 --points trusted_setup.txt --points-format kzg-setup \\\n"
        "               --scalars blob.hex --scalars-format blob\n"
        "  seq 100 | wmsm compute --points tau.ptau --count 100 --scalars - --scalars-format "
        "text\n",
    .run = run,
};
