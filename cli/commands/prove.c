#include "commands/commands.h"

#include "base/output.h"
#include "engine/progress.h"
#include "files/drafts.h"
#include "groth16/prover.h"

static const struct option_group options = {
    "Proof:", (const struct option[]){
                  {"check", "LEVEL", "of the key's points: curve (default), subgroup or none"},
                  {"no-verify", NULL, "write the proof without verifying it"},
                  {"verification-key", "FILE", "also write the key's verification_key.json"},
                  {"json", NULL, "print what ran, and its times, as one JSON object"},
                  {0}}};

struct outputs {
    struct draft *proof, *signals, *verifying_key;
};

static void print_report(const struct prover *prover, const wmsm_report *report, bool verified) {
    json_t *result = json_object();
    prover_to_json(prover, result);
    report_to_json(report, result);
    json_object_update_new(result, json_pack("{sf sb sI}", "ms", report->ms, "verified", verified,
                                             "gpu_bytes", (json_int_t)report->gpu_bytes));
    print_json(result);
    json_decref(result);
}

static void write_json(struct draft *draft, json_t *value, struct failure *failure) {
    if (value) draft_write_json(draft, value, failure);
    json_decref(value);
}

static void prove(struct prover *prover, const struct input_stream *wtns, struct outputs outputs,
                  const struct arguments *arguments) {
    struct failure *failure = arguments->failure;
    if (prover->info.unsafe)
        warn("%s is unsafe: it is a test key, or has had no contribution, so anyone can forge its "
             "proofs",
             prover->key_name);
    wmsm_groth16_prove_request request = prover_request(prover, &wtns->source);
    request.skip_verification = option_given(arguments, "no-verify");
    wmsm_job *job;
    wmsm_report report;
    wmsm_error error;
    wmsm_status status = wmsm_groth16_prove_start(prover->context, &request, &job, &error);
    if (status != WMSM_OK) {
        succeeded(status, &error, failure);
        return;
    }
    status = job_finish(job, "proving", &report, &error);
    if (status == WMSM_ERROR_READ) stream_blame(wtns, failure);
    if (!proof_succeeded(prover, wtns->name, status, &error, failure)) return;
    if (report.fell_back) warn("%s", report.note);

    write_json(outputs.proof, proof_to_json(prover->info.curve, &prover->proof), failure);
    write_json(outputs.signals, signals_to_json(prover->signals, prover->info.public_count),
               failure);
    if (outputs.verifying_key)
        write_json(outputs.verifying_key, verifying_key_to_json(prover->key, failure), failure);
    if (!failed(failure) && option_given(arguments, "json"))
        print_report(prover, &report, !request.skip_verification);
}

static void run(const struct arguments *arguments, struct failure *failure) {
    const struct engine engine = engine_parse(arguments, WMSM_DEVICE_AUTO);
    const wmsm_check check = option_check(arguments, WMSM_CHECK_CURVE);
    const char *key_path = option_text(arguments, "key", "");
    const char *witness_path = option_text(arguments, "witness", "");
    if (!option_given(arguments, "public"))
        failure_set(failure, STATUS_INPUT,
                    "give four files: KEY.zkey WITNESS.wtns PROOF.json PUBLIC.json");
    if (failed(failure)) return;

    struct input_stream zkey = {0}, wtns = {0};
    struct drafts drafts = {0};
    struct prover prover = {0};
    if (stream_open(&zkey, key_path, failure) && stream_open(&wtns, witness_path, failure)) {
        struct outputs outputs = {0};
        const char *verifying_key = option_text(arguments, "verification-key", NULL);
        outputs.proof = draft_open(&drafts, option_required(arguments, "proof"), failure);
        outputs.signals = draft_open(&drafts, option_required(arguments, "public"), failure);
        if (verifying_key) outputs.verifying_key = draft_open(&drafts, verifying_key, failure);
        if (!failed(failure) && prover_open(&prover, &engine, &zkey, check, failure))
            prove(&prover, &wtns, outputs, arguments);
    }
    drafts_close(&drafts, failure);
    prover_close(&prover);
    stream_close(&zkey);
    stream_close(&wtns);
}

const struct subcommand prove_command = {
    .name = "prove",
    .summary = "make a Groth16 proof from a key and a witness of snarkjs",
    .synopsis = "KEY.zkey WITNESS.wtns PROOF.json PUBLIC.json [OPTION...]",
    .operands = {"key", "witness", "proof", "public"},
    .groups = {&options, &engine_options},
    .examples =
        "  wmsm prove circuit.zkey witness.wtns proof.json public.json\n"
        "  wmsm prove circuit.zkey - proof.json public.json --device gpu <witness.wtns\n\n"
        "The proof is verified first. If that or anything else fails, no file is written.\n",
    .run = run,
};
