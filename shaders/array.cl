// Reading the elements of a view's arrays, whatever their type.

#ifndef TANDEM_ARRAY_CL
#define TANDEM_ARRAY_CL

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// The host's ScalarFormat, in its order.
enum { FORMAT_F32, FORMAT_F64, FORMAT_U8, FORMAT_U16, FORMAT_U32, FORMAT_I8, FORMAT_I16, FORMAT_I32 };

// The host's ElementLayout. Stride and offset are in bytes.
typedef struct {
  uint stride;
  uint offset;
  uint format;
  uint components;
} ElementLayout;

global const uchar* element_address(global const uchar* data, ElementLayout layout, size_t index) {
  return data + index * layout.stride + layout.offset;
}

float load_scalar(global const uchar* element, uint format, uint component) {
  switch (format) {
    case FORMAT_F32: return ((global const float*)element)[component];
#ifdef cl_khr_fp64
    case FORMAT_F64: return (float)((global const double*)element)[component];
#endif
    case FORMAT_U8: return element[component];
    case FORMAT_U16: return ((global const ushort*)element)[component];
    case FORMAT_U32: return ((global const uint*)element)[component];
    case FORMAT_I8: return ((global const char*)element)[component];
    case FORMAT_I16: return ((global const short*)element)[component];
    case FORMAT_I32: return ((global const int*)element)[component];
    default: return NAN;
  }
}

// The first three components; those that the element lacks are zero.
float3 load_vector(global const uchar* data, ElementLayout layout, size_t index) {
  global const uchar* element = element_address(data, layout, index);
  return (float3)(load_scalar(element, layout.format, 0),
                  layout.components > 1 ? load_scalar(element, layout.format, 1) : 0.0f,
                  layout.components > 2 ? load_scalar(element, layout.format, 2) : 0.0f);
}

// What a colour map shows of an element: a number as it is, and a vector's length.
float load_value(global const uchar* data, ElementLayout layout, size_t index) {
  const float3 vector = load_vector(data, layout, index);
  return layout.components == 1 ? vector.x : length(vector);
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

// Floats as integers of the same order, so that integer atomics can find their extremes.
uint ordered_bits(float value) {
  const uint bits = as_uint(value);
  return bits & 0x80000000u ? ~bits : bits | 0x80000000u;
}

#endif
