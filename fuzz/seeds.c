/* Writes a valid input for each reader and decoder under FOLDER/TARGET/, to be mutated. */
#include "fuzz.h"

#include "base/curves.h"
#include "files/formats.h"
#include "forge.h"
#include "groth16/json.h"
#include "runtime/records.h"

#include <string.h>
#include <sys/stat.h>
#include <wmsm/groth16.h>

static const char *folder;
static struct forge forge;

static void write_seed(const char *target, const void *choice, size_t choice_size,
                       const void *bytes, size_t size) {
    static unsigned number;
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, target);
    mkdir(path, 0777);
    snprintf(path, sizeof path, "%s/%s/seed-%u", folder, target, number++);
    FILE *file = fopen(path, "wb");
    require(file);
    require(fwrite(choice, 1, choice_size, file) == choice_size);
    require(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void seed_file(const char *format, wmsm_curve curve, enum kind kind, const void *bytes,
                      size_t size) {
    struct file_choice choice = {0, (uint8_t)curve, (uint8_t)kind, 0};
    char name[FORMAT_NAME_BYTES];
    while (format_name(choice.format, name) && strcmp(name, format) != 0) choice.format++;
    write_seed("files", &choice, sizeof choice, bytes, size);
}

static void seed_text(const char *format, wmsm_curve curve, enum kind kind, const char *text) {
    seed_file(format, curve, kind, text, strlen(text));
}

static void seed_forged(const char *format, wmsm_curve curve, enum kind kind) {
    seed_file(format, curve, kind, forge.bytes, forge.size);
    write_seed("streams", "", 1, forge.bytes, forge.size);
}

/* Readers do not look inside points, so these may all be infinity. */
static void add_points(uint32_t id, wmsm_curve curve, size_t count) {
    static const uint8_t infinity[WMSM_MAX_POINT_BYTES];
    forge_section(&forge, id);
    while (count-- > 0) forge_bytes(&forge, infinity, plain_point_bytes(curve));
}

static void start_zkey(const wmsm_curve_info *info, uint32_t protocol, uint32_t domain) {
    forge_start(&forge, "zkey", 1);
    forge_section(&forge, 1);
    forge_u32(&forge, protocol);
    forge_section(&forge, 2);
    forge_prime(&forge, info->modulus, info->element_bytes);
    forge_prime(&forge, info->order, SCALAR_BYTES);
    forge_u32(&forge, 2); /* signals */
    forge_u32(&forge, 0); /* public ones */
    forge_u32(&forge, domain);
}

static void seed_snarkjs(wmsm_curve g1, wmsm_curve g2) {
    const wmsm_curve_info *info = curve_info(g1);
    start_zkey(info, 1, 1);
    forge_bytes(&forge, (uint8_t[9 * 96]){0}, 9 * plain_point_bytes(g1)); /* alpha to delta */
    forge_section(&forge, 4);
    forge_u32(&forge, 1);
    forge_bytes(&forge, (uint8_t[44]){1, [8] = 1, [12] = 7}, 44);
    for (uint32_t id = 3; id <= 9; id += id == 3 ? 2 : 1)
        add_points(id, id == 7 ? g2 : g1, id < 5 || id > 7 ? 1 : 2);
    seed_forged("zkey", g2, POINTS);
    start_zkey(info, 2, 1);
    add_points(14, g1, 7);
    seed_forged("zkey", g1, POINTS);
    start_zkey(info, 10, 0);
    add_points(16, g1, 18);
    seed_forged("zkey", g1, POINTS);

    forge_start(&forge, "ptau", 1);
    forge_section(&forge, 1);
    forge_prime(&forge, info->modulus, info->element_bytes);
    forge_u32(&forge, 0);
    for (uint32_t id = 2; id <= 15; id = id == 6 ? 12 : id + 1)
        add_points(id, id == 3 || id == 6 || id == 13 ? g2 : g1, id == 12 ? 3 : 1);
    seed_forged("ptau", g1, POINTS);

    forge_start(&forge, "wtns", 2);
    forge_section(&forge, 1);
    forge_prime(&forge, info->order, SCALAR_BYTES);
    forge_u32(&forge, 2);
    add_points(2, WMSM_BN254, 1); /* 64 bytes */
    seed_forged("wtns", g1, SCALARS);
}

/* A header, two points, and zeros up to `size` bytes after the header. */
static void seed_setup(const char *format, wmsm_curve curve, const char *preset,
                       const char header[4], size_t size) {
    uint8_t bytes[1024] = {0};
    wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
    memcpy(bytes, header, 4);
    require(wmsm_encoding_preset(preset, curve, &encoding, NULL) == WMSM_OK);
    require(wmsm_known_points(curve, 1, 0, 2, &encoding, bytes + 4, NULL) == WMSM_OK);
    seed_file(format, curve, POINTS, bytes, 4 + size);
    write_seed("streams", "", 1, bytes, 4 + size);
}

static void seed_setups(void) {
    seed_setup("halo2-srs", WMSM_BN254, "halo2curves-memory", "\0\0\0", 6 * 64);
    seed_setup("halo2-srs", WMSM_BN254, "halo2curves-old-compressed", "\0\0\0", 6 * 32);
    seed_setup("halo2-srs", WMSM_VESTA, "pasta-compressed", "\0\0\0", 4 * 32);
    seed_setup("gnark-srs", WMSM_BN254, "gnark", "\0\0\0\2", 2 * 64);
    seed_setup("gnark-srs", WMSM_BLS12_377, "gnark-compressed", "\0\0\0\2", 2 * 48);
}

static void seed_other_files(void) {
    uint8_t bytes[160] = {1};
    seed_file("arkworks-vec", WMSM_BN254, POINTS, bytes, 8 + 64);
    seed_file("arkworks-vec-compressed", WMSM_PALLAS, SCALARS, bytes, 8 + 32);
    seed_file("snarkvm-vec", WMSM_BLS12_377, POINTS, bytes, 8 + 96);
    seed_file("eip2537-call", WMSM_BLS12_381, SCALARS, bytes, 160);
    seed_file("le", WMSM_BN254, POINTS, bytes, 128);
    bytes[0] = 64;
    seed_file("noir-srs", WMSM_BN254, POINTS, bytes, 8 + 64);

    char text[1024];
    snprintf(text, sizeof text, "2\n1\n%096d\n%096d\n%0192d\n%096d\n%096d\n", 1, 2, 3, 4, 5);
    seed_text("kzg-setup", WMSM_BLS12_381, POINTS, text);
    write_seed("streams", "", 1, text, strlen(text));
    snprintf(text, sizeof text, "{\"g1_lagrange\": [\"0x%096d\"], \"g2_monomial\": [\"%0192d\"]}",
             1, 2);
    seed_text("kzg-setup", WMSM_BLS12_381, POINTS, text);
    seed_text("json", WMSM_BN254, POINTS, "[[1, 2n, '1'], {\"x\": 1, y: 0x2}, # c\r(0; 0,), inf]");
    seed_text("json", WMSM_BN254_G2, POINTS,
              "{x: {c0: 1, c1: 2}, y: [3, \"\\u0034\"], infinity: false}");
    seed_text("text", WMSM_BN254, POINTS, "x,y\n#N/A\n\"1\",\"2\"\n");
    seed_file("text", WMSM_BN254, SCALARS, "\377\3761\0\n\0a\0", 8);
    snprintf(text, sizeof text, "0x%0320d\r\n", 1);
    seed_text("eip2537-call", WMSM_BLS12_381, POINTS, text);
    seed_text("hex:be", WMSM_BN254, SCALARS, text);
    seed_text("blob", WMSM_BLS12_381, SCALARS, text);
    seed_text("text", WMSM_BN254, SCALARS,
              "\xef\xbb\xbf"
              "12\r\n\n0xFf # two\n");
    seed_text("text", WMSM_ED_BLS12_377, POINTS, "(1, 2)\ninfinity\n");
    seed_text("hex", WMSM_BLS12_381_G2, POINTS, "[\"a\",\"b\"];1e5\t010\n");
    seed_text("text", WMSM_GRUMPKIN, SCALARS, "[\"1\", 22]");
    seed_text("decimal", WMSM_VESTA, SCALARS, "18446744073709551616\n");
}

static void seed_decoders(void) {
    for (uint8_t preset = 0; wmsm_encoding_name(preset); preset++) {
        for (uint8_t index = 0; index < CURVES; index++) {
            const wmsm_curve curve = (wmsm_curve)(index + 1);
            wmsm_encoding encoding = WMSM_INIT(wmsm_encoding);
            uint8_t point[2 * WMSM_MAX_POINT_BYTES] = {0};
            size_t size;
            if (wmsm_encoding_preset(wmsm_encoding_name(preset), curve, &encoding, NULL) != WMSM_OK)
                continue;
            require(wmsm_encoding_sizes(curve, &encoding, &size, NULL, NULL) == WMSM_OK);
            require(wmsm_known_points(curve, preset, 0, 1, &encoding, point, NULL) == WMSM_OK);
            struct decoder_choice choice = {.preset = preset, .curve = index};
            write_seed("decoders", &choice, sizeof choice, point, size);
            choice.scalars = 1;
            if (index == preset % CURVES)
                write_seed("decoders", &choice, sizeof choice, point, SCALAR_BYTES);
        }
    }
}

static void seed_profile(void) {
    struct record items[] = {
        {{"A GPU", "1.0", "bn254", WMSM_LIMITS_ADAPTER},
         {sizeof(wmsm_tuning), WMSM_ACCUMULATOR_COOP, WMSM_FIELD_SHADOW, 13, .coop_g = 4},
         16,
         900},
        {{"A GPU", "1.0", "pallas", WMSM_LIMITS_COMPAT},
         {sizeof(wmsm_tuning), WMSM_ACCUMULATOR_STREAM, WMSM_FIELD_NARROW, .stream_s = 8},
         20,
         7000}};
    char *text;
    require(records_print(&(struct records){items, 2, 2}, &text, NULL) == WMSM_OK);
    write_seed("profile", "", 0, text, strlen(text));
    free(text);
}

static wmsm_status append(void *stream, const void *bytes, size_t count) {
    require(fwrite(bytes, 1, count, stream) == count);
    return WMSM_OK;
}

static void seed_claim(wmsm_context *context, wmsm_curve curve, const wmsm_source *zkey,
                       const wmsm_source *wtns) {
    const wmsm_groth16_key_request load = {.size = sizeof load, .zkey = zkey};
    struct proof_points proof;
    uint8_t signals[2 * SCALAR_BYTES];
    wmsm_groth16_prove_request request = {.size = sizeof request,
                                          .wtns = wtns,
                                          .a = proof.a,
                                          .b = proof.b,
                                          .c = proof.c,
                                          .public_signals = signals};
    require(wmsm_groth16_key_load(context, &load, &request.key, NULL) == WMSM_OK);
    require(wmsm_groth16_prove(context, &request, NULL, NULL) == WMSM_OK);
    json_t *files = json_pack("[ooo]", verifying_key_to_json(request.key, &(struct failure){0}),
                              signals_to_json(signals, 2), proof_to_json(curve, &proof));
    char *text = json_dumps(files, JSON_COMPACT);
    require(text);
    write_seed("claims", "", 0, text, strlen(text));
    free(text);
    json_decref(files);
    wmsm_groth16_key_destroy(request.key);
}

static void seed_key(wmsm_curve curve, wmsm_witness_kind kind) {
    char *zkey, *wtns;
    size_t zkey_size, wtns_size;
    FILE *zkey_stream = open_memstream(&zkey, &zkey_size);
    FILE *wtns_stream = open_memstream(&wtns, &wtns_size);
    const wmsm_groth16_generate_request request = {.size = sizeof request,
                                                   .curve = curve,
                                                   .constraint_count = 5,
                                                   .witness = kind,
                                                   .write_zkey = append,
                                                   .zkey_user = zkey_stream,
                                                   .write_wtns = append,
                                                   .wtns_user = wtns_stream};
    wmsm_context *context;
    const wmsm_options options = {.size = sizeof options, .device = WMSM_DEVICE_CPU};
    require(zkey_stream && wtns_stream && wmsm_context_create(&options, &context, NULL) == WMSM_OK);
    require(wmsm_groth16_generate(context, &request, NULL) == WMSM_OK && fclose(wtns_stream) == 0);
    append(zkey_stream, wtns, wtns_size);
    require(fclose(zkey_stream) == 0);
    write_seed("keys", &(uint16_t){(uint16_t)wtns_size}, 2, zkey, zkey_size);
    seed_claim(context, curve,
               &(wmsm_source){sizeof(wmsm_source), .length = zkey_size - wtns_size, .bytes = zkey},
               &(wmsm_source){sizeof(wmsm_source), .length = wtns_size, .bytes = wtns});
    wmsm_context_destroy(context);
    free(zkey);
    free(wtns);
}

int main(int argc, char **argv) {
    require(argc == 2);
    folder = argv[1];
    mkdir(folder, 0777);
    seed_snarkjs(WMSM_BN254, WMSM_BN254_G2);
    seed_snarkjs(WMSM_BLS12_381, WMSM_BLS12_381_G2);
    seed_setups();
    seed_other_files();
    seed_decoders();
    seed_profile();
    seed_key(WMSM_BN254, WMSM_WITNESS_DENSE);
    seed_key(WMSM_BLS12_381, WMSM_WITNESS_BITS);
    return 0;
}
