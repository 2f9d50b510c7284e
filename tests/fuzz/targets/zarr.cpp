// Zarr's metadata, its shards and its chunks. An input is the metadata of a group, that of its array "0", and
// the first chunk or shard of that, with a zero byte between each.

#include <support/zarr_files.hpp>
#include <tandem/formats/open.hpp>

#include "target.hpp"

namespace tandem::fuzz {
namespace {

std::vector<std::string> zarr_seeds() {
  using namespace test;
  const auto seed = [](const std::string& group, const std::string& array, const std::string& chunk) {
    return group + '\0' + array + '\0' + chunk;
  };
  const std::string chunk = packed<std::uint16_t>(std::array{1, 2, 3, 4});
  const std::string image = zarr_group_3(ome_attributes);
  const char* const transposed =
      R"({"name": "transpose", "configuration": {"order": [0, 1, 3, 2]}}, "bytes")";
  return {
      seed(ome_attributes, zarr_array_2("2, 1, 3, 2", "1, 1, 2, 2", ">i2"), chunk),
      seed("{}", zarr_array_2("2, 1, 2, 2", "1, 1, 2, 2", "<f2", R"("compressor": null, "order": "F",
            "filters": [{"id": "shuffle", "elementsize": 2}])"),
           chunk),
      seed(image, zarr_array_3("2, 1, 2, 2", "1, 1, 2, 2", R"("bytes", "crc32c")"), with_crc32c(chunk)),
      seed(image, zarr_array_3("2, 1, 2, 4", "1, 1, 2, 4", zarr_sharding("1, 1, 2, 2", transposed)),
           zarr_shard({"", chunk})),
      seed(image, zarr_array_3("1, 1, 4, 2", "1, 1, 4, 2", zarr_sharding("1, 1, 2, 2", R"("bytes")", false)),
           zarr_shard({chunk, chunk}, false))};
}

void consume_zarr(std::string_view input) {
  static const test::Scratch scratch;
  std::filesystem::create_directories(scratch / "0/c/0/0/0");
  const std::string_view group = take_until('\0', input);
  const std::string_view array = take_until('\0', input);
  const auto is_version_3 = [](std::string_view text) {
    return text.find("node_type") != std::string_view::npos;
  };
  const InputFile group_file(scratch / (is_version_3(group) ? "zarr.json" : ".zattrs"), group);
  const InputFile array_file(scratch / (is_version_3(array) ? "0/zarr.json" : "0/.zarray"), array);
  const InputFile chunk_file(scratch / (is_version_3(array) ? "0/c/0/0/0/0" : "0/0.0.0.0"), input);

  const std::shared_ptr<const VolumeSource> volume = formats::open_volume(scratch.path());
  const glm::ivec3 size = glm::min(volume->info().size, 8);
  const std::size_t voxel_size = size_of(volume->info().type);
  std::vector<std::byte> corner(voxel_size * size.x * size.y * size.z);
  std::vector<std::byte> last(voxel_size);
  volume->read({{{}, size}}, corner);
  volume->read({{size - 1, size}}, last);
  require(std::ranges::equal(last, std::span(corner).last(voxel_size)), "a voxel is the same in any box");
}

}  // namespace

Target zarr() { return {zarr_seeds, consume_zarr}; }

}  // namespace tandem::fuzz
