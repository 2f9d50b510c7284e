#include "program/signature.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "driver/query.hpp"

namespace tandem::detail {
namespace {

struct BuiltIn {
  std::string_view name;
  ScalarKind kind;
  std::uint8_t bytes;
};
constexpr std::array<BuiltIn, 11> built_ins = {{
    {"char", ScalarKind::signed_integer, 1},
    {"uchar", ScalarKind::unsigned_integer, 1},
    {"short", ScalarKind::signed_integer, 2},
    {"ushort", ScalarKind::unsigned_integer, 2},
    {"int", ScalarKind::signed_integer, 4},
    {"uint", ScalarKind::unsigned_integer, 4},
    {"long", ScalarKind::signed_integer, 8},
    {"ulong", ScalarKind::unsigned_integer, 8},
    {"half", ScalarKind::floating, 2},
    {"float", ScalarKind::floating, 4},
    {"double", ScalarKind::floating, 8},
}};

bool is_integer(ValueType type) {
  return type.kind == ScalarKind::signed_integer || type.kind == ScalarKind::unsigned_integer;
}

void identify_type(KernelParameter& parameter) {
  std::string name = parameter.type_name;
  if (name.starts_with("unsigned ")) name.replace(0, std::string_view("unsigned ").size(), "u");
  parameter.type =
      name == "void" || name.empty() ? ValueType{} : ValueType{.kind = ScalarKind::structure, .bytes = 0};
  for (const BuiltIn& scalar : built_ins) {
    if (!name.starts_with(scalar.name)) continue;
    const std::string suffix = name.substr(scalar.name.size());
    for (const unsigned width : {1U, 2U, 3U, 4U, 8U, 16U}) {
      if (suffix != (width == 1 ? "" : std::to_string(width))) continue;
      parameter.type = {scalar.kind, scalar.bytes, scalar.bytes * std::bit_ceil(width)};
      parameter.is_three_vector = width == 3;
    }
  }
}

KernelParameter read_parameter(cl_kernel kernel, cl_uint index) {
  const auto address = query_value<cl_kernel_arg_address_qualifier>(clGetKernelArgInfo, kernel, index,
                                                                    CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  KernelParameter parameter;
  parameter.type_name = query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  if (address == 0 || parameter.type_name.empty()) return {};
  parameter.name = query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  const auto image_access = query_value<cl_kernel_arg_access_qualifier>(clGetKernelArgInfo, kernel, index,
                                                                        CL_KERNEL_ARG_ACCESS_QUALIFIER);
  const auto qualifiers = query_value<cl_kernel_arg_type_qualifier>(clGetKernelArgInfo, kernel, index,
                                                                    CL_KERNEL_ARG_TYPE_QUALIFIER);

  const bool is_pointer = parameter.type_name.ends_with('*');
  if (is_pointer) parameter.type_name.erase(parameter.type_name.find_last_not_of("* ") + 1);
  if (!is_pointer && (parameter.type_name.starts_with("image") && parameter.type_name.ends_with("_t"))) {
    parameter.kind = ParameterKind::image;
    if (image_access == CL_KERNEL_ARG_ACCESS_READ_ONLY) parameter.access = Access::read;
  } else if (parameter.type_name == "sampler_t") {
    parameter.kind = ParameterKind::sampler;
  } else if (address == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    parameter.kind = ParameterKind::local;
  } else if (address == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    parameter.kind = ParameterKind::value;
    identify_type(parameter);
  } else {
    parameter.kind = ParameterKind::buffer;
    // A typedef of a pointer hides what it points to.
    if (is_pointer) identify_type(parameter);
    if (address == CL_KERNEL_ARG_ADDRESS_CONSTANT || (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0) {
      parameter.access = Access::read;
    }
  }
  return parameter;
}

std::string host_type_name(ValueType type) {
  for (const BuiltIn& scalar : built_ins) {
    if (scalar.kind != type.kind || scalar.bytes != type.scalar_bytes) continue;
    const unsigned width = type.bytes / type.scalar_bytes;
    return width == 1 ? std::string(scalar.name) : fmt::format("{} x {}", width, scalar.name);
  }
  return fmt::format("a structure of {} bytes", type.bytes);
}

std::string explain(const KernelParameter& parameter, ValueType given) {
  const std::string types =
      fmt::format("the kernel takes {} and the host gives {}", parameter.type_name, host_type_name(given));
  if (parameter.is_three_vector && given.bytes != parameter.type.bytes) {
    return types + ". A three-component vector takes the room of four in OpenCL: use four on the host";
  }
  if (parameter.type.kind == ScalarKind::structure) {
    return fmt::format("{}, while {} has {} bytes on the device. Match its fields and their alignment", types,
                       parameter.type_name, parameter.type.bytes);
  }
  return types + ". Make the types agree";
}

bool is_uncheckable(const KernelParameter& parameter, ValueType given) {
  return parameter.type.kind == ScalarKind::unchecked || parameter.type.bytes == 0 ||
         given.kind == ScalarKind::unchecked;
}

bool is_structure(const KernelParameter& parameter, ValueType given) {
  return parameter.type.kind == ScalarKind::structure || given.kind == ScalarKind::structure;
}

// C++ has no half float, so the host passes those as 16-bit integers.
bool has_same_scalars(ValueType wanted, ValueType given) {
  return wanted.scalar_bytes == given.scalar_bytes &&
         (is_integer(wanted) == is_integer(given) || wanted.scalar_bytes == 2);
}

}  // namespace

std::vector<KernelParameter> read_signature(cl_kernel kernel) {
  cl_uint count = 0;
  check_cl(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr), "clGetKernelInfo");
  std::vector<KernelParameter> parameters;
  parameters.reserve(count);
  for (cl_uint index = 0; index < count; ++index) parameters.push_back(read_parameter(kernel, index));
  return parameters;
}

std::optional<std::string> value_mismatch(const KernelParameter& parameter, ValueType given) {
  if (is_uncheckable(parameter, given)) return std::nullopt;
  const bool is_packed = is_integer(parameter.type) && is_integer(given);
  if (parameter.type.bytes == given.bytes &&
      (is_structure(parameter, given) || is_packed || has_same_scalars(parameter.type, given))) {
    return std::nullopt;
  }
  return explain(parameter, given);
}

std::optional<std::string> element_mismatch(const KernelParameter& parameter, ValueType given) {
  const bool takes_bytes = parameter.type.scalar_bytes == 1 && parameter.type.bytes == 1;
  if (takes_bytes || !value_mismatch(parameter, given)) return std::nullopt;
  const ValueType wanted = parameter.type;
  // Elements may be regrouped only where the boundaries of the larger fall on those of the smaller.
  const bool regroups = !parameter.is_three_vector &&
                        std::max(wanted.bytes, given.bytes) % std::min(wanted.bytes, given.bytes) == 0;
  const bool takes_fields = given.kind == ScalarKind::structure && wanted.kind != ScalarKind::structure &&
                            wanted.bytes < given.bytes;
  if (regroups && (takes_fields || (!is_structure(parameter, given) && has_same_scalars(wanted, given))))
    return std::nullopt;
  return explain(parameter, given) + ", or pass the buffer's untyped() if that is meant";
}

bool is_integer_conversion(const KernelParameter& parameter, ValueType given) {
  const auto is_single = [](ValueType type) { return is_integer(type) && type.bytes == type.scalar_bytes; };
  return is_single(parameter.type) && is_single(given);
}

std::optional<std::uint64_t> convert_integer(const KernelParameter& parameter,
                                             const ArgContent::Value& value) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  std::memcpy(&bits, value.bytes().data(), value.bytes().size());
  const auto extend_sign = [](std::uint64_t low_bits, std::size_t bytes) {
    const std::size_t unused = 64 - 8 * bytes;
    return static_cast<std::int64_t>(low_bits << unused) >> unused;
  };
  const bool takes_signed = parameter.type.kind == ScalarKind::signed_integer;
  const std::int64_t number = extend_sign(bits, value.bytes().size());
  if (value.type().kind == ScalarKind::signed_integer && number < 0) {
    bits = static_cast<std::uint64_t>(number);
    return takes_signed && extend_sign(bits, parameter.type.bytes) == number ? std::optional(bits)
                                                                             : std::nullopt;
  }
  const auto room = static_cast<int>(8 * parameter.type.bytes) - (takes_signed ? 1 : 0);
  return static_cast<int>(std::bit_width(bits)) <= room ? std::optional(bits) : std::nullopt;
}

}  // namespace tandem::detail
