#include <tandem/engine/array.hpp>

#include <tandem/compute/detail/arg_content.hpp>
#include <tandem/compute/detail/grid_access.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "util/internals.hpp"

namespace tandem {

using detail::ArgContent;
using engine::ArrayStorage;
using engine::Internals;

const ArrayStorage& Internals::storage(const Array& array) {
  static const ArrayStorage none;
  if (!array) return none;
  const ArrayStorage& storage = *array.storage_;
  if (!storage.grid) return storage;
  const std::uint64_t arrangement = detail::GridAccess::arrangement(*storage.grid);
  if (storage.grid_arrangement == arrangement) return storage;
  std::vector<ArrayPart> parts;
  for (const DynamicBuffer& buffer : detail::GridAccess::buffers(*storage.grid))
    parts.push_back(
        {buffer.untyped(), parts.empty() ? 0 : parts.back().first + parts.back().size, buffer.size()});
  storage.parts = std::move(parts);
  storage.grid_arrangement = arrangement;
  return storage;
}

Array Internals::in_place_of(const Array& array, const Arg& memory, std::size_t size) {
  ArrayStorage storage = *array.storage_;
  storage.parts = {{memory, 0, size}};
  storage.size = size;
  storage.grid = nullptr;
  Array other;
  other.storage_ = std::make_shared<const ArrayStorage>(std::move(storage));
  return other;
}

const std::string& Array::name() const { return Internals::storage(*this).name; }

std::size_t Array::size() const { return Internals::storage(*this).size; }

void Array::set_grid(const DynamicGridArray& array) {
  storage_ =
      std::make_shared<const ArrayStorage>(ArrayStorage{.name = array.name(),
                                                        .size = array.size(),
                                                        .element = array.element(),
                                                        .stride = array.element().bytes,
                                                        .grid = std::make_shared<DynamicGridArray>(array)});
}

void Array::set_chunks(const std::string& name, ValueType element, const std::vector<Chunk>& chunks) {
  ArrayStorage storage{.name = name, .element = element, .stride = element.bytes};
  for (const Chunk& chunk : chunks) {
    ArgContent::Content untyped = ArgContent::of(chunk.data);
    if (auto* shared = std::get_if<ArgContent::External>(&untyped)) {
      shared->element = {};
      storage.is_shared = true;
    } else {
      std::get<ArgContent::Managed>(untyped).element = {};
    }
    storage.parts.push_back({ArgContent::make(std::move(untyped)), storage.size, chunk.size});
    storage.size += chunk.size;
  }
  storage_ = std::make_shared<const ArrayStorage>(std::move(storage));
}

void Array::set_image(const std::string& name, const Arg& image, const ImageLayout& layout) {
  storage_ = std::make_shared<const ArrayStorage>(
      ArrayStorage{.name = name,
                   .parts = {{image, 0, layout.extent.count()}},
                   .size = layout.extent.count(),
                   .stride = texel_bytes(layout.format),
                   .image = layout,
                   .is_shared = std::holds_alternative<ArgContent::External>(ArgContent::of(image))});
}

Array Array::narrowed(std::size_t offset, ValueType element) const {
  ArrayStorage storage = Internals::storage(*this);
  if (!*this || storage.image || offset >= storage.element.bytes ||
      element.bytes > storage.element.bytes - offset) {
    throw make_error(ErrorCode::invalid_argument, name(),
                     "the elements of '{}' have no such component or member. Only a buffer of vectors or "
                     "structs has any, and components count from 0.",
                     name());
  }
  storage.offset += offset;
  storage.element = element;
  Array part;
  part.storage_ = std::make_shared<const ArrayStorage>(std::move(storage));
  return part;
}

Array component(const Array& vectors, std::size_t index) {
  const ValueType vector = Internals::storage(vectors).element;
  const ValueType scalar{vector.kind, vector.scalar_bytes, vector.scalar_bytes};
  const bool exists = scalar.bytes != 0 && index < vector.bytes / scalar.bytes;
  return vectors.narrowed(exists ? index * scalar.bytes : vector.bytes, scalar);
}

}  // namespace tandem
