/* wmsm-mpi on this machine alone. The argument names the device. */
#include "sample.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

/* Ranks talk through shared memory, and the launcher keeps to the loopback interface. */
#define MPIRUN                                                                                     \
    WMSM_MPIEXEC                                                                                   \
    " --oversubscribe --bind-to none --timeout 300 --mca pml ob1 --mca btl self,vader"             \
    " --mca oob_tcp_if_include 127.0.0.0/8"
#define RANK WMSM_MPI_PROGRAM " --curve bn254 " SAMPLE_FILES " --json"

static void the_shards_add_up(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    for (int ranks = 1; ranks <= 3; ranks++) {
        const json_t *result = json_of(run(MPIRUN " -n %d " RANK " --device cpu", ranks)), *shard;
        assert_point(result, sample->curve, sample->sum);
        assert_int_equal(json_array_size(array_of(result, "ranks", 1)), ranks);
        size_t index;
        int next = 0;
        json_array_foreach(array_of(result, "ranks", 1), index, shard) {
            assert_int_equal((int)number_of(shard, "first"), next);
            assert_true((int)number_of(shard, "n") >= SAMPLE_TERMS / ranks);
            next += (int)number_of(shard, "n");
        }
        assert_int_equal(next, SAMPLE_TERMS);
    }
}

static void a_rank_may_have_no_terms(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    assert_point(json_of(run(MPIRUN " -n 3 " RANK " --offset 4 --scalars-offset 7 --count 2")),
                 sample->curve, sample_sum(sample, 4, 7, 2));
}

static void a_rank_reads_only_its_shard(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    sample_plant(sample, 15, (uint8_t[64]){1});
    assert_int_equal(rename("p.bin", "first-half.bin"), 0);
    sample_plant(sample, 5, (uint8_t[64]){1});
    assert_point(json_of(run(MPIRUN " -n 1 " RANK " --points first-half.bin : -n 1 " RANK)),
                 sample->curve, sample->sum);
}

static void a_failing_rank_fails_the_job(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    assert_refused(run(MPIRUN " -n 1 " RANK " : -n 1 " RANK " --points absent"),
                   "rank 1: absent: No such file");
    assert_refused(run(MPIRUN " -n 1 " RANK " : -n 1 " RANK " --pionts"), "rank 1: --pionts");
    assert_refused(run(MPIRUN " -n 1 " RANK " : -n 1 " RANK " --count 8"), "rank 1 has another");
    assert_fails(run(MPIRUN " -n 2 " RANK " : -n 1 -x VK_DRIVER_FILES=none " RANK " --device gpu"),
                 1, "rank 2: |GPU");
    sample_plant(sample, 17, (uint8_t[64]){1});
    assert_refused(run(MPIRUN " -n 3 " RANK), "rank 2: p.bin: point 17: |not on the curve");
}

/* The rank has joined the job by the time that it opens its points, which are a pipe. */
static void a_killed_rank_leaves_none_waiting(void **state) {
    (void)state;
    sample_create(WMSM_BN254);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    write_text("doomed", "\"$@\" & exec 3>pipe; kill -9 $!; kill -9 $$");
    assert_fails(run(MPIRUN " -n 2 " RANK " : -n 1 sh doomed " RANK " --points pipe"),
                 128 + SIGKILL, "");
}

static void ranks_may_use_different_devices(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    const json_t *result =
        json_of(run(MPIRUN " -n 1 " RANK " --device cpu : -n 2 " RANK
                           " --device gpu:0,0 --accumulator xyzz --field shadow"));
    assert_point(result, sample->curve, sample->sum);
    for (size_t i = 0; i < 3; i++)
        assert_string_equal(text_of(json_array_get(array_of(result, "ranks", 3), i), "device"),
                            i ? "gpu" : "cpu");
}

int main(int argc, char **argv) {
    const struct CMUnitTest on_gpu[] = {cmocka_unit_test(ranks_may_use_different_devices)};
    const struct CMUnitTest on_cpu[] = {
        cmocka_unit_test(the_shards_add_up),
        cmocka_unit_test(a_rank_may_have_no_terms),
        cmocka_unit_test(a_rank_reads_only_its_shard),
        cmocka_unit_test(a_failing_rank_fails_the_job),
        cmocka_unit_test(a_killed_rank_leaves_none_waiting),
    };
    /* Containers run tests as root. */
    setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 1);
    setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 1);
    if (argc > 1 && strcmp(argv[1], "gpu") == 0)
        return cmocka_run_group_tests(on_gpu, enter_scratch, leave_scratch);
    return cmocka_run_group_tests(on_cpu, enter_scratch, leave_scratch);
}
