/* No command loses a file, and a stream is read once, from where it stands. */
#include "sample.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define COMPUTE "compute --curve bn254 " SAMPLE_FILES
#define PROVE "prove --device cpu "
/* The key is larger than a pipe's buffer. */
#define MAKE_KEY "generate --count 400 --key k.zkey --witness w.wtns --force"

/* A shell script, in which $WMSM is the command. */
static struct outcome shell(const char *script) {
    write_text("script", script);
    return run("/bin/sh script");
}

static void assert_holds(const char *name, const void *bytes, size_t size) {
    size_t found;
    char *content = read_file(name, &found);
    assert_int_equal(found, size);
    assert_memory_equal(content, bytes, size);
    free(content);
}

static void assert_holds_sum(const char *name, const char *before, const struct sample *sample) {
    uint8_t expected[128];
    const size_t length = (size_t)snprintf((char *)expected, sizeof expected, "%s", before);
    oracle_write(sample->curve, &sample->sum, 1, expected + length);
    assert_holds(name, expected, length + sample->curve->point_bytes);
}

static size_t temporary_files(void) {
    glob_t found;
    const size_t count = glob(".wmsm-*", 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static unsigned mode_of(const char *name) {
    struct stat about;
    assert_int_equal(stat(name, &about), 0);
    return about.st_mode & 0777;
}

/* Starts `line`, which ends with the option for an output, on the writing end of a new pipe. */
static pid_t start_into_pipe(const char *line, int flags, int *reading_end) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(fcntl(ends[0], F_SETFD, FD_CLOEXEC) | fcntl(ends[1], F_SETFL, flags), 0);
    char whole[256];
    snprintf(whole, sizeof whole, "%s /dev/fd/%d", line, ends[1]);
    const pid_t process = run_start(whole, -1, -1);
    close(ends[1]);
    *reading_end = ends[0];
    return process;
}

/* Reads to the end, closes the descriptor, and returns the number of bytes. */
static size_t drain(int descriptor) {
    char piece[512];
    size_t size = 0;
    for (ssize_t got; (got = read(descriptor, piece, sizeof piece)) > 0;) size += (size_t)got;
    close(descriptor);
    return size;
}

static void an_input_is_never_an_output(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    assert_int_equal(symlink("p.bin", "soft") | link("p.bin", "hard") | symlink(".", "here"), 0);
    static const char *const names[] = {"p.bin", "./p.bin", "soft", "hard", "here/p.bin", "s.bin"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_refused(run(COMPUTE " --output %s", names[i]), "would destroy the input");
    assert_refused(shell("$WMSM compute --curve bn254 --points - --scalars s.bin --output p.bin "
                         "< p.bin"),
                   "the input standard input");
    assert_refused(shell("$WMSM " COMPUTE " --output /dev/stdout >> p.bin"), "the input p.bin");
    assert_holds("p.bin", sample->point_bytes, SAMPLE_TERMS * sample->curve->point_bytes);
    assert_holds("s.bin", sample->scalars, sizeof sample->scalars);

    write_text("tuned", "wmsm-profile 1\n");
    assert_int_equal(run(COMPUTE " --profile tuned --output tuned").status, 2);
    assert_holds("tuned", "wmsm-profile 1\n", 15);
}

static void outputs_are_different_files(void **state) {
    (void)state;
    assert_int_equal(symlink("new", "dangling"), 0);
    assert_refused(run("generate --count 4 --points new --scalars ./new"), "are one file");
    assert_refused(run("generate --count 4 --points new --scalars dangling"), "are one file");
    assert_int_equal(run("generate --count 4 --points new --scalars absent/s").status, 1);
    assert_int_not_equal(access("new", F_OK), 0);
    assert_done(run("generate --count 4 --points /dev/null --scalars /dev/null"));
}

static void an_open_descriptor_is_written_where_it_stands(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    static const char *const scripts[] = {"$WMSM " COMPUTE " --output /dev/stdout >> log",
                                          "$WMSM " COMPUTE " --output /dev/fd/5 5>> log",
                                          "$WMSM " COMPUTE " --output log >> log",
                                          "$WMSM " COMPUTE " --output /dev/stdout | cat >> log"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        write_text("log", "earlier\n");
        assert_done(shell(scripts[i]));
        assert_holds_sum("log", "earlier\n", sample);
    }
}

static void a_replaced_file_keeps_its_mode(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
    umask(022);
    assert_done(run(COMPUTE " --output sum"));
    assert_int_equal(mode_of("sum"), 0644);
    chmod("sum", 0600);
    assert_done(run(COMPUTE " --output sum"));
    assert_int_equal(mode_of("sum"), 0600);
    chmod("sum", 0444);
    assert_refused(run(COMPUTE " --count 1 --output sum"), "sum: is read-only");
    assert_holds_sum("sum", "", sample);
}

/* The proof and its signals are in temporary files while the key waits for room in a full pipe. */
static void assert_signal_leaves_no_file(int signal_number) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    while (write(ends[1], "", 1) == 1) continue;
    fcntl(ends[1], F_SETFL, 0);
    char line[128];
    snprintf(line, sizeof line, PROVE "k.zkey w.wtns a b --verification-key /dev/fd/%d", ends[1]);
    signal(signal_number, SIG_DFL);
    const pid_t process = run_start(line, -1, -1);
    for (int waited = 0; temporary_files() < 2 && waited < 12000; waited++)
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    const size_t before = temporary_files();
    kill(process, signal_number);
    assert_int_equal(run_finish(process).status, 128 + signal_number);
    close(ends[0]);
    close(ends[1]);
    assert_int_equal(before, 2);
    assert_int_equal(temporary_files(), 0);
    assert_int_not_equal(access("a", F_OK), 0);
}

static void a_signal_leaves_no_file(void **state) {
    (void)state;
    assert_done(run(MAKE_KEY));
    static const int signals[] = {SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGVTALRM, SIGPROF};
    for (size_t i = 0; i < COUNT_OF(signals); i++) assert_signal_leaves_no_file(signals[i]);
#ifdef __linux__
    assert_signal_leaves_no_file(SIGPOLL);
    assert_signal_leaves_no_file(SIGPWR);
    assert_signal_leaves_no_file(SIGRTMIN);
#endif
}

static void tune_refuses_a_folder_before_it_measures(void **state) {
    (void)state;
    write_text("plain", "");
    assert_fails(run("tune --profile plain/profile --device gpu:63"), 1, "plain/profile: cannot");
}

static void a_stream_is_read_from_its_position(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
#define AFTER_A_LINE(name)                                                                         \
    "{ printf '%031d\\n' 20; cat s.bin; } > headed\n"                                              \
    "{ read n; $WMSM compute --curve bn254 --points p.bin --count 20 --json --scalars " name       \
    "; } < headed"
    assert_point(json_of(shell(AFTER_A_LINE("-"))), sample->curve, sample->sum);
    assert_point(json_of(shell(AFTER_A_LINE("/dev/stdin"))), sample->curve, sample->sum);
}

static void a_stream_is_read_once(void **state) {
    (void)state;
    sample_create(WMSM_BN254);
#define TWICE "$WMSM compute --curve bn254 --count 20 --points - --scalars /dev/stdin"
    assert_refused(shell(TWICE " < p.bin"), "can be read only once");
    assert_refused(shell("cat p.bin | " TWICE), "can be read only once");
}

static void a_pipe_is_copied_to_tmpdir(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BN254);
#define PIPED " $WMSM compute --curve bn254 --points p.bin --scalars - --json"
    assert_point(json_of(shell("cat s.bin | TMPDIR=." PIPED)), sample->curve, sample->sum);
    assert_fails(shell("cat s.bin 2>&- | TMPDIR=absent" PIPED), 1, "temporary file in absent");
}

static void ctrl_c_during_the_last_write_replaces_no_file(void **state) {
    (void)state;
    write_text("old", "kept");
    signal(SIGINT, SIG_DFL);
    int scalars;
    /* No pipe holds that many scalars, so the command is still writing after the first byte. */
    const pid_t process =
        start_into_pipe("generate --log-n 16 --force --points old --scalars", 0, &scalars);
    assert_int_equal(read(scalars, &(char){0}, 1), 1);
    kill(process, SIGINT);
    drain(scalars);
    assert_fails(run_finish(process), 128 + SIGINT, "interrupted");
    assert_holds("old", "kept", 4);
}

static void outputs_on_one_stream_follow_each_other(void **state) {
    (void)state;
    /* One term more than generate makes at a time. */
    assert_done(
        shell("set -e\n"
              "$WMSM generate --count 262145 --points first --scalars second\n"
              "$WMSM generate --count 262145 --points /dev/stdout --scalars /dev/stdout >both\n"
              "cat first second | cmp - both"));
}

static void appending_needs_no_force(void **state) {
    (void)state;
    assert_done(shell("set -e\n"
                      "$WMSM generate --count 4 --points p4 --scalars s4\n"
                      "$WMSM generate --count 4 --key k4 --witness w4\n"
                      "echo earlier >log\n"
                      "$WMSM generate --count 4 --points /dev/stdout --scalars /dev/null >>log\n"
                      "$WMSM generate --count 4 --key /dev/fd/5 --witness /dev/null 5>>log\n"
                      "echo earlier | cat - p4 k4 | cmp - log"));
    assert_refused(run("generate --count 4 --points /dev/null --scalars log"), "log: |--force");
}

static void a_full_non_blocking_pipe_is_waited_for(void **state) {
    (void)state;
    int scalars;
    const pid_t process =
        start_into_pipe("generate --log-n 16 --points /dev/null --scalars", O_NONBLOCK, &scalars);
    const ssize_t first = read(scalars, &(char){0}, 1);
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL); /* lets the pipe fill up */
    const size_t rest = drain(scalars);
    assert_done(run_finish(process));
    assert_int_equal((size_t)first + rest, 32 << 16);
}

static void an_empty_non_blocking_pipe_is_waited_for(void **state) {
    (void)state;
    enum { BYTES = 1 << 18 };
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(fcntl(ends[0], F_SETFL, O_NONBLOCK) | fcntl(ends[1], F_SETFD, FD_CLOEXEC), 0);
    const pid_t process = run_start("inspect - --curve bn254 --json", ends[0], -1);
    close(ends[0]);
    /* A byte at a time, so that the reader runs dry. */
    for (int sent = 0; sent < BYTES && write(ends[1], "", 1) == 1;) sent++;
    close(ends[1]);
    assert_int_equal((int)number_of(json_of(run_finish(process)), "bytes"), BYTES);
}

static void a_failed_read_is_not_blamed_on_tmpdir(void **state) {
    (void)state;
    /* Standard input is the writing end of a pipe. */
    assert_contains(shell("$WMSM inspect - <&1 | cat").err, "standard input: cannot read it");
}

static void one_writer_may_fill_two_named_pipes(void **state) {
    (void)state;
    assert_done(run(MAKE_KEY));
    assert_int_equal(mkfifo("key", 0600) | mkfifo("witness", 0600), 0);
#define IN_TURN "{ cat k.zkey >key; cat w.wtns >witness; } & $WMSM "
    assert_done(shell(IN_TURN PROVE "key witness proof public"));
    assert_done(shell(IN_TURN "bench --device cpu --runs 1 --key key --witness witness"));
    assert_done(shell("{ cat k.zkey; exec >&-; cat w.wtns >&3; } >key 3>witness & $WMSM " PROVE
                      "key witness proof public"));
    assert_refused(
        shell("{ cat k.zkey >key; : >witness; } & $WMSM " PROVE "key witness proof public"),
        "witness: ");
    assert_done(shell("cat w.wtns >witness & $WMSM inspect witness"));

    /* Nothing writes the key here, so these end only if they do not wait for it. */
    assert_refused(run(PROVE "key absent proof public"), "absent: No such file");
    assert_refused(run("bench --key key --witness absent"), "absent: No such file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_is_never_an_output),
        cmocka_unit_test(outputs_are_different_files),
        cmocka_unit_test(an_open_descriptor_is_written_where_it_stands),
        cmocka_unit_test(a_replaced_file_keeps_its_mode),
        cmocka_unit_test(a_signal_leaves_no_file),
        cmocka_unit_test(tune_refuses_a_folder_before_it_measures),
        cmocka_unit_test(a_stream_is_read_from_its_position),
        cmocka_unit_test(a_stream_is_read_once),
        cmocka_unit_test(a_pipe_is_copied_to_tmpdir),
        cmocka_unit_test(ctrl_c_during_the_last_write_replaces_no_file),
        cmocka_unit_test(outputs_on_one_stream_follow_each_other),
        cmocka_unit_test(appending_needs_no_force),
        cmocka_unit_test(a_full_non_blocking_pipe_is_waited_for),
        cmocka_unit_test(an_empty_non_blocking_pipe_is_waited_for),
        cmocka_unit_test(a_failed_read_is_not_blamed_on_tmpdir),
        cmocka_unit_test(one_writer_may_fill_two_named_pipes),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
