// The arrays of a view, as VertexStream::dispatch gives them to a compute shader.

layout(std430, binding = 0) readonly buffer Attribute { uint words[]; } attributes[3];
layout(std430, binding = 3) readonly buffer Command { uint count; } command;

// For each location: the word at which the first element begins, the words from one to the next, and the number of
// floats in each. That is 0 for four bytes of colour, and -1 if all elements are the `fallback`.
uniform ivec3 attribute_layout[3];
uniform float attribute_fallback[3];
// The elements of this dispatch, among all of them.
uniform uint first_element;
uniform uint element_count;

bool has_element(uint index) {
  return index < element_count && (COUNTED_ON_DEVICE == 0 || first_element + index < command.count);
}

// A macro, because a block's index must be a constant.
#define READ_ATTRIBUTE(location, index, value)                                          \
  {                                                                                     \
    ivec3 form = attribute_layout[location];                                            \
    int at = form.x + int(index) * form.y;                                              \
    value = vec4(attribute_fallback[location], 0, 0, 1);                                \
    if (form.z == 0) value = unpackUnorm4x8(attributes[location].words[at]);            \
    if (form.z > 0) value.x = uintBitsToFloat(attributes[location].words[at]);          \
    if (form.z > 1) value.y = uintBitsToFloat(attributes[location].words[at + 1]);      \
    if (form.z > 2) value.z = uintBitsToFloat(attributes[location].words[at + 2]);      \
    if (form.z > 3) value.w = uintBitsToFloat(attributes[location].words[at + 3]);      \
  }
