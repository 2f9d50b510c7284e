#include <tandem/core/bytes.hpp>

#include <array>
#include <cmath>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem {
namespace {

constexpr std::string_view unit_letters = "kmgt";

[[noreturn]] void reject_size(std::string_view text, std::string_view why) {
  throw make_error(ErrorCode::usage, text, "'{}' is not a size: {}", text, why);
}

struct Quantity {
  double number = 0;
  std::string unit;  // It is in lower case.
};

Quantity split_quantity(std::string_view text) {
  const std::string_view body = trim(text);
  if (body.find(',') != std::string_view::npos) {
    reject_size(text, "a comma is ambiguous; write decimals with a point, as in 1.5G");
  }
  const std::size_t unit = body.find_last_of("0123456789.") + 1;
  const std::optional<double> number = parse_number<double>(body.substr(0, unit));
  if (!number) reject_size(text, "write a number and a unit, as in 512M or 1.5GiB");
  if (*number < 0) reject_size(text, "it is negative");
  return {*number, to_lower(trim(body.substr(unit)))};
}

}  // namespace

Bytes parse_bytes(std::string_view text) {
  auto [number, unit] = split_quantity(text);
  if (!unit.empty() && unit != "b") {
    const auto power = unit_letters.find(unit.front());
    const std::string_view rest = std::string_view(unit).substr(1);
    if (power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) {
      reject_size(text, "the units are K, M, G and T, as in 512M or 1.5GiB");
    }
    number = std::ldexp(number, 10 * static_cast<int>(power + 1));
  }
  if (number >= 0x1p62) reject_size(text, "it is larger than any memory");
  return static_cast<Bytes>(std::llround(number));
}

std::string format_bytes(Bytes bytes) {
  constexpr std::array units = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; value >= 1023.5; ++unit) value /= 1024;
  return value < 999.5 ? fmt::format("{:.3g} {}", value, units[unit])
                       : fmt::format("{:.0f} {}", value, units[unit]);
}

Budget Budget::share_of_whole(double share) {
  if (std::isnan(share) || share <= 0 || share > 1) {
    throw make_error(ErrorCode::usage, "budget",
                     "a budget of {:g}% makes no sense: give more than 0% and at most 100%", share * 100);
  }
  Budget budget;
  budget.share_ = share;
  return budget;
}

Budget Budget::parse(std::string_view text) {
  if (to_lower(trim(text)) == "auto") return {};
  const Quantity quantity = split_quantity(text);
  return quantity.unit == "%" ? share_of_whole(quantity.number / 100) : Budget(parse_bytes(text));
}

std::optional<Bytes> Budget::resolve(Bytes whole) const {
  if (share_) return static_cast<Bytes>(*share_ * static_cast<double>(whole));
  return bytes_;
}

std::string Budget::to_string() const {
  if (share_) return fmt::format("{:.10g}%", *share_ * 100);
  if (!bytes_) return "auto";
  if (*bytes_ != 0 && *bytes_ % gib == 0) return fmt::format("{}G", *bytes_ / gib);
  if (*bytes_ != 0 && *bytes_ % mib == 0) return fmt::format("{}M", *bytes_ / mib);
  return std::to_string(*bytes_);
}

}  // namespace tandem
