#include <tandem/io/detail/scalars.hpp>

#include <cmath>

#include <tandem/io/detail/text.hpp>

namespace tandem {
namespace {

// The names of each ScalarType, in the order of the enumerators. The first name is the one that Tandem
// prints.
constexpr std::array<std::string_view, 11> scalar_names = {
    "int8|char|signed char|int8_t",
    "uint8|uchar|unsigned char|uint8_t",
    "int16|short|short int|signed short|signed short int|int16_t",
    "uint16|ushort|unsigned short|unsigned short int|uint16_t",
    "int32|int|signed int|int32_t",
    "uint32|uint|unsigned int|uint32_t",
    "int64|longlong|long long|long long int|signed long long|signed long long int|int64_t",
    "uint64|ulonglong|unsigned long long|unsigned long long int|uint64_t",
    "float16|half",
    "float32|float",
    "float64|double"};

template <class T>
std::optional<double> nearest_of_type(double number, bool is_scaled) {
  if constexpr (std::is_integral_v<T>) {
    const double whole = std::round(number);
    // A header's slope is a float, so undoing it seldom gives an exactly whole number.
    const bool fits = std::abs(number - whole) <= (is_scaled ? 0.01 : 0) &&
                      whole >= static_cast<double>(std::numeric_limits<T>::min()) &&
                      whole <= static_cast<double>(std::numeric_limits<T>::max());
    return fits ? std::optional(whole) : std::nullopt;
  } else if constexpr (std::is_same_v<T, io::Half>) {
    if (!std::isfinite(number)) return number;
    const double step = std::max(std::exp2(std::logb(number) - 10), 0x1p-24);
    const double rounded = std::nearbyint(number / step) * step;
    return std::abs(rounded) <= 65504 ? std::optional(rounded) : std::nullopt;
  } else {
    // A type's largest number often marks missing values, and is usually printed with too few digits.
    constexpr double largest = std::numeric_limits<T>::max();
    if (std::abs(std::abs(number) / largest - 1) < 1e-5) return std::copysign(largest, number);
    if (std::isfinite(number) && std::abs(number) > largest) return std::nullopt;
    return static_cast<T>(number);
  }
}

}  // namespace

std::size_t size_of(ScalarType type) {
  return io::with_scalar(type, [](auto zero) { return sizeof zero; });
}

std::string_view to_string(ScalarType type) {
  const std::string_view names = scalar_names.at(static_cast<std::size_t>(type));
  return names.substr(0, names.find('|'));
}

std::optional<ScalarType> io::parse_scalar_type(std::string_view name) {
  const std::string wanted = to_lower(trim(name));
  for (std::size_t i = 0; i < scalar_names.size(); ++i) {
    if (io::is_one_of(wanted, scalar_names[i])) return static_cast<ScalarType>(i);
  }
  return std::nullopt;
}

std::optional<double> io::nearest_stored(double number, ScalarType type, bool is_scaled) {
  return with_scalar(type, [&]<class T>(T) { return nearest_of_type<T>(number, is_scaled); });
}

void io::to_native_order(std::span<std::byte> values, ScalarType type, std::endian order) {
  if (order == std::endian::native) return;
  with_scalar(type, [=]<class T>(T) {
    for (std::size_t at = 0; at < values.size(); at += sizeof(T)) {
      std::reverse(values.data() + at, values.data() + at + sizeof(T));
    }
  });
}

double io::load_number(const void* bytes, ScalarType type, std::endian order) {
  return with_scalar(type, [&]<class T>(T) { return static_cast<double>(load<T>(bytes, order)); });
}

}  // namespace tandem
