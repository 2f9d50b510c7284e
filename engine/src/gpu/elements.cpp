#include "gpu/elements.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <set>

#include <tandem/core/error.hpp>

#include "util/categories.hpp"
#include "util/internals.hpp"

namespace tandem::engine {
namespace {

std::optional<ScalarFormat> scalar_format(ValueType type) {
  const bool is_signed = type.kind == ScalarKind::signed_integer;
  if (type.kind == ScalarKind::floating) {
    if (type.scalar_bytes == 4) return FORMAT_F32;
    if (type.scalar_bytes == 8) return FORMAT_F64;
  } else if (is_signed || type.kind == ScalarKind::unsigned_integer) {
    if (type.scalar_bytes == 1) return is_signed ? FORMAT_I8 : FORMAT_U8;
    if (type.scalar_bytes == 2) return is_signed ? FORMAT_I16 : FORMAT_U16;
    if (type.scalar_bytes == 4) return is_signed ? FORMAT_I32 : FORMAT_U32;
  }
  return std::nullopt;
}

Error unsuitable(const Array& array, std::string_view field, std::string_view problem) {
  return {ErrorCode::invalid_argument, array.name(),
          fmt::format("'{}' cannot be {}: {}", array.name(), field, problem)};
}

}  // namespace

ElementLayout layout_of(const Array& array) {
  const ArrayStorage& storage = storage_of(array);
  const std::optional<ScalarFormat> format = scalar_format(storage.element);
  if (!format) return {.format = FORMAT_F32, .components = 1};
  return {static_cast<std::uint32_t>(storage.stride), static_cast<std::uint32_t>(storage.offset), *format,
          storage.element.bytes / storage.element.scalar_bytes};
}

std::string layout_literal(const ElementLayout& layout) {
  return fmt::format("{{{},{},{},{}}}", layout.stride, layout.offset,
                     static_cast<std::uint32_t>(layout.format), layout.components);
}

void check_elements(const Array& array, std::string_view field, unsigned fewest, unsigned most) {
  if (!array) {
    throw Error(ErrorCode::invalid_argument, std::string(field),
                fmt::format("{} is not set. Give it a buffer.", field));
  }
  if (storage_of(array).image) throw unsuitable(array, field, "it is an image. Give a buffer.");
  if (!scalar_format(storage_of(array).element)) {
    throw unsuitable(
        array, field,
        "its elements are not floats, doubles, integers of up to 32 bits, or vectors of those. For "
        "structs, give tandem::member(buffer, &Struct::member).");
  }
  if (const unsigned components = layout_of(array).components; components < fewest || components > most) {
    throw unsuitable(array, field,
                     fmt::format("its elements have {} components, where {} to {} are needed. For one of a "
                                 "vector's, give tandem::component(buffer, index).",
                                 components, fewest, most));
  }
}

void check_companion(const Array& array, std::string_view field, unsigned fewest, unsigned most,
                     std::size_t needed) {
  if (!array) return;
  check_elements(array, field, fewest, most);
  if (array.size() < needed) {
    throw unsuitable(array, field,
                     fmt::format("it has {} elements, and the view needs {}.", array.size(), needed));
  }
}

void check_mapping(const ColorBy& mapped, std::string_view field) {
  check_share(mapped.opacity, fmt::format("the opacity of {}", field));
  const auto refuse = [&](const std::string& problem) {
    return mapped.values ? unsuitable(mapped.values, field, problem)
                         : Error(ErrorCode::invalid_argument, std::string(field),
                                 fmt::format("{} cannot be coloured: {}", field, problem));
  };
  const std::optional<ValueRange>& range = mapped.range;
  const Scale& scale = mapped.scale;
  if (range && !std::isfinite(range->max - range->min))
    throw refuse("its range is not finite. Leave it out to have one found.");
  if (range && scale.kind == Scale::Kind::log && std::min(range->min, range->max) <= 0) {
    throw refuse(
        fmt::format("a log scale cannot run from {} to {}. Give a positive range, or use Scale::symlog.",
                    range->min, range->max));
  }
  if (scale.kind == Scale::Kind::symlog && (scale.threshold <= 0 || !std::isnormal(scale.threshold)))
    throw refuse(
        fmt::format("the threshold of its symlog scale is {}. It must be positive.", scale.threshold));
  if (mapped.categories.empty()) return;

  if (range || scale.kind != Scale::Kind::linear)
    throw refuse("categories have no range and no scale. Leave those out.");
  std::set<std::int64_t> values;
  for (const Category& category : mapped.categories) {
    if (!values.insert(category.value).second)
      throw refuse(fmt::format("two of its categories have the value {}.", category.value));
  }
  if (*values.begin() < INT32_MIN || *values.rbegin() > UINT32_MAX ||
      *values.rbegin() - *values.begin() > widest_categories) {
    throw refuse(
        fmt::format("its categories run from {} to {}. They must fit in 32 bits, and differ by at most {}.",
                    *values.begin(), *values.rbegin(), widest_categories));
  }
}

void check_paint(const Paint& paint, std::string_view field, std::size_t needed) {
  if (const ColorBy* mapped = mapping_of(paint)) {
    check_elements(mapped->values, field, 1, 4);
    check_companion(mapped->values, field, 1, 4, needed);
    check_mapping(*mapped, field);
  } else if (const auto* colors = std::get_if<Array>(&Internals::content(paint))) {
    check_elements(*colors, field, 1, 4);
    check_companion(*colors, field, 1, 4, needed);
    const ElementLayout layout = layout_of(*colors);
    const bool floats = layout.format == FORMAT_F32 && layout.components >= 3;
    const bool bytes = (layout.format == FORMAT_U32 && layout.components == 1) ||
                       (layout.format == FORMAT_U8 && layout.components == 4);
    if (!floats && !bytes) {
      throw unsuitable(
          *colors, field,
          "a colour is three or four floats, four bytes, or a uint32_t. To map numbers to colours, "
          "give tandem::ColorBy{.values = ...}.");
    }
  }
}

void check_size(double size, std::string_view field) {
  if (size >= 0.0 && std::isfinite(size)) return;
  throw Error(ErrorCode::invalid_argument, std::string(field),
              fmt::format("{} is {}. It must be finite, and zero or more.", field, size));
}

void check_share(double share, std::string_view field) {
  if (share >= 0.0 && share <= 1.0) return;
  throw Error(ErrorCode::invalid_argument, std::string(field),
              fmt::format("{} is {}. It must lie between 0 and 1.", field, share));
}

void check_finite(glm::dvec3 numbers, std::string_view field) {
  if (std::isfinite(numbers.x) && std::isfinite(numbers.y) && std::isfinite(numbers.z)) return;
  throw Error(ErrorCode::invalid_argument, std::string(field), fmt::format("{} must be finite.", field));
}

std::size_t check_indices(const Array& indices, std::string_view field) {
  check_elements(indices, field, 1, 4);
  const ElementLayout layout = layout_of(indices);
  if (layout.format != FORMAT_U32 && layout.format != FORMAT_I32) {
    throw unsuitable(indices, field, "indices are 32-bit integers.");
  }
  return indices.size() * layout.components;
}

std::size_t check_count(const Count& count, std::size_t capacity, const Array& array,
                        std::string_view field) {
  const Array& on_device = Internals::device_count(count);
  if (on_device && on_device.size() == 0) throw unsuitable(on_device, field, "it is empty.");
  const std::size_t most = Internals::host_count(count).value_or(capacity);
  if (most <= capacity) return most;
  throw Error(ErrorCode::invalid_argument, array.name(),
              fmt::format("{} is {}, but '{}' holds {}. Leave the count out to draw them all.", field,
                          static_cast<std::int64_t>(most), array.name(), capacity));
}

Arg device_count_arg(const Count& count) {
  const Array& on_device = Internals::device_count(count);
  return on_device ? storage_of(on_device).parts.front().data : Arg(nullptr);
}

}  // namespace tandem::engine
