#include <tandem/engine/array.hpp>

#include <fmt/format.h>

#include <tandem/core/error.hpp>

namespace tandem {

bool Array::is_shared() const {
  return parts_.size() == 1 && std::holds_alternative<Arg::External>(parts_.front().data.content());
}

void Array::add_part(const Arg& data, std::size_t size) {
  if (const auto* shared = std::get_if<Arg::External>(&data.content())) {
    parts_.push_back({Arg::External{shared->memory, {}, shared->range}, size_, size});
  } else {
    parts_.push_back({Arg::Managed{std::get<Arg::Managed>(data.content()).buffer, {}}, size_, size});
  }
  size_ += size;
}

void Array::set_image(const Arg& image, const ImageLayout& layout) {
  image_ = layout;
  size_ = layout.extent.count();
  stride_ = texel_bytes(layout.format);
  parts_.push_back({image, 0, size_});
}

Array Array::narrowed(std::size_t offset, ValueType element) const {
  if (image_ || offset >= element_.bytes || element.bytes > element_.bytes - offset) {
    throw Error(
        ErrorCode::invalid_argument, name_,
        fmt::format("the elements of '{}' have no such component or member. Only a buffer of vectors or "
                    "structs has any, and components count from 0.",
                    name_));
  }
  Array part = *this;
  part.offset_ += offset;
  part.element_ = element;
  return part;
}

Array component(const Array& vectors, std::size_t index) {
  ValueType scalar = vectors.element();
  scalar.bytes = scalar.scalar_bytes;
  const bool exists = scalar.bytes != 0 && index < vectors.element().bytes / scalar.bytes;
  return vectors.narrowed(exists ? index * scalar.bytes : vectors.element().bytes, scalar);
}

}  // namespace tandem
