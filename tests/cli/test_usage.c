/* Help, bad usage, plans and shaders, the terminal, and a machine with no GPU. */
#include "sample.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char *const commands[] = {"prove",    "verify",  "compute",  "ntt",  "bench",
                                       "plan",     "devices", "selftest", "tune", "shader",
                                       "generate", "inspect", "demo"};

/* Each option in `help` must be in `page`, where a dash may be written as \-. */
static void assert_documented(const char *help, const char *path) {
    char *page = read_file(path, NULL), *to = page;
    for (const char *from = page; *from; from++)
        if (*from != '\\') *to++ = *from;
    *to = 0;
    for (const char *at = help; (at = strstr(at, "  --")); at += 2) {
        char option[64];
        snprintf(option, sizeof option, "%.*s", (int)strcspn(at + 2, "= \n"), at + 2);
        if (!strstr(page, option)) fail_test("%s lacks %s", path, option);
    }
    free(page);
}

static void every_command_has_help_with_examples(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_contains(run("--help").out, commands[i]);
        assert_done(run("help %s", commands[i]));
        const struct outcome help = run("%s --help", commands[i]);
        assert_done(help);
        char example[64];
        snprintf(example, sizeof example, "Examples:\n  wmsm %s", commands[i]);
        assert_contains(help.out, example);
        assert_documented(help.out, WMSM_SOURCE_DIR "/cli/wmsm.1");
        assert_documented(help.out, WMSM_SOURCE_DIR "/docs/cli.md");
    }
    assert_contains(run("--version").out, "wmsm " WMSM_VERSION);
}

static void bad_usage_gives_status_2(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "Usage"},
        {"multiply", "multiply: unknown command"},
        {"compute --pionts p", "--pionts: unknown option"},
        {"compute --points", "--points: missing argument"},
        {"compute --points p", "--scalars is required"},
        {"compute p s", "p: unexpected argument"},
        {"inspect", "FILE"},
        {"bench --curve bn255", "--curve|bn255|bn254-g2"},
        {"bench --log-n 32", "--log-n|0 to 31"},
        {"bench --log-n 4,", "--log-n"},
        {"bench --log-n 9-4", "--log-n"},
        {"bench --log-n 31 --batch 2", "--batch"},
        {"bench --scalars huge", "--scalars|huge|witness"},
        {"bench --runs 0", "--runs"},
        {"bench --runs -1", "--runs"},
        {"bench --seed 18446744073709551616", "--seed"},
        {"bench --ab --soak 1", "only one"},
        {"demo --device tpu", "--device|tpu"},
        {"demo --device gpu:x", "--device"},
        {"demo --accumulator fast", "--accumulator|xyzz"},
        {"demo --stream-s 2 --coop-g 2 --log-n 1", "coop|stream"},
        {"demo --coop-g 3", "--coop-g|power of two"},
        {"demo --window 1", "--window|2 to 24"},
        {"demo --field u64", "--field|shadow"},
        {"demo --limits none", "--limits|compat"},
        {"demo --max-memory 1X", "--max-memory|K, M or G"},
        {"demo --max-memory -1", "--max-memory"},
        {"demo --precompute 33", "--precompute"},
        {"demo --threads 1.5", "--threads"},
        {"plan --adapter apple/metal-3", "--log-n"},
        {"plan --adapter apple/metal-3 --log-n 4 --limits adapter", "--limits"},
        {"plan --adapter apple/metal-3 --log-n 20 --max-memory 1K", "budget"},
        {"shader no_such_kernel", "no_such_kernel"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = run("%s", cases[i][0]);
        if (strncmp(outcome.out, "An MSM", 6) == 0) outcome.out = ""; /* the demo had begun */
        assert_refused(outcome, cases[i][1]);
    }
}

static void with_no_gpu_only_auto_goes_on(void **state) {
    (void)state;
#ifdef __APPLE__
    skip(); /* Metal cannot be hidden */
#endif
    sample_create(WMSM_BN254);
    assert_fails(run("compute --curve bn254 " SAMPLE_FILES " --device gpu"), 1, "GPU");
    assert_fails(run("bench --log-n 2 --device gpu"), 1, "GPU");
    assert_fails(run("selftest"), 1, "GPU");
    assert_fails(run("tune"), 1, "GPU");
    assert_fails(run("plan --log-n 4"), 1, "--adapter");
    assert_contains(run("demo --log-n 4").out, "Ran on the CPU");
    const json_t *devices = json_of(run("devices --json"));
    assert_int_equal(json_array_size(array_of(devices, "adapters", 0)), 0);
    assert_string_equal(text_of(json_object_get(devices, "auto"), "device"), "cpu");
}

static void assert_plan_fits(const json_t *plan, int invocations, double budget) {
    size_t index;
    const json_t *item;
    json_array_foreach(array_of(plan, "dispatches", 5), index, item) {
        assert_true(*text_of(item, "kernel"));
        assert_true(number_of(item, "workgroup_size") <= invocations);
        for (size_t axis = 0; axis < 3; axis++) {
            const json_t *count = json_array_get(array_of(item, "workgroups", 3), axis);
            assert_true(json_integer_value(count) >= 1 && json_integer_value(count) <= 65535);
        }
    }
    double total = 0;
    json_array_foreach(array_of(plan, "buffers", 3), index, item) {
        assert_true(*text_of(item, "name"));
        assert_true(number_of(item, "bytes") <= 256 << 20);
        assert_true(number_of(item, "binding_bytes") <= 128 << 20);
        total += number_of(item, "bytes");
    }
    assert_true(total <= budget);
}

static void a_plan_needs_no_gpu(void **state) {
    (void)state;
#define PLAN "plan --curve bn254 --log-n 20 --json --adapter "
    const json_t *plan =
        json_of(run(PLAN "qualcomm/adreno-8xx --limits default --max-memory 100M"));
    assert_string_equal(text_of(plan, "accumulator"), "coop");
    assert_int_equal((int)number_of(plan, "coop_g"), 1);
    assert_plan_fits(plan, 256, 100 << 20);

    plan = json_of(run(PLAN "arm/valhall --limits compat --window 11 --max-memory 0.5G"));
    assert_string_equal(text_of(plan, "accumulator"), "stream");
    assert_int_equal((int)number_of(plan, "window"), 11);
    assert_plan_fits(plan, 128, 512 << 20);

    /* 13 windows cover BN254's 254 bits, and none needs more than 20. */
    plan = json_of(run(PLAN "nvidia/ --limits default --window 21"));
    assert_int_equal((int)number_of(plan, "window"), 20);

    plan = json_of(run(PLAN "/ --limits default --accumulator coop --coop-g 16"));
    assert_int_equal((int)number_of(plan, "coop_g"), 16);
    assert_contains(run("plan --count 1000 --adapter apple").out, "| workgroup size |");
}

static void every_listed_shader_prints(void **state) {
    (void)state;
    char *names = strdup(run("shader").out), *rest;
    int count = 0;
    for (char *name = strtok_r(names, "\n", &rest); name; name = strtok_r(NULL, "\n", &rest)) {
        assert_contains(run("shader %s --curve bls12-381 --field narrow", name).out, "@compute");
        count++;
    }
    assert_true(count >= 5);
    free(names);
}

/* Sends Ctrl-C as soon as the bar with `label` shows on the command's terminal. */
static struct outcome interrupt_at_bar(const char *line, const char *label) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const int screen = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    signal(SIGINT, SIG_DFL); /* whoever started the test may have had it ignored */
    const pid_t process = run_start(line, -1, screen);
    close(screen);

    char shown[1 << 16] = "";
    bool sent = false;
    ssize_t got;
    for (size_t used = 0; (got = read(terminal, shown + used, sizeof shown - 1 - used)) > 0;) {
        used += (size_t)got;
        if (!sent && strstr(shown, label)) sent = kill(process, SIGINT) == 0;
    }
    close(terminal);
    const struct outcome outcome = run_finish(process);
    assert_int_equal(outcome.status, 128 + SIGINT);
    assert_contains(shown, "\r\033[Kwmsm: interrupted");
    return outcome;
}

static void long_work_shows_a_bar_and_stops_at_ctrl_c(void **state) {
    (void)state;
    /* Many seconds of work, whatever the machine. */
    enum { REPEATS = 8192 };
    const struct sample *sample = sample_create(WMSM_BLS12_381_G2);
    FILE *points = fopen("p.bin", "wb"), *scalars = fopen("s.bin", "wb");
    assert_true(points && scalars);
    for (int i = 0; i < REPEATS; i++) {
        fwrite(sample->point_bytes, sample->curve->point_bytes, SAMPLE_TERMS, points);
        fwrite(sample->scalars, 1, sizeof sample->scalars, scalars);
    }
    fclose(points);
    fclose(scalars);
    assert_fails(interrupt_at_bar("compute --curve bls12-381-g2 " SAMPLE_FILES
                                  " --device cpu --threads 1 --window 2",
                                  "% computing"),
                 128 + SIGINT, "");

    interrupt_at_bar("generate --log-n 24 --points big.p --scalars big.s", "% generating");
    glob_t left;
    assert_int_equal(glob("big.*", 0, NULL, &left), GLOB_NOMATCH);
    globfree(&left);
}

static void an_interrupted_benchmark_keeps_what_it_finished(void **state) {
    (void)state;
    const char *table = interrupt_at_bar("bench --device cpu --log-n 0,13 --runs 1000", "2^13").out;
    assert_contains(table, "| bn254 |     0 |");
    assert_null(strstr(table, "| bn254 |    13 |"));
    assert_contains(interrupt_at_bar("bench --device cpu --log-n 4 --soak 99999999", "% soak").out,
                    "0 wrong sums");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help_with_examples),
        cmocka_unit_test(bad_usage_gives_status_2),
        cmocka_unit_test(with_no_gpu_only_auto_goes_on),
        cmocka_unit_test(a_plan_needs_no_gpu),
        cmocka_unit_test(every_listed_shader_prints),
        cmocka_unit_test(long_work_shows_a_bar_and_stops_at_ctrl_c),
        cmocka_unit_test(an_interrupted_benchmark_keeps_what_it_finished),
    };
    setenv("VK_DRIVER_FILES", "no-such-driver.json", 1);
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
