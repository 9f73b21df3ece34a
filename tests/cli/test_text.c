/* Plain text as people save it. */
#include "sample.h"

#include "support/oracle_encoding.h"

#include <string.h>

#define TIMES_G "compute --curve bn254 --points g.txt --points-format text --scalars s.txt --json"

/* The sum of the scalars in `text`, as a multiple of the generator. */
static struct outcome add_up(const char *text, int count, const char *format) {
    write_text("g.txt", "1 2\n1 2\n1 2\n1 2\n");
    write_text("s.txt", text);
    return run(TIMES_G " --scalars-format %s --offset %d", format, 4 - count);
}

static void assert_total(struct outcome outcome, const char *total) {
    const struct oracle *curve = oracle_of(WMSM_BN254);
    mpz_t k;
    mpz_init_set_str(k, total, 0);
    assert_point(json_of(outcome), curve, oracle_multiply(curve, curve->generator, k));
    mpz_clear(k);
}

static void the_way_a_file_was_saved_changes_nothing(void **state) {
    (void)state;
    static const char *const spellings[] = {
        "10\n255\n3\n",
        "10\n255\n3",
        "10\r\n255\r\n3\r\n",
        "10\r255\r3\r",
        "\357\273\27710\n255\n3\n",
        "\n\n10\n \t\n255\n\n3\n\n",
        "  10 \n\t255\t\n3\302\240\n",
        "# witness\n10 # first\n255\n3\n",
        "[\n \"10\",\n \"255\",\n \"3\"\n]\n",
        "[\"10\",\"255\",\"3\"]",
        "\357\273\277\n [10, 255,\n 3]\n",
        "[10]\n[255]\n[3]\n",
        "10;\n255;\n;\n3;\n",
        "0xa\n0xff\n0x3\n",
        "0XA\n0xFf\n0x0003\n",
        "0xa\n255\n3\n",
        "a\nFF\n3\n",
        "0xa\nff\n03\n",
        "#witness\n10#first\n#12\n255\n####\n3\n",
        "\"# by hand, today\"\n10\n255\n3\n",
        "scalar\n10\n255\n3\n",
        "[ 10n, 0xffn, 3n ]",
        "10n\n255n\n3n\n",
        "['10', '255', '3']",
        "(10, 255, 3)",
        "[10 255 3]",
        "[\r    10, #first\r    255,\r    3,\r];\r",
        "[[10], [255], [3]]",
        "[\"\\u00310\", 255, 3]",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_total(add_up(spellings[i], 3, "text"), "268");
}

static void a_doubtful_base_is_not_guessed(void **state) {
    (void)state;
    static const char *const doubtful[] = {"10\n20\n3f\n", "0x1\nff\n10\n", "01\n02\n010\n"};
    for (size_t i = 0; i < COUNT_OF(doubtful); i++)
        assert_refused(add_up(doubtful[i], 3, "text"), "s.txt: line|could be hex or decimal");
    assert_refused(add_up("1e5\n", 1, "text"), "line 1: '1e5' is not a whole decimal");

    char padded[80];
    snprintf(padded, sizeof padded, "%064d\n", 10);
    assert_refused(add_up(padded, 1, "text"), "could be hex or decimal");
    assert_total(add_up(padded, 1, "hex"), "16");
    assert_total(add_up(padded, 1, "decimal"), "10");
    assert_total(add_up("10\n20\n3f\n", 3, "hex"), "0x6f");
    assert_total(add_up("ab\ncd\n10\n", 3, "text"), "0x188");
}

static void values_run_up_to_256_bits(void **state) {
    (void)state;
#define ALMOST_2_256 "11579208923731619542357098500868790785326998466564056403945758400791312963993"
    assert_total(add_up(ALMOST_2_256 "5", 1, "text"), ALMOST_2_256 "5");
    assert_refused(add_up(ALMOST_2_256 "6", 1, "text"), "s.txt: line 1|does not fit 256 bits");
    char hex[80];
    snprintf(hex, sizeof hex, "0x1%064d", 0);
    assert_refused(add_up(hex, 1, "text"), "does not fit 256 bits");
    snprintf(hex, sizeof hex, "0x%070d", 7);
    assert_total(add_up(hex, 1, "text"), "7");
}

static void a_list_of_bare_256_bit_integers_is_exact(void **state) {
    (void)state;
    assert_total(add_up("[" ALMOST_2_256 "1, 4]", 2, "json"), ALMOST_2_256 "5");
}

static void a_list_cut_anywhere_is_refused(void **state) {
    (void)state;
    static const char *const lists[] = {"[\"05\",\"07\",\"09\"]", "[\n 05,\n 07,\n 09\n]"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (int length = 1; lists[i][length]; length++) {
            char cut[32];
            snprintf(cut, sizeof cut, "%.*s", length, lists[i]);
            assert_refused(add_up(cut, 3, "decimal"), "s.txt: line|cut short");
            assert_refused(add_up(cut, 3, "hex:be"), "s.txt: line|cut short");
        }
    }
    assert_refused(add_up("\"5\"\n\"7\"\n\"9", 3, "text"), "s.txt: line 3|cut short");
    assert_refused(add_up("[5]\n[7]\n[9", 3, "text"), "s.txt: line 3|cut short");
}

static void an_empty_cell_is_refused(void **state) {
    (void)state;
    assert_refused(add_up("[5,,7,9]", 3, "text"),
                   "s.txt: line 1, after 1 value: a value is missing");
    assert_refused(add_up("[,5,7,9]", 3, "text"), "s.txt: line 1, after 0 values");
    assert_refused(add_up("[5,7,9,,]", 3, "text"), "s.txt: line 1, after 3 values");
    assert_refused(add_up("[5,\"\",7,9]", 3, "text"), "s.txt: element 1 of the list is empty");
    assert_refused(add_up("[5,[],7,9]", 3, "text"), "s.txt: element 1 of the list is empty");
    assert_refused(add_up("[5,\"7 9\"]", 3, "text"), "element 1 of the list is not one number");
    assert_refused(add_up("[5,null,7]", 3, "text"), "s.txt: element 1: 'null'");
    assert_refused(add_up("5\n\"\"\n7\n9\n", 3, "text"), "s.txt: line 2|empty cell");
    write_text("g.txt", "1,,2\n");
    assert_refused(run(TIMES_G), "g.txt: line 1|empty cell");
}

static void wide_text_is_text(void **state) {
    (void)state;
    static const char text[] = "10\r\n255\r\n3\r\n#a\r\n"; /* 16 characters: 32 or 64 bytes */
    write_text("g.txt", "1 2\n1 2\n1 2\n");
    for (size_t width = 2; width <= 4; width += 2) {
        for (size_t form = 0; form < 4; form++) {
            const size_t low = form & 1 ? width - 1 : 0, mark = form & 2 ? width : 0;
            uint8_t bytes[4 * sizeof text] = {0};
            if (mark) bytes[low] = 0xFF, bytes[low ? low - 1 : 1] = 0xFE;
            for (size_t i = 0; text[i]; i++) bytes[mark + i * width + low] = (uint8_t)text[i];
            write_file("s.txt", bytes, 16 * width);
            assert_refused(run(TIMES_G " --count 1"), "s.txt: looks like text");
            assert_total(run(TIMES_G " --scalars-format text"), "268");
        }
    }
}

static void a_bad_line_is_named(void **state) {
    (void)state;
    assert_refused(add_up("1\r\n\r\n-2\r\n", 2, "text"), "s.txt: line 3: '-2' is not a whole");
    assert_refused(add_up("1\n1.2E+77\n", 2, "text"), "line 2: '1.2E+77'|character 2");
    assert_refused(add_up("[1,2,\n3,x]", 4, "text"), "element 3: 'x'");
    assert_refused(add_up("[[1,2],[3,4]]", 4, "text"), "element 0|has 2 values");
    assert_refused(add_up("1,234\n", 1, "text"), "line 1|has 2 values");
    assert_refused(add_up("1\n#N/A\n2\n", 2, "text"), "line 2: '#N/A'");
    assert_refused(add_up("0x\n", 1, "text"), "line 1: '0x'");
    assert_refused(add_up("NaN\n1\n", 1, "text"), "line 1: 'NaN'");
    assert_refused(add_up("1\nscalar\n", 1, "text"), "line 2: 'scalar'");
    assert_refused(add_up("1\n#DIV/0!\n2\n", 2, "text"), "line 2: '#DIV/0!'");
    assert_refused(add_up("\377\3761", 1, "text"), "s.txt|UTF-16");

    write_text("s.txt", "1\n1\n");
    write_text("g.txt", "# bases\n1 2\n\n1 3\n");
    assert_refused(run(TIMES_G " --scalars-format text"),
                   "g.txt: line 4: point 1|not on the curve");
    write_text("g.txt", "1 2\n1\n");
    assert_refused(run(TIMES_G " --scalars-format text"), "g.txt: line 2|has 1 value");
}

static void text_is_not_taken_for_raw_bytes(void **state) {
    (void)state;
    write_text("g.txt", "1 2\n");
    write_text("s.txt", "1234567890123456789012345678901\n");
    assert_refused(run(TIMES_G), "s.txt: looks like text|--scalars-format text");
    assert_done(run(TIMES_G " --scalars-format le"));
    write_text("s.txt", "00000000000000000000000000000000000000000000000000000000000000ff");
    assert_refused(run(TIMES_G), "s.txt: looks like text|--scalars-format");
    assert_refused(run(TIMES_G " --count 1"), "s.txt: looks like text");
    assert_null(strstr(run(TIMES_G " --scalars-format le").err, "--count"));
    write_text("s.txt", "[123456789012345678901234567890]");
    assert_refused(run(TIMES_G), "s.txt: looks like text|--scalars-format text");
}

/* `spelling` prints one element, with what follows it. */
static void write_points(const struct sample *sample, const char *spelling) {
    const struct oracle *curve = sample->curve;
    FILE *file = fopen("p.txt", "w");
    assert_non_null(file);
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < SAMPLE_TERMS; i++) {
        for (size_t at = 0; at < curve->point_bytes && i != 1; at += curve->element_bytes) {
            integer_read(value, WMSM_LITTLE_ENDIAN,
                         sample->point_bytes + i * curve->point_bytes + at, curve->element_bytes);
            gmp_fprintf(file, spelling, value);
        }
        fputs(i == 1 ? "Infinity\n" : "\n", file);
    }
    mpz_clear(value);
    fclose(file);
}

static void points_are_their_coordinates(void **state) {
    (void)state;
    static const char *const spellings[] = {"%Zd ", "0x%Zx,", "\"%ZX\"\t"};
    const wmsm_curve curves[] = {WMSM_BN254, WMSM_BLS12_381_G2, WMSM_ED_BLS12_377};
    for (size_t c = 0; c < COUNT_OF(curves); c++) {
        const struct sample *sample = sample_create(curves[c]);
        for (size_t i = 0; i < COUNT_OF(spellings); i++) {
            write_points(sample, spellings[i]);
            assert_point(json_of(run("compute --curve %s --points p.txt --points-format text "
                                     "--scalars s.bin --json",
                                     sample->curve->name)),
                         sample->curve, sample->sum);
        }
    }
}

static void points_come_in_any_json_shape(void **state) {
    (void)state;
    static const char *const shapes[] = {
        "[[1,2],[1,2],[0,0]]",
        "[[\"1\",\"2\",\"1\"],[\"0\",\"1\",\"0\"],[\"1\",\"2\",\"1\"]]",
        "[{\"x\": \"0x1\", \"y\": \"0x2\"}, {\"y\": 2, \"x\": 1}, {\"infinity\": true}]",
        "{\"x\": 1, \"y\": 2}\n{\"x\": 1, \"y\": 2}\n\"inf\"\n",
        "[ { x: 1n, y: 2n }, { x: 1n, y: 2n }, 'infinity' ]",
        "[(1, 2), (1, 2), (0, 0)]",
        "[1, 2, 1, 2, inf]",
        "x,y\n1,2\n1,2\n0,0\n",
        "Y;checked;X\n2;fade;1\n2;no;1\n0;no;0\n",
        ",x,y\n0,1,2\n1,1,2\n2,0,0\n",
        "x,y,is_infinity\n1,2,0\n1,2,0\n0,0,1\n",
        "// bases\n[[1, 2], // first\n [1, 2], [0, 0]]",
    };
    write_text("s.txt", "7\n7\n7\n");
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        write_text("g.txt", shapes[i]);
        assert_total(run(TIMES_G " --scalars-format text"), "14");
    }
    write_text("g.txt", "[[1,2],[1,2,5],[1,2]]");
    assert_refused(run(TIMES_G " --scalars-format text"), "g.txt: element 1: '5'|must be affine");
    write_text("g.txt", "1 2 0\n1 2 0\n0 0 1\n");
    assert_refused(run(TIMES_G " --scalars-format text"), "line 1|not those of infinity");
    write_text("g.txt", "scalar,x,y\n5,1,2\n6,1,2\n");
    assert_total(run(TIMES_G " --scalars g.txt --scalars-format text"), "11");
    write_text("g.txt", "x,y,note\n1,2,a\n1,b\n");
    assert_refused(run(TIMES_G " --scalars-format text"), "line 3|the heading has 3");
    write_text("g.txt", "[[1,2],[1,2],[1,3]]");
    assert_refused(run(TIMES_G " --scalars-format text"), "g.txt: point 2: not on the curve");

    const struct sample *sample = sample_create(WMSM_BN254_G2);
    write_text("g.txt", run("compute --curve bn254-g2 " SAMPLE_FILES " --json").out);
    write_text("s.txt", "1");
    assert_point(json_of(run(TIMES_G " --curve bn254-g2 --scalars-format text")), sample->curve,
                 sample->sum);
}

static void a_result_in_hex_can_be_read_back(void **state) {
    (void)state;
    const struct sample *sample = sample_create(WMSM_BLS12_381);
    write_text("p.txt", text_of(json_of(run("compute --curve bls12-381 " SAMPLE_FILES
                                            " --result-format zcash-compressed --json")),
                                "result"));
    write_text("s.txt", "1");
#define AGAIN "compute --curve bls12-381 --points p.txt --scalars s.txt --scalars-format text"
    assert_point(json_of(run(AGAIN " --points-format hex:zcash-compressed --json")), sample->curve,
                 sample->sum);
    assert_refused(run(AGAIN " --points-format text"), "fits --points-format hex:zcash-compressed");
    write_text("p.txt", "0xabc");
    assert_refused(run(AGAIN " --points-format hex:zcash"), "p.txt: line 1|odd number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_way_a_file_was_saved_changes_nothing),
        cmocka_unit_test(a_doubtful_base_is_not_guessed),
        cmocka_unit_test(values_run_up_to_256_bits),
        cmocka_unit_test(a_list_of_bare_256_bit_integers_is_exact),
        cmocka_unit_test(a_list_cut_anywhere_is_refused),
        cmocka_unit_test(an_empty_cell_is_refused),
        cmocka_unit_test(wide_text_is_text),
        cmocka_unit_test(points_come_in_any_json_shape),
        cmocka_unit_test(a_bad_line_is_named),
        cmocka_unit_test(text_is_not_taken_for_raw_bytes),
        cmocka_unit_test(points_are_their_coordinates),
        cmocka_unit_test(a_result_in_hex_can_be_read_back),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
