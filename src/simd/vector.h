/* The vector type of one compilation, and what compilers' vector extensions lack.
 * The build defines SIMD_SET, a name, and REAL_BITS, 32 or 64. */
#ifndef SIMD_VECTOR_H
#define SIMD_VECTOR_H

#include <float.h>
#include <stdint.h>
#include <string.h>

#include "simd/simd.h"

#define JOIN_NAME(table, set, bits) table##_##set##_##bits
#define EXPAND_NAME(table, set, bits) JOIN_NAME(table, set, bits)
#define VARIANT(table) EXPAND_NAME(table, SIMD_SET, REAL_BITS)

/* Loops over registers must be flattened, or their arrays end up in memory. */
#define UNROLLED _Pragma("GCC unroll 16")
#define INLINE static inline __attribute__((always_inline))

#if REAL_BITS == 32
typedef float real;
typedef uint32_t real_bits;
#define BY_PRECISION(single, twice) single
#else
typedef double real;
typedef uint64_t real_bits;
#define BY_PRECISION(single, twice) twice
#endif

#if defined(__AVX512F__)
#include <immintrin.h>
#define VECTOR_BYTES 64
#define NATIVE_MAX BY_PRECISION(_mm512_max_ps, _mm512_max_pd)
#define NATIVE_ROOT BY_PRECISION(_mm512_sqrt_ps, _mm512_sqrt_pd)
#elif defined(__AVX2__)
#include <immintrin.h>
#define VECTOR_BYTES 32
#define NATIVE_MAX BY_PRECISION(_mm256_max_ps, _mm256_max_pd)
#define NATIVE_ROOT BY_PRECISION(_mm256_sqrt_ps, _mm256_sqrt_pd)
#elif defined(__SSE2__)
#include <emmintrin.h>
#define VECTOR_BYTES 16
#define NATIVE_MAX BY_PRECISION(_mm_max_ps, _mm_max_pd)
#define NATIVE_ROOT BY_PRECISION(_mm_sqrt_ps, _mm_sqrt_pd)
#else
#include <arm_neon.h>
#define VECTOR_BYTES 16
#define NATIVE_MAX BY_PRECISION(vmaxnmq_f32, vmaxnmq_f64)
#define NATIVE_ROOT BY_PRECISION(vsqrtq_f32, vsqrtq_f64)
#endif

#define LANES (VECTOR_BYTES * 8 / REAL_BITS)

#if LANES == 16
#define LOW_PAIRS 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define HIGH_PAIRS 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#elif LANES == 8
#define LOW_PAIRS 0, 8, 1, 9, 2, 10, 3, 11
#define HIGH_PAIRS 4, 12, 5, 13, 6, 14, 7, 15
#elif LANES == 4
#define LOW_PAIRS 0, 4, 1, 5
#define HIGH_PAIRS 2, 6, 3, 7
#else
#define LOW_PAIRS 0, 2
#define HIGH_PAIRS 1, 3
#endif

#ifdef __clang__
#define SHUFFLE(a, b, order) __builtin_shufflevector(a, b, order)
#else
#define SHUFFLE(a, b, order) __builtin_shuffle(a, b, (vector_bits){order})
#endif

typedef real vector __attribute__((vector_size(VECTOR_BYTES)));
typedef real_bits vector_bits __attribute__((vector_size(VECTOR_BYTES)));

INLINE vector load(const real *from)
{
    vector value;
    memcpy(&value, from, sizeof value);
    return value;
}

enum { DOUBLE_LANES = VECTOR_BYTES / sizeof(double) };
typedef double double_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef real narrow_vector __attribute__((vector_size(DOUBLE_LANES * sizeof(real))));

INLINE double_vector load_as_doubles(const real *from)
{
#if REAL_BITS == 32 && VECTOR_BYTES == 64 /* GCC would convert in two halves */
    return _mm512_cvtps_pd(_mm256_loadu_ps(from));
#elif REAL_BITS == 32 && VECTOR_BYTES == 32
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
#else
    narrow_vector values;
    memcpy(&values, from, sizeof values);
    return __builtin_convertvector(values, double_vector);
#endif
}

INLINE void store(real *to, vector value)
{
    memcpy(to, &value, sizeof value);
}

INLINE vector splat(double value)
{
    return (real)value - (vector){0};
}

INLINE vector_bits lane_numbers(void)
{
    vector_bits indices;
    UNROLLED
    for (size_t i = 0; i < LANES; i++)
        indices[i] = (real_bits)i;
    return indices;
}

/* `b` where `a` is NaN. */
INLINE vector maximum(vector a, vector b)
{
    return NATIVE_MAX(a, b);
}

INLINE vector square_root(vector x)
{
    return NATIVE_ROOT(x);
}

INLINE vector absolute(vector x)
{
    return (vector)((vector_bits)x & ~(vector_bits)splat(-0.0));
}

/* The low halves of a and b, interleaved. */
INLINE vector zip_low(vector a, vector b)
{
    return SHUFFLE(a, b, LOW_PAIRS);
}

INLINE vector zip_high(vector a, vector b)
{
    return SHUFFLE(a, b, HIGH_PAIRS);
}

INLINE real lane_sum(vector sums)
{
    UNROLLED
    for (size_t round = 1; round < LANES; round *= 2)
        sums = zip_low(sums, sums) + zip_high(sums, sums);
    return sums[0];
}

INLINE real lane_maximum(vector values)
{
    UNROLLED
    for (size_t round = 1; round < LANES; round *= 2)
        values = maximum(zip_low(values, values), zip_high(values, values));
    return values[0];
}

/* A bit for each lane in which a < b. */
INLINE uint64_t lanes_below(vector a, vector b)
{
#if VECTOR_BYTES == 64
    return BY_PRECISION(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)(a, b, _CMP_LT_OQ);
#else
    vector_bits bits = (vector_bits)(a < b) & ((vector_bits){0} + 1) << lane_numbers();
    uint64_t mask = 0;
    UNROLLED
    for (size_t i = 0; i < LANES; i++)
        mask |= bits[i];
    return mask;
#endif
}

/* 2^x for x <= 0, within 2 units in the last place; 0 once that is no normal number.
 * With n the whole number nearest x, 2^x = 2^n (1 + r p(r)) for r = x - n, where p is the
 * Chebyshev fit to (2^r - 1) / r on [-1/2, 1/2]. */
INLINE vector exp2_of_negative(vector x)
{
#if REAL_BITS == 32
    const real p[] = {1.54531629e-4F, 1.33908634e-3F, 9.61808256e-3F,
                      5.55035711e-2F, 2.40226508e-1F, 6.93147188e-1F};
#else
    const real p[] = {4.4549605981865186e-10, 7.072585949269223e-09, 1.0178062445845774e-07,
                      1.321544258792169e-06,  1.525273382983612e-05, 0.0001540353044173605,
                      0.0013333558146416936,  0.009618129107606888,  0.0555041086648216,
                      0.24022650695910097,    0.6931471805599453};
#endif
    const int bias = BY_PRECISION(FLT_MAX_EXP, DBL_MAX_EXP) - 1;
    const int fraction_bits = BY_PRECISION(FLT_MANT_DIG, DBL_MANT_DIG) - 1;
    /* Adding this rounds x to n, and leaves n + bias in the low bits. */
    const real rounder = (real)(UINT64_C(3) << (fraction_bits - 1)) + (real)bias;

    x = maximum(x, splat(-bias));
    vector rounded = x + rounder;
    vector r = x - (rounded - rounder);
    vector sum = splat(p[0]);
    UNROLLED
    for (size_t i = 1; i < sizeof p / sizeof *p; i++)
        sum = sum * r + p[i];
    return (sum * r + 1) * (vector)((vector_bits)rounded << fraction_bits);
}

#endif
