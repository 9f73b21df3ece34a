/* Tuning records as text. Version 1 is frozen: a change needs a new number, and this reader stays.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "runtime/records.h"
#include "runtime/tuning.h"

enum { VERSION = 1, MAX_TEXT_BYTES = 256 << 10, MAX_LINE_BYTES = 400 };

/* By the values of their enums. The format has its own spellings, so that they cannot drift. */
static const char *const limits_names[] = {"adapter", "default", "compat", NULL};
static const char *const accumulator_names[] = {"auto", "xyzz", "stream", "coop", NULL};
static const char *const field_names[] = {"auto", "wide", "shadow", "narrow", NULL};

/* CRC-32 as in gzip, continued from `crc`. */
static uint32_t crc32_of(uint32_t crc, const char *chars, size_t length) {
    crc = ~crc;
    for (size_t i = 0; i < length; i++) {
        crc ^= (uint8_t)chars[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320U : 0);
    }
    return ~crc;
}

static void print_record(struct text *text, const struct record *record) {
    const wmsm_tuning *tuning = &record->tuning;
    text_print(text,
               "tuned %s limits=%s field=%s accumulator=%s g=%" PRIu32 " s=%" PRIu32
               " window=%" PRIu32 " log_n=%" PRIu32 " us=%" PRIu32 "\n",
               record->key.curve, limits_names[record->key.limits], field_names[tuning->field],
               accumulator_names[tuning->accumulator], tuning->coop_g, tuning->stream_s,
               tuning->window, record->log_count, record->microseconds);
}

wmsm_status records_print(const struct records *records, char **chars, wmsm_error *error) {
    struct text text = {0};
    text_print(&text, "wmsm-profile %d\n", VERSION);
    for (size_t i = 0; i < records->count; i++) {
        const struct record_key *key = &records->items[i].key;
        const struct record_key *before = i ? &records->items[i - 1].key : NULL;
        if (!before || strcmp(key->adapter, before->adapter) != 0 ||
            strcmp(key->driver, before->driver) != 0)
            text_print(&text, "adapter %s\ndriver%s%s\n", key->adapter, key->driver[0] ? " " : "",
                       key->driver);
        print_record(&text, &records->items[i]);
    }
    text_print(&text, "crc32 %08" PRIx32 "\n", crc32_of(0, text.chars, text.length));
    return text_finish(&text, chars, error);
}

struct line_reader {
    const char *next, *end;
    unsigned line_number;
    uint32_t crc; /* of the lines before this one, as they were printed */
    char line[MAX_LINE_BYTES];
    const char *at; /* in the line */
};

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

/* Moves to the next line that is not blank, trimmed. False at the end, and at a line that we cannot
 * have written. */
static bool read_line(struct line_reader *reader) {
    if (reader->line[0])
        reader->crc = crc32_of(crc32_of(reader->crc, reader->line, strlen(reader->line)), "\n", 1);
    for (; reader->next < reader->end && is_blank(*reader->next); reader->next++)
        reader->line_number += *reader->next == '\n';
    const char *start = reader->next;
    while (reader->next < reader->end && *reader->next != '\n') reader->next++;
    size_t length = (size_t)(reader->next - start);
    while (length && is_blank(start[length - 1])) length--;

    if (length == 0 || length >= sizeof reader->line) return false;
    for (size_t i = 0; i < length; i++)
        if (start[i] < ' ' || start[i] > '~') return false;
    memcpy(reader->line, start, length);
    reader->line[length] = '\0';
    reader->at = reader->line;
    return true;
}

static bool take(struct line_reader *reader, const char *prefix) {
    if (strncmp(reader->at, prefix, strlen(prefix)) != 0) return false;
    reader->at += strlen(prefix);
    return true;
}

/* Up to the first of `stops`, or to the end of the line. */
static bool take_string(struct line_reader *reader, const char *prefix, const char *stops,
                        char *out, size_t size) {
    if (!take(reader, prefix)) return false;
    const size_t length = strcspn(reader->at, stops);
    if (length == 0 || length >= size) return false;
    memcpy(out, reader->at, length);
    out[length] = '\0';
    reader->at += length;
    return true;
}

static bool take_number(struct line_reader *reader, const char *prefix, uint32_t *number) {
    char digits[10];
    if (!take_string(reader, prefix, " ", digits, sizeof digits)) return false;
    *number = (uint32_t)strtoul(digits, NULL, 10);
    return strspn(digits, "0123456789") == strlen(digits);
}

static bool take_name(struct line_reader *reader, const char *prefix, const char *const *names,
                      uint32_t *value) {
    char name[16];
    if (!take_string(reader, prefix, " ", name, sizeof name)) return false;
    for (*value = 0; names[*value]; ++*value)
        if (strcmp(name, names[*value]) == 0) return true;
    return false;
}

static bool take_adapter(struct line_reader *reader, struct record_key *key) {
    key->driver[0] = '\0';
    return take_string(reader, "adapter ", "", key->adapter, sizeof key->adapter) &&
           read_line(reader) && take(reader, "driver") &&
           (!*reader->at || take_string(reader, " ", "", key->driver, sizeof key->driver));
}

static bool take_record(struct line_reader *reader, struct record *record) {
    wmsm_tuning tuning = WMSM_INIT(wmsm_tuning);
    uint32_t limits, field, accumulator;
    if (!(take_string(reader, "tuned ", " ", record->key.curve, sizeof record->key.curve) &&
          take_name(reader, " limits=", limits_names, &limits) &&
          take_name(reader, " field=", field_names, &field) &&
          take_name(reader, " accumulator=", accumulator_names, &accumulator) &&
          take_number(reader, " g=", &tuning.coop_g) &&
          take_number(reader, " s=", &tuning.stream_s) &&
          take_number(reader, " window=", &tuning.window) &&
          take_number(reader, " log_n=", &record->log_count) &&
          take_number(reader, " us=", &record->microseconds) && !*reader->at))
        return false;
    record->key.limits = (wmsm_limits_mode)limits;
    tuning.field = (wmsm_field)field;
    tuning.accumulator = (wmsm_accumulator)accumulator;
    record->tuning = tuning;
    return record->key.adapter[0] && tuning_complete(&record->tuning, NULL) == WMSM_OK &&
           tuning.coop_g < WMSM_MAX_COOP_G && record->log_count <= MAX_TUNED_LOG_COUNT &&
           record->microseconds > 0;
}

static wmsm_status take_header(struct line_reader *reader, wmsm_error *error) {
    uint32_t version;
    if (!read_line(reader) || !take_number(reader, "wmsm-profile ", &version) || *reader->at)
        return fail(error, WMSM_ERROR_PROFILE, "this is not a wmsm tuning profile");
    if (version != VERSION)
        return fail(error, WMSM_ERROR_PROFILE,
                    "the profile has format %" PRIu32 ", and wmsm %s reads only format %d", version,
                    WMSM_VERSION, VERSION);
    return WMSM_OK;
}

static wmsm_status take_checksum(struct line_reader *reader, wmsm_error *error) {
    char expected[9];
    (void)snprintf(expected, sizeof expected, "%08" PRIx32, reader->crc);
    if (strcmp(reader->at, expected) != 0)
        return fail(error, WMSM_ERROR_PROFILE, "the profile is damaged: its checksum is wrong");
    while (reader->next < reader->end && is_blank(*reader->next)) reader->next++;
    if (reader->next < reader->end)
        return fail(error, WMSM_ERROR_PROFILE, "the profile is damaged: text follows its checksum");
    return WMSM_OK;
}

wmsm_status records_parse(struct records *records, const char *text, size_t length,
                          wmsm_error *error) {
    if (length > MAX_TEXT_BYTES)
        return fail(error, WMSM_ERROR_PROFILE, "a tuning profile has at most %d bytes, not %zu",
                    MAX_TEXT_BYTES, length);
    struct line_reader reader = {.next = text, .end = text + length, .line_number = 1};
    if (length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) reader.next += 3;
    TRY(take_header(&reader, error));

    struct record record = {0};
    while (read_line(&reader)) {
        if (take(&reader, "crc32 ")) return take_checksum(&reader, error);
        if (reader.line[0] == 'a') {
            if (!take_adapter(&reader, &record.key)) break;
        } else {
            if (!take_record(&reader, &record)) break;
            TRY(records_put(records, &record, 1, error));
        }
    }
    return fail(error, WMSM_ERROR_PROFILE, "the profile is damaged or cut short at line %u",
                reader.line_number);
}
