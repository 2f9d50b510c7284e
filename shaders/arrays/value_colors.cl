// Takes values to colours, for any kernel. The host's side is in gpu/value_colors.hpp.

#ifndef TANDEM_VALUE_COLORS_CL
#define TANDEM_VALUE_COLORS_CL

#include "elements.cl"

// Where a log scale puts zero and negative values. They lie only just below the range, so that they do not
// swamp the values that they are averaged with.
#define BELOW_LOG_RANGE (1.0f / 64)

// The position, on a scale that is not linear, of `mantissa` times two to the power of `exponent`.
float spaced_position(const ToMap* to, float mantissa, int exponent) {
  if (to->spacing == SPACING_LOG && mantissa <= 0.0f)
    return copysign(BELOW_LOG_RANGE, -to->factor) + (to->factor < 0.0f);
  const float ratio = fabs(mantissa) / to->mantissa;
  const int powers = exponent - to->exponent;
  float place = log(ratio) + powers * M_LN2_F;
  if (to->spacing == SPACING_SYMLOG)
    place = copysign(place > 20.0f ? place + M_LN2_F : asinh(ldexp(ratio, powers)), mantissa);
  const float position = (place - to->start) * to->factor;
  return fabs(position - 0.5f) <= 0.5f + to->slack ? clamp(position, 0.0f, 1.0f) : position;
}

float map_position(const ToMap* to, float value) {
  if (to->spacing == SPACING_LINEAR) return rescale_float(value, &to->linear);
  int exponent = 0;
  const float mantissa = isfinite(value) ? frexp(value, &exponent) : value;
  return spaced_position(to, mantissa, exponent);
}

// The position of an element of any format. A wide one is not rounded to a float first.
float load_map_position(global const uchar* data, ElementLayout layout, size_t index, const ToMap* to) {
  if (!is_wide(layout.format)) return map_position(to, load_value(data, layout, index));
  const Double value = load_wide_value(data, layout, index);
  if (to->spacing == SPACING_LINEAR) return rescale_double(value, &to->linear);
  const int exponent = exponent_of(value);
  const float mantissa = is_finite_double(value) ? (float)digits_of(value, exponent) * 0x1p-62f
                         : is_nan_double(value)  ? NAN
                                                 : (value == DOUBLE_INFINITY ? INFINITY : -INFINITY);
  return spaced_position(to, mantissa, exponent - DIGITS_BIAS + 62);
}

// The colour at a position. Its alpha may be below 255, and where it is 0 nothing should be drawn.
uint color_at(const ValueColors* colors, global const uint* table, float position) {
  if (isnan(position)) return colors->nan;
  if (position < 0.0f) return colors->under;
  if (position > 1.00001f) return colors->over;
  return table[convert_uint_rte(fmin(position, 1.0f) * colors->last_entry)];
}

uint load_mapped_color(global const uchar* data, ElementLayout layout, size_t index,
                       const ValueColors* colors, global const uint* table) {
  return color_at(colors, table, load_map_position(data, layout, index, &colors->to_map));
}

bool is_clear(uint color) { return color >> 24 == 0; }

#endif
