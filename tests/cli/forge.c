#include "forge.h"

#include <stdlib.h>
#include <string.h>

enum { SECTION_COUNT_AT = 8 };

void store_integer(uint8_t *at, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) at[i] = (uint8_t)(value >> (8 * i));
}

void forge_bytes(struct forge *forge, const void *bytes, size_t size) {
    if (size > sizeof forge->bytes - forge->size) abort();
    memcpy(forge->bytes + forge->size, bytes, size);
    forge->size += size;
    if (forge->section)
        store_integer(forge->bytes + forge->section - 8, forge->size - forge->section, 8);
}

void forge_u32(struct forge *forge, uint32_t value) {
    uint8_t bytes[4];
    store_integer(bytes, value, sizeof bytes);
    forge_bytes(forge, bytes, sizeof bytes);
}

void forge_prime(struct forge *forge, const uint8_t *prime, uint32_t size) {
    forge_u32(forge, size);
    forge_bytes(forge, prime, size);
}

void forge_start(struct forge *forge, const char *magic, uint32_t version) {
    forge->size = forge->section = 0;
    forge_bytes(forge, magic, 4);
    forge_u32(forge, version);
    forge_u32(forge, 0);
}

void forge_section(struct forge *forge, uint32_t id) {
    forge->section = 0;
    forge->bytes[SECTION_COUNT_AT]++;
    forge_u32(forge, id);
    forge_bytes(forge, (uint8_t[8]){0}, 8);
    forge->section = forge->size;
}
