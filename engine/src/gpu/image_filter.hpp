#pragma once

#include <tandem/compute/image_layout.hpp>

namespace tandem::engine {

class Toolkit;

/// Tests whether kernels get the right value between the texels of a 3D image of r8, r16 or r32f, since
/// OpenCL promises no precision there. It waits for the device.
bool try_image_filter(Toolkit& toolkit, TexelFormat format);

}  // namespace tandem::engine
