// Numbers of every type that a view takes. Doubles are handled as their bits, in integer arithmetic, so a
// device without cl_khr_fp64 gives the same results as any other.

#ifndef TANDEM_NUMBERS_CL
#define TANDEM_NUMBERS_CL

#include "types.h"

#define DOUBLE_SIGN 0x8000000000000000ul
#define DOUBLE_INFINITY 0x7FF0000000000000ul
// A double is its `digits_of`, times two to the power of its `exponent_of` less this.
#define DIGITS_BIAS 1084

// Whether a float may be too short for a number of this format.
bool is_wide(uint format) { return format == FORMAT_F64 || format == FORMAT_U32 || format == FORMAT_I32; }

bool is_finite_double(Double x) { return (x & ~DOUBLE_SIGN) < DOUBLE_INFINITY; }

bool is_nan_double(Double x) { return (x & ~DOUBLE_SIGN) > DOUBLE_INFINITY; }

int exponent_of(Double x) { return max((int)(x >> 52) & 0x7FF, 1); }

// A finite x as a signed integer of up to 62 bits, lined up for an exponent that is at least its own.
long digits_of(Double x, int exponent) {
  const ulong fraction = x & 0xFFFFFFFFFFFFFul;
  const ulong whole = (x & DOUBLE_INFINITY) != 0 ? fraction | 0x10000000000000ul : fraction;
  const long digits = (long)(whole << 9 >> min(exponent - exponent_of(x), 63));
  return (x & DOUBLE_SIGN) != 0 ? -digits : digits;
}

// The double nearest to `digits` times two to the power of `power`, or zero if that is not a normal one.
Double make_double(long digits, int power) {
  const int spare = (int)clz(abs(digits));
  const int exponent = 1086 + power - spare;
  if (digits == 0 || exponent < 1) return 0;
  // The leading one adds 1 to the exponent, and so does a carry from the rounding.
  const ulong rounded = ((abs(digits) << spare >> 10) + 1) >> 1;
  return min(((ulong)(exponent - 1) << 52) + rounded, DOUBLE_INFINITY) | (digits < 0 ? DOUBLE_SIGN : 0);
}

// The length of a vector, to within a double's last bit.
Double double_length(const Double vector[4]) {
  Double largest = 0;
  for (int i = 0; i < 4; ++i) largest = max(largest, vector[i] & ~DOUBLE_SIGN);
  if (!is_finite_double(largest)) return largest;
  const int exponent = exponent_of(largest) + 1;
  ulong square = 0;  // Over 2^64.
  for (int i = 0; i < 4; ++i) {
    const ulong digits = abs(digits_of(vector[i], exponent));
    square += mul_hi(digits, digits);
  }
  if (square == 0) return 0;
  // Each of Newton's steps adds 20 bits or more to those of the float.
  ulong root = (ulong)(sqrt((float)square) * 0x1p32f);
  for (int step = 0; step < 2; ++step)
    root += (long)((float)(long)(square - mul_hi(root, root)) * (0x1p63f / (float)root));
  return make_double((long)root, exponent - DIGITS_BIAS);
}

float rescale_double(Double x, const Rescale* rescale) {
  if (!is_finite_double(x))
    return is_nan_double(x) ? NAN : ((x & DOUBLE_SIGN) != 0 ? -INFINITY : INFINITY) * rescale->factor;
  const int exponent = max(exponent_of(x), exponent_of(rescale->origin));
  const long difference = digits_of(x, exponent) - digits_of(rescale->origin, exponent);
  return ldexp((float)difference, exponent - DIGITS_BIAS + rescale->exponent) * rescale->factor;
}

// Multiplying by the scale is exact, so it does not matter whether the compiler fuses that with the
// subtraction.
float rescale_float(float x, const Rescale* rescale) {
  return (x * rescale->scale - rescale->high - rescale->low) * rescale->factor;
}

// Numbers as integers of the same order, so that integer atomics can find their extremes.
uint ordered_bits(float value) {
  const uint bits = as_uint(value);
  return bits & 0x80000000u ? ~bits : bits | 0x80000000u;
}

ulong ordered_double(Double x) { return (x & DOUBLE_SIGN) != 0 ? ~x : x | DOUBLE_SIGN; }

#endif
