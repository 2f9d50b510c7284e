// Reading the elements of a view's arrays, whatever their type.

#ifndef TANDEM_ELEMENTS_CL
#define TANDEM_ELEMENTS_CL

#include "numbers.cl"

global const uchar* element_address(global const uchar* data, ElementLayout layout, size_t index) {
  return data + index * layout.stride + layout.offset;
}

// A component, rounded to a float.
float load_scalar(global const uchar* element, uint format, uint component) {
  const Rescale unchanged = {.scale = 1.0f, .factor = 1.0f};
  switch (format) {
    case FORMAT_F32: return ((global const float*)element)[component];
    case FORMAT_F64: return rescale_double(((global const Double*)element)[component], &unchanged);
    case FORMAT_U8: return element[component];
    case FORMAT_U16: return ((global const ushort*)element)[component];
    case FORMAT_U32: return ((global const uint*)element)[component];
    case FORMAT_I8: return ((global const char*)element)[component];
    case FORMAT_I16: return ((global const short*)element)[component];
    default: return ((global const int*)element)[component];
  }
}

// A component of a wide format, exactly.
Double load_wide(global const uchar* element, uint format, uint component) {
  if (format == FORMAT_F64) return ((global const Double*)element)[component];
  const uint bits = ((global const uint*)element)[component];
  return make_double(format == FORMAT_I32 ? (long)as_int(bits) : (long)bits, 0);
}

float load_rescaled(global const uchar* element, uint format, uint component, const Rescale* rescale) {
  return is_wide(format) ? rescale_double(load_wide(element, format, component), rescale)
                         : rescale_float(load_scalar(element, format, component), rescale);
}

// The first three components; those that the element lacks are zero.
float3 load_vector(global const uchar* data, ElementLayout layout, size_t index) {
  global const uchar* element = element_address(data, layout, index);
  return (float3)(load_scalar(element, layout.format, 0),
                  layout.components > 1 ? load_scalar(element, layout.format, 1) : 0.0f,
                  layout.components > 2 ? load_scalar(element, layout.format, 2) : 0.0f);
}

// A position of two or more components, in the scene's space.
float3 load_position(global const uchar* data, ElementLayout layout, size_t index,
                     const Placement* placement) {
  global const uchar* element = element_address(data, layout, index);
  return (float3)(load_rescaled(element, layout.format, 0, &placement->axis[0]),
                  load_rescaled(element, layout.format, 1, &placement->axis[1]),
                  layout.components > 2 ? load_rescaled(element, layout.format, 2, &placement->axis[2])
                                        : rescale_float(0.0f, &placement->axis[2]));
}

// What a colour map shows of an element: a number as it is, and a vector's length. It is rounded to a float.
float load_value(global const uchar* data, ElementLayout layout, size_t index) {
  const float3 vector = load_vector(data, layout, index);
  if (layout.components == 1) return vector.x;
  const float w =
      layout.components > 3 ? load_scalar(element_address(data, layout, index), layout.format, 3) : 0.0f;
  return length((float4)(vector, w));
}

// That value for a wide format, exactly.
Double load_wide_value(global const uchar* data, ElementLayout layout, size_t index) {
  global const uchar* element = element_address(data, layout, index);
  if (layout.components == 1) return load_wide(element, layout.format, 0);
  Double vector[4];
  for (uint c = 0; c < 4; ++c) vector[c] = c < layout.components ? load_wide(element, layout.format, c) : 0;
  return double_length(vector);
}

// That value for any format, rescaled before it is rounded.
float load_rescaled_value(global const uchar* data, ElementLayout layout, size_t index,
                          const Rescale* rescale) {
  return is_wide(layout.format) ? rescale_double(load_wide_value(data, layout, index), rescale)
                                : rescale_float(load_value(data, layout, index), rescale);
}

// An element of an array of colours as four sRGB bytes, red in the lowest.
uint load_color(global const uchar* data, ElementLayout layout, size_t index) {
  global const uchar* element = element_address(data, layout, index);
  if (layout.format != FORMAT_F32) return as_uint(vload4(0, element));
  const float alpha = layout.components > 3 ? load_scalar(element, FORMAT_F32, 3) : 1.0f;
  return as_uint(convert_uchar4_sat_rte((float4)(load_vector(data, layout, index), alpha) * 255.0f));
}

// How many of `length` elements, the first of which is number `first`, lie within a count on the device.
// A null `count` leaves them all.
uint counted_length(global const uint* count, ulong first, uint length) {
  return count ? (uint)min(sub_sat((ulong)*count, first), (ulong)length) : length;
}

#endif
