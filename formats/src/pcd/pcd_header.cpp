#include "pcd/pcd_header.hpp"

#include <map>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_file.hpp>

namespace tandem::formats {
namespace {

// The words after each keyword, all in lower case.
using PcdLines = std::map<std::string, std::vector<std::string>>;

std::vector<PcdField> pcd_fields(const std::filesystem::path& path, PcdLines& lines) {
  // The oldest files have columns, of single floats.
  const std::vector<std::string>& names = lines[lines.contains("fields") ? "fields" : "columns"];
  for (const auto& [keyword, usual] : {std::pair{"size", "4"}, {"type", "f"}, {"count", "1"}}) {
    if (lines.try_emplace(keyword, names.size(), usual).first->second.size() != names.size())
      throw io::damaged_file(path, "it has {} fields, and a {} for {}", names.size(), keyword,
                             lines[keyword].size());
  }
  std::vector<PcdField> fields;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string& letter = lines["type"][i];
    const std::string_view family = letter == "f"   ? "float"
                                    : letter == "u" ? "uint"
                                    : letter == "i" ? "int"
                                                    : "";
    const std::optional<ScalarType> type = io::parse_scalar_type(
        fmt::format("{}{}", family, 8 * parse_number<std::uint8_t>(lines["size"][i]).value_or(0)));
    const std::optional<std::uint32_t> count = parse_number<std::uint32_t>(lines["count"][i]);
    if (!type || !count)
      throw io::damaged_file(path, "its field '{}' has no usable size, type and count",
                             io::short_excerpt(names[i]));
    // Some versions of PCL wrote a count of 0 for single values.
    fields.push_back({names[i], *type, std::max(*count, 1U)});
  }
  return fields;
}

std::uint64_t pcd_point_count(const std::filesystem::path& path, const PcdLines& lines) {
  const auto number = [&](const char* keyword) -> std::optional<std::uint64_t> {
    if (!lines.contains(keyword)) return std::nullopt;
    const std::vector<std::string>& words = lines.at(keyword);
    if (const auto value = parse_number<std::uint64_t>(words.size() == 1 ? words[0] : "")) return value;
    throw io::damaged_file(path, "its {} is not a count", keyword);
  };
  const std::uint64_t in_grid =
      io::saturating_product(number("width").value_or(0), number("height").value_or(1));
  const std::uint64_t count = number("points").value_or(in_grid);
  if (in_grid != 0 && count != in_grid)
    throw io::damaged_file(path, "it counts both {} and {} points", in_grid, count);
  if (count == 0) throw io::no_points_error(path);
  return count;
}

}  // namespace

PcdHeader read_pcd_header(const io::File& file) {
  PcdLines lines;
  io::HeaderLines text(file);
  while (!lines.contains("data")) {
    if (text.at_end()) throw io::cut_file(file.path(), "its header has no DATA line");
    const std::string line = to_lower(text.take());
    const std::vector<std::string_view> words = split_words(std::string_view(line).substr(0, line.find('#')));
    if (!words.empty()) lines[std::string(words[0])].assign(words.begin() + 1, words.end());
  }
  if (text.ending().empty()) throw io::cut_file(file.path(), "it ends within its header");
  PcdHeader header{.fields = pcd_fields(file.path(), lines),
                   .point_count = pcd_point_count(file.path(), lines)};
  const std::string form = lines["data"].empty() ? "" : lines["data"].front();
  if (!io::is_one_of(form, "ascii|binary|binary_compressed"))
    throw io::damaged_file(file.path(), "'{}' is no form of PCD data", io::short_excerpt(form));
  if (form != "ascii") header.form = form == "binary" ? PcdHeader::Form::binary : PcdHeader::Form::compressed;
  header.data_offset = form == "ascii" ? text.position() : text.data_offset();
  return header;
}

}  // namespace tandem::formats
