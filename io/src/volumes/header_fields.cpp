#include "volumes/header_fields.hpp"

#include <cmath>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

std::string field_key(std::string_view name) {
  std::string key = to_lower(name);
  std::erase_if(key, is_space);
  return key;
}

}  // namespace

void HeaderFields::add(std::string_view name, std::string_view value) {
  const auto [field, is_new] = fields_.emplace(field_key(name), trim(value));
  if (!is_new && field->second != trim(value) && field->first != "comment") {
    throw bad_field(trim(name), fmt::format("is given again as '{}'", short_excerpt(trim(value))));
  }
}

std::optional<std::string_view> HeaderFields::find(std::string_view name) const {
  const auto field = fields_.find(field_key(name));
  return field == fields_.end() ? std::nullopt : std::optional<std::string_view>(field->second);
}

std::string_view HeaderFields::text(std::string_view name) const {
  if (const std::optional<std::string_view> value = find(name)) return *value;
  throw format_error(path_, "has no '{}' in its header. It may be cut short; export it again.", name);
}

std::vector<double> HeaderFields::numbers(std::string_view name, std::size_t count) const {
  if (!find(name)) return {};
  const std::optional<std::vector<double>> values = parse_reals(text(name), " \t(,)");
  if (!values) throw bad_field(name, "is not a list of numbers");
  if (values->size() != count) throw bad_field(name, fmt::format("should have {} numbers", count));
  return *values;
}

std::vector<std::int64_t> HeaderFields::integers(std::string_view name, std::size_t count) const {
  std::vector<std::int64_t> values;
  for (const double number : numbers(name, count)) {
    if (number != std::floor(number) || std::abs(number) > 0x1p53)
      throw bad_field(name, "is not a usable whole number");
    values.push_back(static_cast<std::int64_t>(number));
  }
  return values;
}

std::int64_t HeaderFields::integer(std::string_view name, std::int64_t absent) const {
  return find(name) ? integers(name, 1).front() : absent;
}

std::vector<std::int64_t> HeaderFields::sizes(std::string_view name, std::string_view dimension) const {
  const std::size_t count = split_words(text(name)).size();
  if (count == 0 || integer(dimension, 0) != static_cast<std::int64_t>(count))
    throw bad_field(name,
                    fmt::format("does not suit its {} of {}", dimension, short_excerpt(text(dimension))));
  return integers(name, count);
}

Error HeaderFields::bad_field(std::string_view name, std::string_view problem) const {
  return damaged_file(path_, "its '{}', '{}', {}", short_excerpt(name), short_excerpt(text(name)), problem);
}

}  // namespace tandem::io
