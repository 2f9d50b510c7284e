#include <tandem/compute/image_layout.hpp>

namespace tandem {

std::size_t texel_bytes(TexelFormat format) {
  switch (format) {
    case TexelFormat::r8: return 1;
    case TexelFormat::r16:
    case TexelFormat::r16ui:
    case TexelFormat::r16i: return 2;
    case TexelFormat::r32f:
    case TexelFormat::r32ui:
    case TexelFormat::rgba8: return 4;
    case TexelFormat::rgba16f: return 8;
    case TexelFormat::rgba32f: return 16;
  }
  return 0;
}

std::string_view to_string(TexelFormat format) {
  switch (format) {
    case TexelFormat::r8: return "r8";
    case TexelFormat::r16: return "r16";
    case TexelFormat::r16ui: return "r16ui";
    case TexelFormat::r16i: return "r16i";
    case TexelFormat::r32f: return "r32f";
    case TexelFormat::r32ui: return "r32ui";
    case TexelFormat::rgba8: return "rgba8";
    case TexelFormat::rgba16f: return "rgba16f";
    case TexelFormat::rgba32f: return "rgba32f";
  }
  return "unknown";
}

}  // namespace tandem
