#include "common/npy_header.hpp"

#include <fmt/ranges.h>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>
#include <tandem/io/detail/text_file.hpp>

namespace tandem::io {
namespace {

// The header is a Python dictionary. This returns the text that follows a key and its colon.
std::string_view npy_entry(const File& file, std::string_view dictionary, std::string_view key) {
  for (const char quote : {'\'', '"'}) {
    const std::size_t found = dictionary.rfind(fmt::format("{0}{1}{0}", quote, key));
    const std::size_t colon = dictionary.find(':', found);
    if (colon != std::string_view::npos) return trim(dictionary.substr(colon + 1));
  }
  throw damaged_file(file.path(), "its header has no '{}'", key);
}

// Reads "(3, 4)" at the start of `text`. Python 2 wrote "(3L, 4L)".
std::vector<std::uint64_t> npy_shape(const File& file, std::string_view text) {
  std::vector<std::uint64_t> shape;
  for (const std::string_view word : split(text.substr(0, text.find(')')), "(, L")) {
    const std::int64_t length = parse_number<std::int64_t>(word).value_or(-1);
    if (length < 0) throw damaged_file(file.path(), "'{}' is not a length", short_excerpt(word));
    shape.push_back(length);
  }
  return shape;
}

std::string_view take_quoted(std::string_view& text) {
  const std::size_t open = text.find_first_of("'\"");
  const std::size_t close = open == std::string_view::npos ? open : text.find(text[open], open + 1);
  if (close == std::string_view::npos) return text = {};
  const std::string_view inside = text.substr(open + 1, close - open - 1);
  text.remove_prefix(close + 1);
  return inside;
}

// Appends one value of a type such as "<f4" to the element.
void add_npy_field(const File& file, NpyHeader& header, std::string name, std::string_view code) {
  const std::endian order = code.starts_with('>') ? std::endian::big : std::endian::little;
  const std::string_view bare = code.substr(std::min(code.find_first_not_of("<>|="), code.size()));
  const char kind = bare.empty() ? '\0' : bare.front();
  const std::int64_t size =
      bare.empty() ? 0 : parse_number<std::int64_t>(bare.substr(1, bare.find('[') - 1)).value_or(0);
  const std::string_view family = kind == 'f' ? "float" : kind == 'i' ? "int" : "uint";
  const bool sized = size > 0 && size <= 1'000'000;
  const std::optional<ScalarType> type =
      sized && std::string_view("fiub").find(kind) != std::string_view::npos
          ? parse_scalar_type(fmt::format("{}{}", family, size * 8))
          : std::nullopt;
  if (!sized) {
    throw format_error(
        file.path(),
        "holds values of type '{}', which are not real numbers. Save `array.astype('float32')` instead.",
        short_excerpt(code));
  }
  if (type) header.fields.push_back({std::move(name), *type, order, header.element_size});
  header.element_size += kind == 'U' ? size * 4 : size;
}

// Reads "[('x', '<f4'), ('rgb', '|u1', (3,))]". An inner array becomes "rgb0", "rgb1" and so on.
void add_npy_fields(const File& file, NpyHeader& header, std::string_view list) {
  constexpr std::uint64_t most_values = 65536;
  // Each value of an inner array gets a copy of the name, so the name is cut short. No name that Tandem
  // recognises is this long.
  constexpr std::size_t longest_name = 128;
  std::uint64_t values = 0;
  for (list = trim(list.substr(1)); list.starts_with('(');) {
    const std::string name(take_quoted(list).substr(0, longest_name));
    const std::string_view code = take_quoted(list);
    std::uint64_t count = 1;
    if (list.starts_with(',')) {
      for (const std::uint64_t length : npy_shape(file, list)) count = saturating_product(count, length);
    }
    values = saturating_sum(values, count);
    if (values > most_values)
      throw over_limit(file.path(), "more than {} values in each element", most_values);
    for (std::uint64_t i = 0; i < count; ++i) {
      add_npy_field(file, header, count == 1 ? name : name + std::to_string(i), code);
    }
    list.remove_prefix(std::min(list.find(')'), list.size()));
    list.remove_prefix(std::min(list.find_first_not_of("), "), list.size()));
  }
}

}  // namespace

std::string NpyHeader::shape_text() const { return fmt::format("({})", fmt::join(shape, ", ")); }

NpyHeader read_npy_header(const File& file) {
  file.require(0, 12, "a header");
  const std::string start = file.read_some(0, 12);
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3) {
    throw damaged_file(file.path(), "there is no version {} of the .npy format", version);
  }
  const Bytes header_offset = version == 1 ? 10 : 12;
  const auto header_size = static_cast<Bytes>(
      load_number(&start[8], version == 1 ? ScalarType::uint16 : ScalarType::uint32, std::endian::little));
  file.require(header_offset, header_size, "its header");
  if (header_size > longest_header)
    throw over_limit(file.path(), "a header of more than {}", format_bytes(longest_header));
  const std::string dictionary = file.read_some(header_offset, header_size);

  NpyHeader header{.fortran_order = npy_entry(file, dictionary, "fortran_order").starts_with("True"),
                   .shape = npy_shape(file, npy_entry(file, dictionary, "shape")),
                   .data_offset = header_offset + header_size};
  std::string_view description = npy_entry(file, dictionary, "descr");
  if (description.starts_with('[')) {
    add_npy_fields(file, header, description);
  } else {
    add_npy_field(file, header, "", take_quoted(description));
  }
  if (header.fields.empty()) {
    throw format_error(file.path(), "holds no real numbers. Save `array.astype('float32')` instead.");
  }

  Bytes bytes = header.element_size;
  for (const std::uint64_t length : header.shape) bytes = saturating_product(bytes, length);
  if (bytes == 0) throw format_error(file.path(), "holds an empty array. Export it again.");
  file.require(header.data_offset, bytes, "an array of shape " + header.shape_text());
  return header;
}

}  // namespace tandem::io
