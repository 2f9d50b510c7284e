#include <tandem/compute/image.hpp>

#include <tandem/core/detail/make_error.hpp>

#include "runtime/runtime.hpp"

namespace tandem {
namespace {

using detail::Entry;
using detail::HandleCall;
using detail::ManagedResource;

void require_of_image(bool holds, const Entry& entry, std::string_view complaint) {
  if (holds) return;
  const ImageLayout& layout = *entry.shape.image;
  throw make_error(ErrorCode::invalid_argument, entry.name, "the image '{}' ({}x{}x{}, {}) was given {}.",
                   entry.name, layout.extent.width, layout.extent.height, layout.extent.depth,
                   to_string(layout.format), complaint);
}

detail::Part checked_box(const Entry& entry, const TexelBox& box) {
  const ImageLayout& layout = *entry.shape.image;
  const auto within = [](std::size_t first, std::size_t count, std::size_t size) {
    return first <= size && count <= size - first;
  };
  require_of_image(within(box.x, box.extent.width, layout.extent.width) &&
                       within(box.y, box.extent.height, layout.extent.height) &&
                       within(box.z, box.extent.depth, layout.extent.depth),
                   entry, "a box that reaches outside it");
  return {.range = {0, box.extent.count() * texel_bytes(layout.format)}, .box = box};
}

}  // namespace

const ImageLayout& UntypedImage::layout() const { return detail::HandleState::of(state()).layout; }

void UntypedImage::write(std::span<const std::byte> texels, const TexelBox& box) const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state());
  const detail::Part part = checked_box(entry, box);
  require_of_image(texels.size() == part.bytes(), entry, "more or fewer texels than the box holds");
  if (!texels.empty()) runtime.write(entry, part, texels.data());
}

void UntypedImage::read(std::span<std::byte> texels, const TexelBox& box) const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state());
  const detail::Part part = checked_box(entry, box);
  require_of_image(texels.size() == part.bytes(), entry, "room for more or fewer texels than the box holds");
  runtime.throw_violation();
  if (!texels.empty()) read_contents(runtime.residency, entry, part, texels.data());
}

UntypedReadback UntypedImage::read_async(const TexelBox& box) const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state());
  return UntypedReadback(start_readback(runtime, entry, checked_box(entry, box)));
}

void UntypedImage::fill(std::span<const std::byte> texel, const TexelBox& box) const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state());
  const detail::Part part = checked_box(entry, box);
  require_of_image(texel.size() == texel_bytes(layout().format), entry, "a fill value that is not one texel");
  if (part.bytes() != 0) fill_contents(runtime.residency, entry, part, texel);
}

void UntypedImage::copy_from(const UntypedImage& from, const TexelBox& from_box, const TexelBox& box) const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state());
  auto& origin = detail::HandleState::of(from.state()).resource<ManagedResource>(runtime);
  require_of_image(&origin != &entry, entry, "itself to copy from");
  require_of_image(from.layout().format == layout().format, entry, "an image of another format to copy from");
  require_of_image(from_box.extent == box.extent, entry, "boxes of different sizes to copy between");
  const detail::Part from_part = checked_box(origin, from_box);
  const detail::Part to_part = checked_box(entry, box);
  if (to_part.bytes() != 0) runtime.copy(origin, from_part, entry, to_part);
}

}  // namespace tandem
