#include "zarr/zarr_metadata.hpp"

#include <algorithm>
#include <numeric>

#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::formats {
namespace {

using Json = nlohmann::json;

// Python writes NaN and Infinity bare, which JSON does not allow. They are put in quotes, as Zarr has them.
std::string with_quoted_constants(std::string_view text) {
  std::string quoted;
  bool is_in_string = false;
  while (!text.empty()) {
    std::size_t length = is_in_string && text[0] == '\\' ? 2 : 1;
    bool is_constant = false;
    for (const std::string_view constant : {"NaN", "Infinity", "-Infinity"}) {
      if (is_in_string || !text.starts_with(constant)) continue;
      is_constant = true;
      length = constant.size();
    }
    if (text[0] == '"') is_in_string = !is_in_string;
    const std::string_view token = text.substr(0, length);
    quoted.append(is_constant ? "\"" : "").append(token).append(is_constant ? "\"" : "");
    text.remove_prefix(token.size());
  }
  return quoted;
}

// Returns null if there is no such file.
Json read_json(const std::filesystem::path& path) {
  constexpr Bytes largest = 64 * mib;
  constexpr int deepest = 100;
  std::error_code absent;
  if (!exists(path, absent)) return nullptr;
  const io::File file(path);
  if (file.size() > largest) throw io::over_limit(path, "more than 64 MiB of metadata");
  const auto check_depth = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > deepest) throw io::over_limit(path, "metadata that is nested more than {} deep", deepest);
    return true;
  };
  Json json = Json::parse(with_quoted_constants(decode_text(file.read_some(0, largest))), check_depth, false);
  if (!json.is_object()) throw io::damaged_file(path, "it is cut, or is not JSON");
  return json;
}

Extents extents_from(const std::filesystem::path& folder, const Json& list) {
  if (!list.is_array() || list.size() > 32 || !std::ranges::all_of(list, &Json::is_number_unsigned))
    throw io::damaged_file(folder, "one of its shapes is not a list of lengths");
  return list.get<Extents>();
}

std::vector<std::byte> fill_element(const std::filesystem::path& folder, const Json& value, ScalarType type,
                                    std::endian order) {
  std::vector<std::byte> bytes(size_of(type));
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  io::with_scalar(type, [&]<class T>(T element) {
    if (text.starts_with("0x")) {
      const std::uint64_t bits = parse_number<std::uint64_t>(text.substr(2), 16).value_or(0);
      std::memcpy(&element, &bits, sizeof element);
    } else if constexpr (std::is_integral_v<T>) {
      const double number = value.is_number() ? value.get<double>() : value == true ? 1 : 0;
      if (value.is_number_integer() || std::abs(number) < 1e18)
        element =
            static_cast<T>(value.is_number_integer() ? value.get<std::int64_t>() : std::llround(number));
    } else {
      const std::optional<double> number = value.is_number() ? value.get<double>()
                                           : value.is_null() ? 0
                                                             : io::parse_real(text);
      if (!number) throw io::damaged_file(folder, "its fill value is not a number");
      if constexpr (std::is_same_v<T, io::Half>) {
        element.bits = glm::packHalf1x16(static_cast<float>(*number));
      } else {
        element = static_cast<T>(*number);
      }
    }
    std::memcpy(bytes.data(), &element, sizeof element);
  });
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return bytes;
}

Codec codec_called(const std::filesystem::path& folder, std::string_view name) {
  if (name.starts_with("numcodecs.")) name.remove_prefix(name.find('.') + 1);
  if (name == "gzip" || name == "zlib") return Codec::deflate;
  if (name == "zstd") return Codec::zstd;
  if (name == "blosc") return Codec::blosc;
  if (name == "crc32c") return Codec::crc32c;
  throw io::format_error(
      folder, "uses the codec '{}', which Tandem does not read. Save it with Blosc, Zstandard or gzip.",
      io::short_excerpt(name));
}

// `order` lists the axes of a chunk as it is stored, the slowest first.
void set_chunk_strides(ZarrArray& array, const Extents& order) {
  ChunkGrid& grid = array.grid;
  grid.check();
  grid.chunk_strides.resize(order.size());
  Bytes stride = size_of(array.type);
  for (std::size_t i = order.size(); i-- > 0; stride *= grid.chunk_shape[order[i]])
    grid.chunk_strides[order[i]] = stride;
}

void read_version_2(const Json& metadata, ZarrArray& array, Extents& order) {
  const std::filesystem::path& folder = array.grid.path;
  array.grid.chunk_shape = extents_from(folder, metadata.at("chunks"));
  array.order =
      metadata.at("dtype").get<std::string>().starts_with('>') ? std::endian::big : std::endian::little;
  array.key_separator = metadata.value("dimension_separator", Json()) == "/" ? "/" : ".";
  if (metadata.at("order") == "F") std::ranges::reverse(order);
  for (const Json& filter : metadata.value("filters", Json())) {
    const bool shuffles = filter.at("id") == "shuffle" && filter.at("elementsize") == size_of(array.type);
    array.codecs.push_back(shuffles ? Codec::shuffle
                                    : codec_called(folder, filter.at("id").get<std::string>()));
  }
  if (const Json& compressor = metadata.at("compressor"); !compressor.is_null())
    array.codecs.push_back(codec_called(folder, compressor.at("id").get<std::string>()));
}

// In version 3, a codec or another choice is its name, or an object with that name and a configuration.
std::pair<std::string, Json> named_choice(const Json& choice) {
  if (choice.is_string()) return {choice.get<std::string>(), Json::object()};
  return {choice.at("name").get<std::string>(), choice.value("configuration", Json::object())};
}

struct CodecChain {
  std::endian byte_order = std::endian::little;
  std::vector<Codec> codecs;
};

// Permutes `order` by any transposes.
CodecChain read_codec_chain(const std::filesystem::path& folder, const Json& codecs, Extents& order) {
  CodecChain chain;
  for (const Json& codec : codecs) {
    const auto [name, settings] = named_choice(codec);
    if (name == "transpose") {
      Extents moved = extents_from(folder, settings.at("order"));
      if (!std::ranges::is_permutation(moved, order))
        throw io::damaged_file(folder, "it transposes axes that it lacks");
      for (std::uint64_t& axis : moved) axis = order[axis];
      order = moved;
    } else if (name == "bytes") {
      chain.byte_order = settings.value("endian", Json()) == "big" ? std::endian::big : std::endian::little;
    } else {
      chain.codecs.push_back(codec_called(folder, name));
    }
  }
  return chain;
}

// Makes the chunks within a shard those of the grid.
void read_sharding(const Json& settings, ZarrArray& array) {
  const std::filesystem::path& folder = array.grid.path;
  Extents no_axes;
  CodecChain index = read_codec_chain(folder, settings.at("index_codecs"), no_axes);
  ZarrSharding sharding{
      .chunks = std::exchange(array.grid.chunk_shape, extents_from(folder, settings.at("chunk_shape"))),
      .has_index_first = settings.value("index_location", "end") == "start",
      .index_order = index.byte_order,
      .index_codecs = std::move(index.codecs)};
  const Extents& inner = array.grid.chunk_shape;
  const auto divides = [](std::uint64_t whole, std::uint64_t part) {
    return whole > 0 && part > 0 && whole % part == 0;
  };
  if (!std::ranges::equal(sharding.chunks, inner, divides))
    throw io::damaged_file(folder, "its chunks do not divide its shards");
  std::ranges::transform(sharding.chunks, inner, sharding.chunks.begin(), std::divides());
  if (element_count(sharding.chunks) > 1 << 24)
    throw io::over_limit(folder, "more than 16,777,216 chunks in a shard");
  array.sharding = std::move(sharding);
}

void read_version_3(const Json& metadata, ZarrArray& array, Extents& order) {
  const std::filesystem::path& folder = array.grid.path;
  const auto [grid, grid_settings] = named_choice(metadata.at("chunk_grid"));
  if (grid != "regular" || !metadata.value("storage_transformers", Json()).empty())
    throw io::format_error(
        folder, "uses an extension of Zarr that Tandem does not read. Save it with regular chunks.");
  array.grid.chunk_shape = extents_from(folder, grid_settings.at("chunk_shape"));
  const auto [keys, key_settings] = named_choice(metadata.at("chunk_key_encoding"));
  array.key_separator = key_settings.value("separator", keys == "v2" ? "." : "/");
  if (!io::is_one_of(keys, "default|v2") || !io::is_one_of(array.key_separator, ".|/"))
    throw io::damaged_file(folder, "it does not say how its chunks are named");
  if (keys == "default") array.key_prefix = "c" + array.key_separator;

  Json codecs = metadata.at("codecs");
  if (const auto [name, settings] = named_choice(codecs.at(0));
      name == "sharding_indexed" && codecs.size() == 1) {
    read_sharding(settings, array);
    codecs = settings.at("codecs");
  }
  CodecChain chain = read_codec_chain(folder, codecs, order);
  array.order = chain.byte_order;
  array.codecs = std::move(chain.codecs);
}

}  // namespace

std::optional<ZarrNode> read_zarr_node(const std::filesystem::path& folder, std::string name) {
  if (Json metadata = read_json(folder / "zarr.json"); !metadata.is_null()) {
    Json attributes = std::move(metadata["attributes"]);
    return ZarrNode{folder, std::move(name), attributes.is_object() ? std::move(attributes) : Json::object(),
                    metadata["node_type"] == "group" ? Json() : std::move(metadata)};
  }
  ZarrNode node{folder, std::move(name), read_json(folder / ".zattrs"), read_json(folder / ".zarray")};
  if (node.attributes.is_null() && node.array.is_null() && read_json(folder / ".zgroup").is_null())
    return std::nullopt;
  if (node.attributes.is_null()) node.attributes = Json::object();
  return node;
}

std::optional<ScalarType> zarr_type(const ZarrNode& node) {
  const Json& type = node.array.at(node.array.contains("dtype") ? "dtype" : "data_type");
  if (!type.is_string()) return std::nullopt;
  const auto name = type.get<std::string>();
  if (name == "bool" || name == "|b1") return ScalarType::uint8;
  if (name.size() != 3) return io::parse_scalar_type(name);
  // Version 2 has NumPy's names, such as "<u2".
  const char* const kind = name[1] == 'i'   ? "int"
                           : name[1] == 'u' ? "uint"
                           : name[1] == 'f' ? "float"
                                            : "other";
  return io::parse_scalar_type(fmt::format("{}{}", kind, 8 * (name[2] - '0')));
}

ZarrArray describe_zarr_array(const ZarrNode& node) {
  return interpret_metadata(node.folder, [&] {
    const std::optional<ScalarType> type = zarr_type(node);
    if (!type) throw io::format_error(node.folder, "holds no integers or floats. Save the array as such.");
    ZarrArray array{.grid = {.path = node.folder, .shape = extents_from(node.folder, node.array.at("shape"))},
                    .type = *type};
    if (array.grid.shape.empty() || element_count(array.grid.shape) == 0)
      throw io::format_error(node.folder, "holds an empty array. Check that it was written whole.");
    Extents order(array.grid.shape.size());
    std::iota(order.begin(), order.end(), 0);
    (node.array.contains("dtype") ? read_version_2 : read_version_3)(node.array, array, order);
    array.grid.fill = fill_element(node.folder, node.array.at("fill_value"), array.type, array.order);
    set_chunk_strides(array, order);
    return array;
  });
}

}  // namespace tandem::formats
