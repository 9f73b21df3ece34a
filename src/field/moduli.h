/* The primes, as 64-bit words with the least significant first. They are macros because the
 * templates of fields and of groups both compile them into their arithmetic. */
#ifndef WMSM_FIELD_MODULI_H
#define WMSM_FIELD_MODULI_H

#define BN254_P 0x3c208c16d87cfd47, 0x97816a916871ca8d, 0xb85045b68181585d, 0x30644e72e131a029
#define BN254_R 0x43e1f593f0000001, 0x2833e84879b97091, 0xb85045b68181585d, 0x30644e72e131a029

#define BLS12_381_P                                                                                \
    0xb9feffffffffaaab, 0x1eabfffeb153ffff, 0x6730d2a0f6b0f624, 0x64774b84f38512bf,                \
        0x4b1ba7b6434bacd7, 0x1a0111ea397fe69a
#define BLS12_381_R 0xffffffff00000001, 0x53bda402fffe5bfe, 0x3339d80809a1d805, 0x73eda753299d7d48

#define BLS12_377_P                                                                                \
    0x8508c00000000001, 0x170b5d4430000000, 0x1ef3622fba094800, 0x1a22d9f300f5138f,                \
        0xc63b05c06ca1493b, 0x01ae3a4617c510ea
#define BLS12_377_R 0x0a11800000000001, 0x59aa76fed0000001, 0x60b44d1e5c37b001, 0x12ab655e9a2ca556

#define PALLAS_P 0x992d30ed00000001, 0x224698fc094cf91b, 0x0000000000000000, 0x4000000000000000
#define VESTA_P 0x8c46eb2100000001, 0x224698fc0994a8dd, 0x0000000000000000, 0x4000000000000000

#endif
