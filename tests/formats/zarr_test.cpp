#include <blosc.h>
#include <zlib.h>
#include <zstd.h>

#include <support/zarr_files.hpp>

#include "checks.hpp"

namespace tandem::test {
namespace {

std::string compressed_by(std::string_view codec, const std::string& bytes) {
  std::string out(bytes.size() + 100, '\0');
  uLongf size = out.size();
  if (codec == "zlib")
    compress(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
             bytes.size());
  if (codec == "zstd") size = ZSTD_compress(out.data(), size, bytes.data(), bytes.size(), 1);
  if (codec == "blosc")
    size = blosc_compress_ctx(5, 1, 2, bytes.size(), bytes.data(), out.data(), size, "lz4", 0, 1);
  return out.substr(0, size);
}

// The ramp in the chunk of 4x3x2 voxels at this place.
std::vector<int> ramp_chunk(int x, int y, int z, int added) {
  return ramp_values({4, 3, 2}, ramp({4 * x, 3 * y, 2 * z}) + added);
}

// Channel 1 is the ramp plus 1000, but for its first chunk, which is absent.
double second_channel(glm::ivec3 at) { return at.x < 4 && at.y < 3 && at.z < 2 ? 9 : ramp(at) + 1000; }

void expect_image(const VolumeSource& image) {
  EXPECT_TRUE(has_values(image, {7, 5, 3}, second_channel, {.channel = 1}));
  EXPECT_THAT(image.info().spacing, is_near(0.5, 0.5, 0.3));
  EXPECT_THAT(image.info().origin, is_near(6, 2, 1));
  EXPECT_TRUE(image.info().rows_run_down);
  EXPECT_THAT(image.info().channel_names, testing::ElementsAre("DAPI", "GFP"));
}

TEST(Zarr, Version4HasItsOwnPyramidAndLabels) {
  for (const char* const codec : {"blosc", "zstd", "zlib"}) {
    SCOPED_TRACE(codec);
    const Scratch store;
    const std::string more =
        fmt::format(R"("compressor": {{"id": "{}"}}, "order": "C", "dimension_separator": "/")", codec);
    store.write(".zattrs", ome_attributes);
    store.write("0/.zarray", zarr_array_2("2, 3, 5, 7", "1, 2, 3, 4", ">u2", more));
    for (int i = 1; i < 8; ++i) {
      store.write(fmt::format("0/1/{}/{}/{}", i / 4, i / 2 % 2, i % 2),
                  compressed_by(codec, packed<std::uint16_t>(ramp_chunk(i % 2, i / 2 % 2, i / 4, 1000),
                                                             std::endian::big)));
    }
    store.write("1/.zarray", zarr_array_2("2, 2, 3, 4", "1, 2, 3, 4", ">u2"));
    store.write("1/0.0.0.0", packed<std::uint16_t>(ramp_chunk(0, 0, 0, 5000), std::endian::big));
    store.write("labels/.zgroup", "{}");
    store.write("labels/cells/.zattrs",
                R"({"multiscales": [{"axes": ["x", "y"], "datasets": [{"path": "0"}]}],
      "image-label": {"properties": [{"label-value": 2, "name": "nucleus"}]}})");
    store.write("labels/cells/0/.zarray",
                zarr_array_2("3, 2", "3, 2", "|u1", R"("compressor": null, "order": "F")"));
    store.write("labels/cells/0/0.0", packed<std::uint8_t>(ramp_values({3, 2, 1})));

    const auto image = formats::open_volume(store.path());
    expect_image(*image);
    expect_image(*formats::open_volume(store / "0"));
    EXPECT_TRUE(has_values(*image, {4, 3, 2}, [](glm::ivec3 at) { return ramp(at) + 5000; }, {}, 1));
    EXPECT_THAT(image->info().parts, testing::ElementsAre("0", "labels/cells/0"));
    EXPECT_THAT(formats::open_volume(store.path(), {.part = "1"})->info().spacing, is_near(1, 1, 0.6));
    const auto labels = formats::open_volume(store.path(), {.part = "labels/cells"});
    EXPECT_TRUE(has_values(*labels, {3, 2, 1}, ramp));
    EXPECT_TRUE(labels->info().is_labels);
    EXPECT_EQ(labels->info().label_names.at(2), "nucleus");

    // A cached pyramid must not outlive a change to a chunk.
    std::filesystem::copy(store / "0/1", store / "0/0", std::filesystem::copy_options::recursive);
    EXPECT_NE(formats::open_volume(store.path())->identity().version, image->identity().version);
    expect_damage_is_survived(store / "0/0/1/1/1", store.path());
  }
}

TEST(Zarr, Version5IsReadFromShards) {
  const Scratch store;
  store.write("zarr.json", zarr_group_3(ome_attributes));
  store.write("0/zarr.json", zarr_array_3("2, 3, 5, 7", "1, 2, 6, 8",
                                          zarr_sharding("1, 2, 3, 4", R"({"name": "bytes"}, "zstd")")));
  for (int shard = 0; shard < 4; ++shard) {
    const int z = shard % 2;
    std::vector<std::string> chunks(4);
    for (int i = z == 0 ? 1 : 0; i < 4; ++i)
      chunks[i] = compressed_by("zstd", packed<std::uint16_t>(ramp_chunk(i % 2, i / 2, z, 1000)));
    store.write(fmt::format("0/c/{}/{}/0/0", shard / 2, z), zarr_shard(chunks));
  }
  expect_image(*formats::open_volume(store.path()));
  for (const char* const file : {"0/c/0/1/0/0", "0/zarr.json"})
    expect_damage_is_survived(store / file, store.path());
}

TEST(Zarr, APlainArrayMayBeTransposedAndOthersAreRefused) {
  const Scratch scratch;
  scratch.write(
      "a/zarr.json",
      zarr_array_3("3, 4, 2", "3, 4, 2",
                   R"({"name": "transpose", "configuration": {"order": [2, 0, 1]}}, "bytes", "crc32c")"));
  scratch.write("a/c/0/0/0", with_crc32c(packed<std::uint16_t>(ramp_values({4, 3, 2}))));
  EXPECT_TRUE(has_values(*formats::open_volume(scratch / "a"), {2, 4, 3},
                         [](glm::ivec3 at) { return ramp({at.y, at.z, at.x}); }));

  const auto refuses = [&](const std::string& metadata, const char* words) {
    return is_refused(scratch.write("b/zarr.json", metadata).parent_path(), words);
  };
  EXPECT_TRUE(refuses(zarr_array_3("5, 5", "5, 5", R"("bytes", "zfp")"), "codec 'zfp'"));
  EXPECT_TRUE(refuses(zarr_array_3("90000, 90000, 90000", "64, 64, 64", R"("bytes")"), "stores 0 of"));
  EXPECT_TRUE(refuses(zarr_array_3("5, 5", "90000, 90000", R"("bytes")"), "limit"));
  EXPECT_TRUE(refuses(zarr_array_3("5, 5", "0, 5", R"("bytes")"), "damaged"));
  EXPECT_TRUE(
      refuses(zarr_group_3(R"({"multiscales": [{"datasets": [{"path": "../a"}]}]})"), "does not lie within"));
}

}  // namespace
}  // namespace tandem::test
