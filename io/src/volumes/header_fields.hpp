#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tandem/io/detail/file.hpp>

namespace tandem::io {

/// The "name: value" or "name = value" lines of a NRRD or MetaImage header. Names are matched without their
/// letter case and spaces, and an error names the field as the caller spells it.
class HeaderFields {
 public:
  explicit HeaderFields(std::filesystem::path path) : path_(std::move(path)) {}

  /// Throws if the field has already been given another value.
  void add(std::string_view name, std::string_view value);

  std::optional<std::string_view> find(std::string_view name) const;
  std::string_view text(std::string_view name) const;
  /// These return nothing if the field is absent. They throw unless it has `count` numbers.
  std::vector<double> numbers(std::string_view name, std::size_t count) const;
  std::vector<std::int64_t> integers(std::string_view name, std::size_t count) const;
  std::int64_t integer(std::string_view name, std::int64_t absent) const;
  /// The lengths of the axes. Throws unless there are as many as the field `dimension` says.
  std::vector<std::int64_t> sizes(std::string_view name, std::string_view dimension) const;

  /// Returns the error for a faulty field. `problem` continues a sentence about its value, as "is not a
  /// number" does.
  Error bad_field(std::string_view name, std::string_view problem) const;

 private:
  std::filesystem::path path_;
  std::map<std::string, std::string, std::less<>> fields_;
};

}  // namespace tandem::io
