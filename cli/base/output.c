#include "base/output.h"

#include "base/system.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void print_json(const json_t *value) {
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(7));
    putchar('\n');
}

const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

json_t *text_or_null(const char *text) {
    json_t *string = text && *text ? json_string(text) : NULL;
    return string ? string : json_null();
}

json_t *count_or_null(uint64_t count) {
    return count ? json_integer((json_int_t)count) : json_null();
}

void table_row(json_t *table) { json_array_append_new(table, json_array()); }

void table_cell(json_t *table, const char *format, ...) {
    va_list values;
    va_start(values, format);
    json_t *cell = json_vsprintf(format, values);
    va_end(values);
    json_array_append_new(json_array_get(table, json_array_size(table) - 1),
                          cell ? cell : json_string("?"));
}

json_t *table_create(const char *header) {
    json_t *table = json_array();
    table_row(table);
    for (const char *at = header; *at; at += *at == '|') {
        size_t length = strcspn(at, "|");
        table_cell(table, "%.*s", (int)length, at);
        at += length;
    }
    return table;
}

static const char *cell_at(const json_t *table, size_t row, size_t column) {
    const char *text = json_string_value(json_array_get(json_array_get(table, row), column));
    return text ? text : "";
}

struct column {
    int width;
    bool numeric;
};

static struct column measure_column(const json_t *table, size_t index) {
    struct column column = {2, false};
    bool words = false;
    for (size_t row = 0; row < json_array_size(table); row++) {
        const char *cell = cell_at(table, row, index);
        if ((int)strlen(cell) > column.width) column.width = (int)strlen(cell);
        words |= row > 0 && isalpha((unsigned char)*cell);
        column.numeric = !words && (column.numeric || isdigit((unsigned char)*cell));
    }
    return column;
}

static void print_rule(const struct column *columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        putchar('|');
        for (int dash = 0; dash <= columns[i].width; dash++) putchar('-');
        putchar(columns[i].numeric ? ':' : '-');
    }
    puts("|");
}

void table_print(json_t *table) {
    size_t count = json_array_size(json_array_get(table, 0));
    struct column *columns = allocate(count, sizeof *columns);
    for (size_t i = 0; i < count; i++) columns[i] = measure_column(table, i);
    for (size_t row = 0; row < json_array_size(table); row++) {
        for (size_t i = 0; i < count; i++)
            printf(columns[i].numeric ? "| %*s " : "| %-*s ", columns[i].width,
                   cell_at(table, row, i));
        puts("|");
        if (row == 0) print_rule(columns, count);
    }
    free(columns);
    json_decref(table);
}
