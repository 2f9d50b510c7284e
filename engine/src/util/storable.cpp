#include <tandem/engine/storable.hpp>

#include <algorithm>
#include <numeric>

#include <tandem/compute/detail/grid_access.hpp>

namespace tandem {
namespace {

constexpr Bytes usual_piece_bytes = 16 * mib;

Bytes piece_of_whole(Bytes unit) { return std::max<Bytes>(usual_piece_bytes / unit, 1) * unit; }

ValueType type_of_texel(TexelFormat format) {
  if (format == TexelFormat::r16i) return value_type_of<std::int16_t>();
  const bool is_integer = format == TexelFormat::r8 || format == TexelFormat::r16 || holds_integers(format) ||
                          format == TexelFormat::rgba8;
  const bool has_four =
      format == TexelFormat::rgba8 || format == TexelFormat::rgba16f || format == TexelFormat::rgba32f;
  const auto bytes = static_cast<std::uint8_t>(texel_bytes(format));
  return {is_integer ? ScalarKind::unsigned_integer : ScalarKind::floating,
          static_cast<std::uint8_t>(has_four ? bytes / 4 : bytes), bytes};
}

std::vector<std::size_t> axes_of(const Extent& size) {
  if (size.depth == 1) return {size.height, size.width};
  return {size.depth, size.height, size.width};
}

// `unit` is what the memory's own offsets count.
template <class Memory>
void refer_to(Storable& data, const Memory& memory, Bytes unit) {
  data.name = memory.name();
  data.read = [memory, unit](Bytes offset, std::span<std::byte> piece) { memory.read(piece, offset / unit); };
  data.write = [memory, unit](Bytes offset, std::span<const std::byte> piece) {
    memory.write(piece, offset / unit);
  };
}

}  // namespace

// A source would produce the whole buffer again for each piece.
Storable::Storable(const UntypedBuffer& buffer, ValueType type)
    : element(type),
      shape{buffer.bytes() / type.bytes},
      piece_bytes(
          piece_of_whole(buffer.place() == Place::source ? std::max<Bytes>(buffer.bytes(), 1) : type.bytes)) {
  refer_to(*this, buffer, 1);
}

Storable::Storable(const UntypedSharedBuffer& buffer, ValueType type)
    : element(type), shape{buffer.bytes() / type.bytes}, piece_bytes(piece_of_whole(type.bytes)) {
  refer_to(*this, buffer, 1);
}

// A chunk that is written whole need not be restored first.
Storable::Storable(const DynamicChunkedBuffer& buffer)
    : element(buffer.element()),
      shape{buffer.size()},
      piece_bytes(piece_of_whole(buffer.chunk_size() * element.bytes)) {
  refer_to(*this, buffer, element.bytes);
}

Storable::Storable(const DynamicGridArray& array)
    : element(array.element()),
      shape(axes_of(array.extent())),
      piece_bytes(piece_of_whole(detail::GridAccess::chunk_bytes(array))) {
  refer_to(*this, array, element.bytes);
}

Storable::Storable(const UntypedImage& image)
    : name(image.name()),
      element(type_of_texel(image.layout().format)),
      shape(axes_of(image.layout().extent)),
      piece_bytes(image.bytes()),
      read([image](Bytes, std::span<std::byte> all) { image.read(all, {.extent = image.layout().extent}); }),
      write([image](Bytes, std::span<const std::byte> all) {
        image.write(all, {.extent = image.layout().extent});
      }) {}

Storable::Storable(const SharedTexture& texture)
    : name(texture.name()),
      element(type_of_texel(texture.layout().format)),
      shape(axes_of(texture.extent())),
      piece_bytes(texture.bytes()),
      read([texture](Bytes, std::span<std::byte> all) { texture.read(all); }),
      write([texture](Bytes, std::span<const std::byte> all) { texture.write(all); }) {}

Storable::Storable(std::span<std::byte> values, ValueType type)
    : name("the host's values"),
      element(type),
      shape{values.size() / type.bytes},
      piece_bytes(piece_of_whole(type.bytes)),
      read([values](Bytes offset, std::span<std::byte> piece) {
        std::ranges::copy(values.subspan(offset, piece.size()), piece.begin());
      }),
      write([values](Bytes offset, std::span<const std::byte> piece) {
        std::ranges::copy(piece, values.subspan(offset).begin());
      }) {}

Bytes Storable::bytes() const {
  return std::accumulate(shape.begin(), shape.end(), Bytes{element.bytes}, std::multiplies());
}

void Storable::for_each_piece(
    const std::function<void(Bytes offset, std::span<std::byte> piece)>& visit) const {
  const Bytes all = bytes();
  std::vector<std::byte> memory(std::min(piece_bytes, all));
  for (Bytes offset = 0; offset < all; offset += piece_bytes)
    visit(offset, std::span(memory).first(std::min(piece_bytes, all - offset)));
}

}  // namespace tandem
