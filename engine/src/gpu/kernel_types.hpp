#pragma once

// The structs and constants that the host shares with the engine's kernels. They are defined once, in the
// types.h files of shaders/, with OpenCL C's names for vectors and integers.

#include <cstdint>

#include <glm/mat3x4.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

namespace tandem::engine {

// NOLINTBEGIN(readability-identifier-naming): these are OpenCL C's own names.
using uchar = std::uint8_t;
using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;
using int2 = glm::ivec2;
using int4 = glm::ivec4;
using float4 = glm::vec4;
// NOLINTEND(readability-identifier-naming)
using Columns3 = glm::mat3x4;
using Columns4 = glm::mat4;

#define TANDEM_HOST
#include <shaders/compositor/layers.h>
#include <shaders/fields/types.h>
#include <shaders/points/types.h>
#include <shaders/volumes/types.h>
#undef TANDEM_HOST

}  // namespace tandem::engine
