#include <fmt/ranges.h>

#include <numeric>

#include <tandem/core/detail/files.hpp>
#include <tandem/engine/storable.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/npy_array.hpp>
#include <tandem/io/detail/scalars.hpp>

#include "output/output_kind.hpp"

namespace tandem {
namespace {

using NpyShape = std::vector<std::size_t>;

// What has no numbers of its own, such as a struct, counts as bytes.
ScalarType number_type(ValueType element) {
  const std::string_view family = element.kind == ScalarKind::floating         ? "float"
                                  : element.kind == ScalarKind::signed_integer ? "int"
                                                                               : "uint";
  return io::parse_scalar_type(fmt::format("{}{}", family, 8 * element.scalar_bytes))
      .value_or(ScalarType::uint8);
}

NpyShape with_components(NpyShape shape, ValueType element) {
  const std::size_t components = element.bytes / size_of(number_type(element));
  if (components > 1) shape.push_back(components);
  return shape;
}

std::size_t count_of(const NpyShape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, io::saturating_product);
}

NpyShape without_ones(NpyShape shape) {
  std::erase(shape, 1);
  return shape;
}

// A flat array fills anything of its size, and a buffer takes any shape that ends in its components.
// Otherwise the axes must agree, since the same numbers in another order would be quietly wrong.
bool fits(const NpyShape& given, const Storable& data) {
  const NpyShape wanted = without_ones(with_components(data.shape, data.element));
  const NpyShape components = with_components({}, data.element);
  if (count_of(given) != count_of(wanted)) return false;
  if (given.size() <= 1 || given == wanted) return true;
  return data.shape.size() == 1 && (components.empty() || given.back() == components[0]);
}

}  // namespace

void write_npy(const std::filesystem::path& path, const Storable& data, std::vector<std::size_t> shape) {
  if (shape.empty()) shape = data.shape;
  if (count_of(shape) != count_of(data.shape) || shape.size() > 31) {
    throw make_error(ErrorCode::invalid_argument, data.name,
                     "'{}' has {} elements, so its shape cannot be ({}).", data.name, count_of(data.shape),
                     fmt::join(shape, ", "));
  }
  engine::require_same_kind(path, engine::OutputKind::npy);
  PendingFile file(path);
  file.append(io::npy_preamble(number_type(data.element), with_components(shape, data.element)));
  data.for_each_piece([&](Bytes offset, std::span<std::byte> piece) {
    data.read(offset, piece);
    file.append({reinterpret_cast<const char*>(piece.data()), piece.size()});
  });
  file.commit();
}

void read_npy(const std::filesystem::path& path, const Storable& data) {
  const io::NpyArray array(path);
  const ScalarType type = number_type(data.element);
  const bool has_numbers = data.element.scalar_bytes != 0;
  if (!fits(without_ones(array.shape()), data) || (!has_numbers && array.type() != type)) {
    throw io::format_error(path, "holds {} of shape ({}), and '{}' takes {} of shape ({}).",
                           to_string(array.type()), fmt::join(array.shape(), ", "), data.name,
                           to_string(type), fmt::join(with_components(data.shape, data.element), ", "));
  }
  const auto read = [&](Bytes offset, std::span<std::byte> piece) {
    array.read(offset / size_of(type), type, piece);
  };
  // A number that does not fit is found before anything has changed.
  if (array.type() != type && data.element.kind != ScalarKind::floating) data.for_each_piece(read);
  data.for_each_piece([&](Bytes offset, std::span<std::byte> piece) {
    read(offset, piece);
    data.write(offset, piece);
  });
}

}  // namespace tandem
