/* Breaks the kernels one statement at a time, and requires that no mutant both passes the self-test
 * and then gives a wrong result.
 *
 *     test_mutants SUITE CURVE LAYOUT ACCUMULATOR MUTANTS [KERNELS [TEXT]]
 *     test_mutants sums bn254 shadow coop:4 all "merge fold"
 *
 * The accumulator `xyzz:h200` is `xyzz` as that GPU gets it, on any adapter.
 * MUTANTS is `all`, which wants a real GPU, or the size of a seeded sample. TEXT keeps only the
 * mutants that have it in their description, and lists those of them that pass. */
#include <string.h>

#include "base/integer.h"
#include "msm/gpu/bins_verdict.h"
#include "mutants/double.h"
#include "mutants/jobs.h"
#include "runtime/context.h"
#include "support/random.h"
#include "support/testing.h"

static const struct suite *const suites[] = {&sums_suite,    &bins_suite,       &loads_suite,
                                             &edwards_suite, &transforms_suite, &proofs_suite};

static const struct scope {
    uint32_t bits;
    const char *name;
} scopes[] = {
    {0, "everywhere"},
    {IN_LATER_WORKGROUPS, "in later workgroups"},
    {IN_LATER_WORKGROUPS | IN_UPPER_LANES, "in the upper lanes of later workgroups"},
};

enum fate {
    CAUGHT,   /* by the self-test */
    REFUSED,  /* it passed, and some job then ended with an error */
    HARMLESS, /* it passed, and every job was right */
    WRONG,
    FATES
};

struct reference {
    wmsm_status status;
    uint8_t *output;
    uint32_t suspects; /* bit i: the job itself dispatches suspect i */
};

static struct {
    const struct suite *suite;
    wmsm_curve curve;
    wmsm_tuning tuning;
    size_t sample; /* SIZE_MAX for all */
    const char *text;

    wmsm_context *context;
    size_t job_count;
    struct reference *references;
    uint8_t *output;
} trial;

static wmsm_error error;

static wmsm_status run_job(wmsm_context *context, size_t job, uint8_t *output) {
    memset(output, 0, trial.suite->output_bytes);
    return trial.suite->run(context, job, output, &error);
}

static bool agrees_with_the_cpu(size_t job, wmsm_status status) {
    const struct reference *reference = &trial.references[job];
    return status == reference->status &&
           memcmp(trial.output, reference->output, trial.suite->output_bytes) == 0;
}

static void run_honestly(size_t job) {
    for (size_t i = 0; i < seam.suspect_count; i++) seam.suspects[i].dispatches = 0;
    const wmsm_status status = run_job(trial.context, job, trial.output);
    if (!agrees_with_the_cpu(job, status))
        fail_test("with no mutant, %s goes wrong: %s", trial.suite->job_name(job),
                  status == WMSM_OK ? "its result" : error.message);
}

static int set_up(void **state) {
    (void)state;
    const struct suite *suite = trial.suite;
    wmsm_options options = {.size = sizeof options, .device = WMSM_DEVICE_CPU, .threads = 2};
    wmsm_context *cpu;
    assert_ok(wmsm_context_create(&options, &cpu, &error), &error);
    options.device = WMSM_DEVICE_GPU;
    options.max_memory = suite->max_memory;
    options.tuning = &trial.tuning;
    assert_ok(wmsm_context_create(&options, &trial.context, &error), &error);

    trial.job_count = suite->set_up(trial.curve);
    trial.references = allocate(trial.job_count, sizeof *trial.references);
    trial.output = allocate(suite->output_bytes, 1);
    for (size_t job = 0; job < trial.job_count; job++) {
        struct reference *reference = &trial.references[job];
        reference->output = allocate(suite->output_bytes, 1);
        reference->status = run_job(cpu, job, reference->output);
        run_honestly(job);
        for (size_t i = 0; i < seam.suspect_count; i++)
            reference->suspects |= (uint32_t)(seam.suspects[i].dispatches > 0) << i;
    }
    wmsm_context_destroy(cpu);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    wmsm_context_destroy(trial.context);
    for (size_t i = 0; i < seam.suspect_count; i++) mutated_free(&seam.suspects[i].module);
    for (size_t job = 0; job < trial.job_count; job++) free(trial.references[job].output);
    free(trial.references);
    free(trial.output);
    trial.suite->tear_down();
    return 0;
}

/* `*wrong_job` is set if it is WRONG. */
static enum fate run_jobs(size_t suspect, struct mutant mutant, size_t *wrong_job) {
    seam.culprit = &seam.suspects[suspect];
    seam.mutant = mutant;
    enum fate fate = HARMLESS;
    for (size_t job = 0; job < trial.job_count; job++) {
        if (!(trial.references[job].suspects >> suspect & 1)) continue;
        const wmsm_status status = run_job(trial.context, job, trial.output);
        if (bins_refusal(trial.context->adapters[0].gpu)) return CAUGHT;
        if (agrees_with_the_cpu(job, status)) continue;
        *wrong_job = job;
        if (status == WMSM_OK) return WRONG;
        if (strstr(error.message, "failed the self-test")) return CAUGHT;
        if (strstr(error.message, "was lost")) fail_test("%s", error.message);
        fate = REFUSED;
    }
    return fate;
}

/* As good as freeing them, and much quicker. */
static void zero_idle_buffers(const struct memory *memory) {
    struct command clears[MAX_IDLE_BUFFERS];
    size_t count = 0;
    for (const struct buffer *buffer = memory->idle; buffer < memory->idle + memory->idle_count;
         buffer++)
        if (buffer->use == BUFFER_STORAGE)
            clears[count++] = (struct command){
                .kind = COMMAND_CLEAR, .buffers = {buffer->handle}, .bytes = buffer->bytes};
    assert_ok(memory->device->ops->submit(memory->device, clears, count, &error), &error);
}

/* For the suite's operation the context is as if it were new, but keeps its compiled kernels. */
static void start_afresh(void) {
    struct gpu *gpu = trial.context->adapters[0].gpu;
    for (const struct verdict *verdict = gpu->verdicts, *next; verdict; verdict = next) {
        const struct kernel_set set = verdict->set;
        next = verdict->next;
        if (strcmp(set.operation, trial.suite->operation) == 0)
            verdicts_forget(&gpu->verdicts, &set);
    }
    zero_idle_buffers(&gpu->memory);
}

static enum fate try_mutant(size_t suspect, uint32_t site, const struct scope *scope) {
    size_t job = 0;
    start_afresh();
    const enum fate fate = run_jobs(suspect, (struct mutant){site, scope->bits}, &job);
    const char *description = seam.culprit->module.sites[site - 1].description;
    if (fate == WRONG)
        print_message("passes, and gets %s wrong: %s, %s %s\n", trial.suite->job_name(job),
                      seam.culprit->label, description, scope->name);
    else if (fate != CAUGHT && *trial.text)
        print_message("passes, and does no harm: %s %s\n", description, scope->name);
    return fate;
}

/* Each of the mutants that are left has the same chance to be among those still wanted. */
static void no_mutant_passes_and_is_wrong(void **state) {
    (void)state;
    struct random random = random_seeded(3);
    size_t left = 0, wrong = 0, caught = 0;
    for (size_t i = 0; i < seam.suspect_count; i++)
        left += seam.suspects[i].module.site_count * COUNT_OF(scopes);
    size_t wanted = MIN(trial.sample, left);

    for (size_t i = 0; i < seam.suspect_count; i++) {
        const struct mutated *module = &seam.suspects[i].module;
        size_t fates[FATES] = {0};
        for (size_t k = 0; k < module->site_count * COUNT_OF(scopes); k++) {
            const struct scope *scope = &scopes[k % COUNT_OF(scopes)];
            const size_t site = k / COUNT_OF(scopes);
            if (random_below(&random, left--) >= wanted) continue;
            wanted--;
            if (!strstr(module->sites[site].description, trial.text)) continue;
            if (module->sites[site].steers_barrier && scope->bits & IN_UPPER_LANES) continue;
            fates[try_mutant(i, (uint32_t)site + 1, scope)]++;
        }
        print_message("%s: %zu caught, %zu refused, %zu harmless, %zu wrong\n",
                      seam.suspects[i].label, fates[CAUGHT], fates[REFUSED], fates[HARMLESS],
                      fates[WRONG]);
        wrong += fates[WRONG];
        caught += fates[CAUGHT];
    }
    assert_int_equal(wrong, 0);
    assert_true(caught > 0);
}

/* Metal is reported to lose such a broadcast. While the context still trusts its honest self-test,
 * this mutant must give a wrong sum: that shows that the jobs would expose a weak one. */
static void a_lost_broadcast_is_wrong_and_is_caught(void **state) {
    (void)state;
    for (size_t i = 0; i < seam.suspect_count; i++) {
        const struct mutated *module = &seam.suspects[i].module;
        for (uint32_t site = 1; site <= module->site_count; site++) {
            if (strcmp(module->sites[site - 1].description,
                       "claim: `atomicLoad(&claimed)` reads zero") != 0)
                continue;
            size_t job;
            assert_int_equal(run_jobs(i, (struct mutant){site, IN_UPPER_LANES}, &job), WRONG);
            assert_int_equal(try_mutant(i, site, &(struct scope){IN_UPPER_LANES, ""}), CAUGHT);
            return;
        }
    }
    fail_test("no kernel has that broadcast");
}

static bool parse(char **words, int count) {
    if (count < 5 || wmsm_curve_find(words[1], &trial.curve, NULL) != WMSM_OK) return false;
    for (size_t i = 0; i < COUNT_OF(suites); i++)
        if (strcmp(words[0], suites[i]->name) == 0) trial.suite = suites[i];
    wmsm_tuning *tuning = &trial.tuning;
    *tuning = WMSM_INIT(wmsm_tuning);
    for (wmsm_field layout = 1; wmsm_field_name(layout); layout++)
        if (strcmp(words[2], wmsm_field_name(layout)) == 0) tuning->field = layout;
    const size_t length = strcspn(words[3], ":");
    for (wmsm_accumulator kind = 1; wmsm_accumulator_name(kind); kind++)
        if (strncmp(words[3], wmsm_accumulator_name(kind), length) == 0) tuning->accumulator = kind;
    seam.poses_as_h200 = strcmp(words[3], "xyzz:h200") == 0;
    if (words[3][length] && !seam.poses_as_h200)
        *(tuning->accumulator == WMSM_ACCUMULATOR_COOP ? &tuning->coop_g : &tuning->stream_s) =
            (uint32_t)strtoul(words[3] + length + 1, NULL, 10);
    trial.sample = strcmp(words[4], "all") == 0 ? SIZE_MAX : strtoul(words[4], NULL, 10);
    if (!trial.suite || !tuning->field || !tuning->accumulator || !trial.sample) return false;
    seam.kernels = count > 5 ? words[5] : trial.suite->kernels;
    trial.text = count > 6 ? words[6] : "";
    return true;
}

int main(int argc, char **argv) {
    if (!parse(argv + 1, argc - 1)) {
        fprintf(stderr, "usage: %s SUITE CURVE LAYOUT ACCUMULATOR MUTANTS [KERNELS [TEXT]]\n",
                argv[0]);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_broadcast_is_wrong_and_is_caught),
        cmocka_unit_test(no_mutant_passes_and_is_wrong),
    };
    if (trial.suite != &sums_suite || !strstr(seam.kernels, "digits"))
        cmocka_set_skip_filter("a_lost_broadcast*");
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
