// Loops over twice the budget, with packing and without.

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <random>
#include <tandem/io/points.hpp>
#include <tandem/io/volume_file.hpp>

#include "benchmark.hpp"

namespace tandem::bench {
namespace {

struct PackedData {
  std::string name;
  std::vector<std::uint32_t> words;
};

PackedData noise_words(std::size_t count) {
  std::vector<std::uint32_t> words(count);
  std::ranges::generate(words, std::mt19937(static_cast<std::uint32_t>(count)));
  return {"noise", std::move(words)};
}

// Stands in for a scan when none is given: 16-bit counts that vary slowly, under four bits of noise.
PackedData made_up_scan(std::size_t count) {
  std::vector<std::uint32_t> words = noise_words(count).words;
  for (std::size_t i = 0; i < count; ++i)
    words[i] = (words[i] & 0x000F000F) +
               0x10001 * static_cast<std::uint32_t>(2000 + 1000 * std::sin(static_cast<double>(i) / 200));
  return {"a made-up scan", std::move(words)};
}

// The voxels as they are stored, or the points' positions as three integers each, in centimetres.
PackedData words_of_file(const std::filesystem::path& path) {
  PackedData data{path.filename().string(), {}};
  if (path.extension() == ".las") {
    const auto source = open_points(path);
    std::vector<PointRecord> points;
    for (std::size_t piece = 0; piece < source->piece_count(); ++piece) {
      source->read_piece(piece, points);
      for (const PointRecord& point : points) {
        for (int axis = 0; axis < 3; ++axis)
          data.words.push_back(static_cast<std::uint32_t>(std::llround(point.position[axis] * 100)));
      }
    }
    return data;
  }
  const VolumeFile file(path);
  const glm::vec<3, std::size_t> size(file.info().size);
  const Bytes bytes = size.x * size.y * size.z * size_of(file.info().type);
  data.words.resize(bytes / sizeof(std::uint32_t) + 1);
  static_cast<const VolumeSource&>(file).read({.box = {{}, file.info().size}},
                                              std::as_writable_bytes(std::span(data.words)).first(bytes));
  return data;
}

/// A device with room for half of its buffers.
class PackedLoop {
 public:
  // The data is repeated to fill the buffers. Packing sees 512 bytes at a time, so it gains nothing from
  // that.
  PackedLoop(const Settings& settings, const PackedData& data, Packing packing)
      : buffers_(settings.quick ? 16 : 64),
        bytes_(settings.quick ? 256 * kib : 64 * mib),
        device_({.device = settings.device,
                 .memory = {.budget = buffers_ / 2 * bytes_ + sizeof(std::uint32_t),
                            .host_budget = 2 * buffers_ * bytes_,
                            .packing = packing}}),
        add_up_(device_.program("stream.cl", {.embedded = kernel_files()})["add_up"]),
        sum_(device_.buffer<std::uint32_t>("sum", 1)) {
    std::vector<std::uint32_t> words(bytes_ / sizeof(std::uint32_t));
    chunks_ = device_.chunked_buffer<std::uint32_t>("data", buffers_ * words.size(), words.size());
    std::size_t next = 0;
    for (const auto& chunk : chunks_) {
      for (std::span<std::uint32_t> rest = words; !rest.empty(); next %= data.words.size()) {
        const std::size_t count = std::min(rest.size(), data.words.size() - next);
        std::ranges::copy(std::span(data.words).subspan(next, count), rest.begin());
        rest = rest.subspan(count);
        next += count;
      }
      expected_ = std::accumulate(words.begin(), words.end(), expected_);
      chunk.write(words);
    }
  }

  Milliseconds time_frame() {
    const Milliseconds time = time_once([&] {
      sum_.fill(0);
      for (const auto& chunk : chunks_) add_up_.run(chunk.size() / 256, chunk, sum_);
      device_.end_frame();
      device_.finish();
    });
    require(sum_.read()[0] == expected_, "the kernels read the right words");
    return time;
  }

  double ratio() const {
    Bytes packed = 0;
    for (const BufferInfo& row : device_.buffers()) packed += row.packed;
    return packed == 0
               ? 1
               : 1 + static_cast<double>(device_.stats().saved_by_packing) / static_cast<double>(packed);
  }

 private:
  std::size_t buffers_;
  Bytes bytes_;
  Device device_;
  Kernel add_up_;
  Buffer<std::uint32_t> sum_;
  ChunkedBuffer<std::uint32_t> chunks_;
  std::uint32_t expected_ = 0;
};

// The two take turns, because other programs on the machine change the speed of the link.
Result compare_packing(const Settings& settings, const PackedData& data) {
  PackedLoop packed(settings, data, Packing::on);
  PackedLoop plain(settings, data, Packing::off);
  // The buffers that start on the device get their host copies two a frame, and host memory is pinned for
  // each.
  const Repeats repeats = settings.quick ? Repeats{2, 1} : Repeats{24, 21};
  std::vector<Milliseconds> packed_times;
  std::vector<Milliseconds> plain_times;
  for (int frame = 0; frame < repeats.warm_up + repeats.measured; ++frame) {
    packed_times.push_back(packed.time_frame());
    plain_times.push_back(plain.time_frame());
  }
  const auto median = [&](const std::vector<Milliseconds>& times) {
    return percentile({times.begin() + repeats.warm_up, times.end()}, 0.5).count();
  };
  return {fmt::format("Reading twice the budget of {}, packed {:.1f} times", data.name, packed.ratio()), "ms",
          median(packed_times), "`--pack off`", median(plain_times)};
}

std::vector<Result> run_packed(const Settings& settings) {
  constexpr std::size_t made_up_words = std::size_t{1} << 18;
  std::vector<PackedData> kinds;
  std::ranges::transform(settings.data, std::back_inserter(kinds), words_of_file);
  if (kinds.empty()) kinds.push_back(made_up_scan(made_up_words));
  kinds.push_back(noise_words(made_up_words));
  std::vector<Result> results(kinds.size());
  std::ranges::transform(kinds, results.begin(),
                         [&](const PackedData& data) { return compare_packing(settings, data); });
  return results;
}

const Registration packed_benchmark({"packed", run_packed});

}  // namespace
}  // namespace tandem::bench
