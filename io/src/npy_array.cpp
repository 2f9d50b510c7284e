#include <tandem/io/detail/npy_array.hpp>

#include <fmt/ranges.h>

#include <cmath>
#include <utility>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>

#include "common/npy_header.hpp"

namespace tandem::io {
namespace {

// Returns nothing unless an integer `To` holds `number` exactly.
template <class To, class From>
std::optional<To> converted(From number) {
  if constexpr (std::is_same_v<From, Half>) {
    return converted<To>(static_cast<float>(number));
  } else if constexpr (std::is_same_v<To, Half>) {
    return Half{glm::packHalf1x16(*converted<float>(number))};
  } else if constexpr (std::is_floating_point_v<To>) {
    const auto wide = static_cast<double>(number);
    return static_cast<To>(std::abs(wide) > std::numeric_limits<To>::max() ? wide * HUGE_VAL : wide);
  } else if constexpr (std::is_integral_v<From>) {
    return std::in_range<To>(number) ? std::optional(static_cast<To>(number)) : std::nullopt;
  } else {
    const bool fits = number >= static_cast<From>(std::numeric_limits<To>::min()) &&
                      number < std::ldexp(From{1}, std::numeric_limits<To>::digits) &&
                      number == std::floor(number);
    return fits ? std::optional(static_cast<To>(number)) : std::nullopt;
  }
}

}  // namespace

std::string npy_preamble(ScalarType type, std::span<const std::size_t> shape) {
  std::string dictionary = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({},), }}",
                                       std::endian::native == std::endian::little ? '<' : '>',
                                       to_string(type).front(), size_of(type), fmt::join(shape, ", "));
  // The signature, the version and the length take ten bytes, and the numbers start at a multiple of 64.
  dictionary.append(63 - (10 + dictionary.size()) % 64, ' ') += '\n';
  const std::array<char, 4> version_and_length{1, 0, static_cast<char>(dictionary.size() % 256),
                                               static_cast<char>(dictionary.size() / 256)};
  return fmt::format("{}{}{}", npy_signature, fmt::join(version_and_length, ""), dictionary);
}

NpyArray::NpyArray(const std::filesystem::path& path) : file_(path) {
  if (file_.read_some(0, npy_signature.size()) != npy_signature)
    throw format_error(path, "is no .npy file. Save the array with `numpy.save`.");
  header_ = std::make_shared<const NpyHeader>(read_npy_header(file_));
  if (header_->is_structured() &&
      std::ranges::count(header_->fields, std::endian::big, &NpyField::order) != 0)
    throw format_error(path, "holds big-endian records. Save `array.astype(array.dtype.newbyteorder('<'))`.");
  if (header_->fortran_order)
    transposed_ = file_.read_some(header_->data_offset, file_.size() - header_->data_offset);
}

ScalarType NpyArray::type() const {
  return header_->is_structured() ? ScalarType::uint8 : header_->fields[0].type;
}

std::vector<std::size_t> NpyArray::shape() const {
  std::vector<std::size_t> axes(header_->shape.begin(), header_->shape.end());
  if (header_->is_structured()) axes.push_back(header_->element_size);
  return axes;
}

void NpyArray::read_stored(std::size_t first, std::span<std::byte> numbers) const {
  const Bytes element = header_->element_size;
  const Bytes offset = first * size_of(type());
  if (!header_->fortran_order) file_.read(header_->data_offset + offset, numbers);
  for (Bytes done = 0; header_->fortran_order && done < numbers.size();) {
    // The digits of the element's index, with the axes as their bases, are turned round.
    Bytes index = (offset + done) / element;
    Bytes stored = 0;
    for (auto axis = header_->shape.rbegin(); axis != header_->shape.rend(); index /= *axis++)
      stored = stored * *axis + index % *axis;
    const Bytes within = (offset + done) % element;
    const Bytes count = std::min(element - within, numbers.size() - done);
    std::memcpy(&numbers[done], &transposed_[stored * element + within], count);
    done += count;
  }
  to_native_order(numbers, type(), header_->fields[0].order);
}

void NpyArray::read(std::size_t first, ScalarType wanted, std::span<std::byte> numbers) const {
  if (wanted == type()) return read_stored(first, numbers);
  const std::size_t count = numbers.size() / size_of(wanted);
  std::vector<std::byte> stored(count * size_of(type()));
  read_stored(first, stored);
  const auto convert = [&]<class From, class To>(From, To) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::optional<To> number = converted<To>(load<From>(&stored[i * sizeof(From)]));
      if (!number) return i;
      std::memcpy(&numbers[i * sizeof(To)], &*number, sizeof(To));
    }
    return count;
  };
  const std::size_t done = with_scalar(
      type(), [&](auto from) { return with_scalar(wanted, [&](auto to) { return convert(from, to); }); });
  if (done == count) return;
  throw format_error(file_.path(), "has a number at index {} that is no {}. Read it into a buffer of {}.",
                     first + done, to_string(wanted), to_string(type()));
}

}  // namespace tandem::io
