// Sums and products that are never fused round alike on every device, and so give one checksum.
#pragma OPENCL FP_CONTRACT OFF

// One step of the heat equation on an insulated block, with a torch inside. The kernel takes its range for
// the whole block. Only the torch needs to know where that range begins.
kernel void conduct(const global float* heat, global float* next, int first_layer, int4 torch) {
  const int3 size = (int3)(get_global_size(0), get_global_size(1), get_global_size(2));
  const int3 at = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
  const int row = size.x, layer = size.x * size.y;
  const int cell = at.z * layer + at.y * row + at.x;
  const float around = heat[at.x > 0 ? cell - 1 : cell] + heat[at.x < size.x - 1 ? cell + 1 : cell] +
                       heat[at.y > 0 ? cell - row : cell] + heat[at.y < size.y - 1 ? cell + row : cell] +
                       heat[at.z > 0 ? cell - layer : cell] + heat[at.z < size.z - 1 ? cell + layer : cell];
  const int3 to_torch = at + (int3)(0, 0, first_layer) - torch.xyz;
  const bool is_in_torch =
      to_torch.x * to_torch.x + to_torch.y * to_torch.y + to_torch.z * to_torch.z < torch.w * torch.w;
  next[cell] = is_in_torch ? 1200.0f : 0.25f * heat[cell] + 0.125f * around;
}
