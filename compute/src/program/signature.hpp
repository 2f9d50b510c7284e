#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tandem/compute/arg.hpp>
#include <tandem/compute/detail/arg_content.hpp>
#include <tandem/compute/detail/cl_handle.hpp>

namespace tandem::detail {

enum class ParameterKind { unknown, value, buffer, local, image, sampler };

/// One parameter of a kernel, as the driver describes it. If the driver gives no description, any argument
/// fits.
struct KernelParameter {
  ParameterKind kind = ParameterKind::unknown;
  std::string name;
  std::string type_name;  ///< Of the value, or of what the pointer points to.
  Access access = Access::read_write;
  /// Complete for a built-in type. Any other type counts as a structure, whose size is 0 until it has been
  /// measured.
  ValueType type;
  bool is_three_vector = false;
};

std::vector<KernelParameter> read_signature(cl_kernel kernel);

/// Says why a value of this host type does not fit the parameter, or returns nothing if it does.
std::optional<std::string> value_mismatch(const KernelParameter& parameter, ValueType given);
/// The same for the elements of a buffer. A vector may be read by components, and the reverse.
std::optional<std::string> element_mismatch(const KernelParameter& parameter, ValueType given);

/// Whether both are single integers, which convert.
bool is_integer_conversion(const KernelParameter& parameter, ValueType given);
/// The bits of `value` in the parameter's type, or nothing if that type cannot hold it.
std::optional<std::uint64_t> convert_integer(const KernelParameter& parameter,
                                             const ArgContent::Value& value);

}  // namespace tandem::detail
