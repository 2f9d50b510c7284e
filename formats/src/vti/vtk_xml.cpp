#include "vti/vtk_xml.hpp"

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_file.hpp>

namespace tandem::formats {
namespace {

// Searches forward through a file, a block at a time.
class BlockSearch {
 public:
  explicit BlockSearch(const io::File& file) : file_(file) {}

  // These return the size of the file if they find nothing.
  Bytes find(std::string_view text, Bytes from) {
    return search(from, text.size(), [&](std::string_view block) { return block.find(text); });
  }
  Bytes find_any(std::string_view characters, Bytes from) {
    return search(from, 1, [&](std::string_view block) { return block.find_first_of(characters); });
  }
  Bytes skip_spaces(Bytes from) {
    return search(from, 1, [](std::string_view block) { return block.find_first_not_of(" \t\r\n"); });
  }

  std::string text(Bytes from, Bytes length) const {
    const bool is_held = from >= start_ && from + length <= start_ + block_.size();
    return is_held ? block_.substr(from - start_, length) : file_.read_some(from, length);
  }

 private:
  template <class Find>
  Bytes search(Bytes from, std::size_t length, Find find_in) {
    while (from + length <= file_.size()) {
      if (from < start_ || from + length > start_ + block_.size()) {
        start_ = from;
        block_ = file_.read_some(from, 64 * kib);
      }
      const std::size_t at = find_in(std::string_view(block_).substr(from - start_));
      if (at != std::string_view::npos) return from + at;
      from = start_ + block_.size() - (length - 1);
    }
    return file_.size();
  }

  const io::File& file_;
  Bytes start_ = 0;
  std::string block_;
};

// Returns the position of the '>' that ends the tag or the comment at `start`.
Bytes end_of_tag(BlockSearch& search, Bytes start) {
  if (search.text(start, 4) == "<!--") return search.find("-->", start) + 2;
  Bytes at = search.find_any(">\"'", start);
  for (std::string mark = search.text(at, 1); !mark.empty() && mark != ">"; mark = search.text(at, 1))
    at = search.find_any(">\"'", search.find(mark, at + 1) + 1);
  return at;
}

}  // namespace

// The parser gets the tags as they are, and the place of each text instead of that text.
VtkXml::VtkXml(const std::filesystem::path& path) : file_(std::make_shared<const io::File>(path)) {
  if (byte_order_mark(file_->read_some(0, 4)).size() % 3 != 0)
    throw io::format_error(path, "is saved as UTF-16, which VTK does not read. Save it as UTF-8.");
  BlockSearch search(*file_);
  const Bytes size = file_->size();
  std::string outline;
  for (Bytes at = search.find("<", 0);;) {
    const Bytes end = end_of_tag(search, at);
    if (end >= size) throw io::cut_file(path, "it ends within its XML");
    if (outline.size() + (end - at) > io::longest_header)
      throw io::over_limit(path, "XML tags of more than {}", format_bytes(io::longest_header));
    const std::string tag = search.text(at, end + 1 - at);
    outline += tag;
    if (tag.starts_with("</VTKFile")) break;
    const Bytes text = search.skip_spaces(end + 1);
    if (tag.starts_with("<AppendedData") && search.text(text, 1) == "_") {
      if (file_->read_some(size - std::min<Bytes>(size, kib), kib).find("</AppendedData") ==
          std::string::npos)
        throw io::cut_file(path, "it ends within its appended data");
      appended_ = {text + 1, size};
      outline += "</AppendedData></VTKFile>";
      break;
    }
    at = search.find("<", text);
    if (at > text) outline += fmt::format("{} {}", text, at);
  }
  const pugi::xml_parse_result result =
      document_.load_buffer(outline.data(), outline.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) throw io::damaged_file(path, "its XML is faulty ({})", result.description());
}

ByteRange VtkXml::text_of(pugi::xml_node element) {
  const std::vector<std::string_view> ends = split_words(element.child_value());
  if (ends.size() != 2) return {};
  const Bytes begin = parse_number<Bytes>(ends[0]).value_or(0);
  return {begin, std::max(begin, parse_number<Bytes>(ends[1]).value_or(0))};
}

std::vector<double> VtkXml::numbers(pugi::xml_node element, const char* attribute, std::size_t count) const {
  const pugi::xml_attribute text = element.attribute(attribute);
  if (text.empty()) return {};
  const std::optional<std::vector<double>> values = io::parse_reals(text.value(), " \t\r\n");
  if (values && values->size() == count) return *values;
  throw io::damaged_file(file_->path(), "its {}, '{}', is not {} numbers", attribute,
                         io::short_excerpt(text.value()), count);
}

}  // namespace tandem::formats
