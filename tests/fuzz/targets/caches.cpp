// What Tandem writes for itself: cached verdicts and pyramids, and what a program and tandem-probe say to
// each other. An input is its kind on one line, and then the text or the file.

#include <algorithm>

#include <tandem/io/detail/volume_pyramid.hpp>

#include "probe/protocol.hpp"
#include "target.hpp"

namespace tandem::fuzz {
namespace {

/// A volume whose pyramid has been cached once.
class CachedVolume {
 public:
  CachedVolume() : volume_(scratch_.write("4x4x4_uint8.raw", std::string(60, 'a') + "bcde")) {
    texels_ = coarse_texels();
    entry_ = std::filesystem::directory_iterator(scratch_ / "cache")->path();
    whole_entry_ = read_file(entry_);
  }

  const std::string& whole_entry() const { return whole_entry_; }

  void open_with_entry(std::string_view contents) const {
    const InputFile entry(entry_, contents);
    require(coarse_texels() == texels_, "a damaged pyramid is built again");
  }

 private:
  std::vector<std::byte> coarse_texels() const {
    const VolumePyramid pyramid(volume_, {.cache_directory = scratch_ / "cache", .least_cached = 0});
    std::vector<std::byte> texels(voxel_count(pyramid.size(1)));
    pyramid.read(1, {{}, pyramid.size(1)}, texels);
    return texels;
  }

  test::Scratch scratch_;
  VolumeFile volume_;
  std::vector<std::byte> texels_;
  std::filesystem::path entry_;
  std::string whole_entry_;
};

const CachedVolume& cached_volume() {
  static const CachedVolume volume;
  return volume;
}

std::vector<std::string> cache_seeds() {
  using detail::ProbeMessage;
  const detail::ProbeJob job{.card = {{1, 2}},
                             .renderer = "a card",
                             .transport = TransportKind::gl_sharing,
                             .device = 1,
                             .disabled_workarounds = {"one"}};
  const detail::CacheRecord record{
      .key = "a key",
      .written = 1'700'000'000,
      .verdict = {.stage = "acquire", .code = -6, .copied_textures = {{TexelFormat::r8, true, "no"}}},
      .device = 2};
  return {"job\n" + encode(job), "verdict\n" + encode(record),
          "messages\nnoise " + encode(ProbeMessage{ProbeMessage::Kind::failure, "acquire", -6, "why"}) +
              '\n' + encode(ProbeMessage{}) + '\n',
          "pyramid\n" + cached_volume().whole_entry()};
}

void consume_cache(std::string_view input) {
  const std::string kind = take_line(input);
  if (kind == "pyramid") {
    cached_volume().open_with_entry(input);
  } else if (kind == "job") {
    const std::string text = encode(detail::decode_job(input));
    require(encode(detail::decode_job(text)) == text, "a job is read as it was written");
  } else if (kind == "messages") {
    for (const detail::ProbeMessage& message : detail::decode_messages(input))
      require(detail::decode_messages(encode(message)).size() == 1, "a message is read as one");
  } else if (const std::optional<detail::CacheRecord> record = detail::decode_record(input)) {
    require(detail::decode_record(encode(*record)).has_value(), "a record that was written can be read");
  }
}

}  // namespace

Target caches() { return {cache_seeds, consume_cache}; }

}  // namespace tandem::fuzz
