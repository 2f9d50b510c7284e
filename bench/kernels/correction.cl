// Corrects a frame of 16-bit counts, eight to a work item. A frame carries its number in its first and last
// count, and `checks` counts the frames that do and then those that do not.
kernel void correct(global const ushort8* raw, uint number, global ushort8* image, global uint* checks) {
  const size_t i = get_global_id(0);
  image[i] = sub_sat(raw[i], (ushort8)(100));
  if (i == 0) ++checks[raw[0].s0 != (ushort)number || raw[get_global_size(0) - 1].s7 != (ushort)number];
}
