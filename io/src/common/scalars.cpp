#include "common/scalars.hpp"

#include "common/text.hpp"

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
