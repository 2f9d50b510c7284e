#include <cmath>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem {
namespace io {

bool declare_missing(double value, VolumeInfo& info) {
  if (std::isnan(value)) return true;
  const double number = (value - info.intercept) / info.slope;
  const bool is_scaled = info.slope != 1 || info.intercept != 0;
  const std::optional<double> stored = nearest_stored(number, info.type, is_scaled);
  if (stored) info.missing.push_back(*stored);
  return stored.has_value();
}

}  // namespace io

std::vector<double> parse_missing(std::string_view text) {
  std::vector<double> values = io::parse_reals(text, ", ").value_or(std::vector<double>());
  if (values.empty()) {
    throw make_error(ErrorCode::usage, "--missing",
                     "'{}' is not a list of values. Give one or more numbers, as in -9999,1e30.", text);
  }
  return values;
}

}  // namespace tandem
