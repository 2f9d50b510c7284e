#include "points/ply_header.hpp"

#include <algorithm>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_file.hpp>

namespace tandem::io {
namespace {

using Words = std::vector<std::string_view>;

bool add_ply_property(const Words& words, PlyHeader& header) {
  const bool is_list = words.size() == 5 && words[1] == "list";
  if (header.elements.empty() || (!is_list && words.size() < 3)) return false;
  const std::optional<ScalarType> type = parse_scalar_type(words[is_list ? 3 : 1]);
  const std::optional<ScalarType> length_type = is_list ? parse_scalar_type(words[2]) : std::nullopt;
  if (!type || (is_list && !length_type)) return false;
  header.elements.back().properties.push_back({std::string(words[is_list ? 4 : 2]), *type, length_type});
  return true;
}

// Returns false for a line that starts with a keyword and then breaks its grammar.
bool add_ply_line(std::string_view line, const Words& words, PlyHeader& header) {
  if (words[0] == "property") return add_ply_property(words, header);
  if (words[0] == "element") {
    const std::int64_t count = words.size() == 3 ? parse_number<std::int64_t>(words[2]).value_or(-1) : -1;
    if (count >= 0) header.elements.push_back({std::string(words[1]), static_cast<std::uint64_t>(count), {}});
    return count >= 0;
  }
  if (words[0] == "format") {
    if (words.size() < 2) return false;
    if (words[1] == "binary_little_endian") header.order = std::endian::little;
    if (words[1] == "binary_big_endian") header.order = std::endian::big;
    return header.order || words[1] == "ascii";
  }
  header.remarks.emplace_back(line);
  return true;
}

}  // namespace

bool PlyElement::has_lists() const {
  return std::ranges::any_of(properties,
                             [](const PlyProperty& property) { return property.length_type.has_value(); });
}

Bytes PlyElement::least_record_size() const {
  Bytes size = 0;
  for (const PlyProperty& property : properties)
    size += size_of(property.length_type.value_or(property.type));
  return size;
}

PlyHeader read_ply_header(const File& file) {
  constexpr std::size_t most_elements = 256;
  PlyHeader header;
  bool has_format = false;
  bool ends_in_return = false;
  for (HeaderLines lines(file); !lines.at_end();) {
    const std::string_view line = lines.take();
    const std::string lower = to_lower(line);
    const Words words = split_words(lower);
    if (words.empty()) continue;
    if (words[0] == "end_header") {
      if (!has_format) throw damaged_file(file.path(), "its header has no format line");
      header.data_offset = header.order ? lines.data_offset() : lines.position();
      // Where lines end in CR alone, an LF after the last one is the first byte of the data.
      if (ends_in_return && lines.ending() == "\r\n") --header.data_offset;
      return header;
    }
    has_format = has_format || words[0] == "format";
    ends_in_return = lines.ending() == "\r";
    if (!add_ply_line(line, words, header) && !lines.at_end()) {
      throw damaged_file(file.path(), "'{}' is not a line of a PLY header", short_excerpt(line));
    }
    if (header.elements.size() > most_elements)
      throw over_limit(file.path(), "more than {} kinds of element", most_elements);
  }
  throw cut_file(file.path(), "its header has no end_header line");
}

}  // namespace tandem::io
