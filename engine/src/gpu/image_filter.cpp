#include "gpu/image_filter.hpp"

#include <cmath>
#include <glm/vec2.hpp>

#include "gpu/toolkit.hpp"

namespace tandem::engine {

bool try_image_filter(Toolkit& toolkit, TexelFormat format) {
  constexpr int side = 2;
  const ImageLayout layout{{side, side, side}, format};
  // An 8-bit mask of zeros and ones needs a filter that is finer than its texels, so that is the case to
  // test. Wider texels get an ordinary number.
  const std::byte high{format == TexelFormat::r8 ? std::uint8_t{1} : std::uint8_t{0x3C}};
  const std::size_t texel = layout.bytes() / layout.extent.count();
  Device& device = toolkit.device();
  const UntypedImage zeros = device.untyped_image("filter trial zeros", layout);
  const UntypedImage step =
      device.untyped_image("filter trial step", layout, [=](std::span<std::byte> bytes) {
        for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = i / texel % side == 1 ? high : std::byte{0};
      });
  const Buffer<glm::vec2> sums = device.buffer<glm::vec2>("filter trial sums", 1);
  toolkit.kernel("volumes/image_filter.cl", "sample_step").run(Range(1), zeros, step, side, overwrite(sums));
  const glm::vec2 found = sums.read().front();
  return found.x > 0 && std::abs(found.y / found.x - 0.25f) < 0.05f;
}

}  // namespace tandem::engine
