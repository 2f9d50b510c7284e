// The parts of tandem::cluster that need neither MPI nor a driver.

#include <gmock/gmock.h>

#include <bit>
#include <condition_variable>
#include <numeric>
#include <random>
#include <thread>

#include "compositor.hpp"
#include "devices.hpp"
#include "layer_split.hpp"
#include "merging.hpp"

namespace tandem::test {

using engine::PackedLayer;
using Fragments = std::vector<std::uint64_t>;

std::uint64_t opaque(std::uint64_t red, std::uint64_t samples, std::uint64_t depth) {
  return red | samples << 27 | depth << 34;
}

std::uint64_t translucent(std::uint64_t red, std::uint64_t green, std::uint64_t opacity,
                          std::uint64_t order) {
  return red | green << 10 | opacity << 34 | order << 44;
}

std::uint64_t merged(PackedLayer::Kind kind, Fragments fragments) {
  return cluster::merge_fragments(kind, fragments);
}

TEST(Merging, EachSampleShowsItsNearestFragment) {
  const auto kind = PackedLayer::Kind::opaque;
  EXPECT_EQ(merged(kind, {opaque(100, 15, 9), opaque(200, 15, 8)}), opaque(200, 15, 8));
  // Two halves of a seam hide what is behind both, and their light is averaged.
  EXPECT_EQ(merged(kind, {opaque(511, 15, 9), opaque(100, 0b0011, 5), opaque(140, 0b1100, 4)}),
            opaque(122, 15, 5));
  // Outlines that coincide leave the same share of the background.
  EXPECT_EQ(merged(kind, {opaque(100, 0b0110, 5), opaque(200, 0b0110, 4)}), opaque(200, 0b0110, 4));
}

TEST(Merging, TranslucentFragmentsBlendFromFrontToBack) {
  const auto kind = PackedLayer::Kind::translucent;
  // The code 661 is an opacity of three quarters, so half of the code behind it shows. Twice, a sixteenth
  // passes.
  EXPECT_EQ(merged(kind, {translucent(0, 800, 661, 7), translucent(600, 0, 661, 3)}),
            translucent(600, 400, 842, 0));
  EXPECT_EQ(merged(kind, {translucent(0, 800, 661, 3), translucent(600, 0, 661, 7)}),
            translucent(300, 800, 842, 0));
}

TEST(Merging, GlowIsAdded) {
  const auto green = [](float light) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(light) >> 10} << 21;
  };
  EXPECT_EQ(merged(PackedLayer::Kind::glow, {green(1.5f), green(0.25f), green(100.0f)}), green(101.75f));
}

/// Ranks that are threads. They can only shuffle.
class ThreadNetwork : public cluster::Network {
 public:
  struct Common {
    explicit Common(int ranks) : parcels(ranks) {}

    // This is no std::barrier, because the atomic waits of MinGW's GCC 12 can miss their wake-up.
    void wait_for_all() {
      std::unique_lock lock(mutex);
      const std::size_t goal = (arrivals++ / parcels.size() + 1) * parcels.size();
      if (arrivals == goal) all_arrived.notify_all();
      all_arrived.wait(lock, [&] { return arrivals >= goal; });
    }

    std::vector<const cluster::Parcels*> parcels;
    std::mutex mutex;
    std::condition_variable all_arrived;
    std::size_t arrivals = 0;
  };

  ThreadNetwork(Common& common, int rank) : common_(common), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(common_.parcels.size()); }
  void shuffle(const cluster::Parcels& sent, cluster::Parcels& received) override {
    common_.parcels[rank_] = &sent;
    common_.wait_for_all();
    received = {};
    for (const cluster::Parcels* theirs : common_.parcels) {
      received.offsets.push_back(static_cast<int>(received.words.size()));
      received.counts.push_back(theirs->counts[rank_]);
      std::copy_n(theirs->words.data() + theirs->offsets[rank_], theirs->counts[rank_],
                  std::back_inserter(received.words));
    }
    bytes_sent += sizeof(std::uint64_t) * std::reduce(sent.counts.begin(), sent.counts.end());
    common_.wait_for_all();
  }

  MOCK_METHOD(std::string, host, (), (const, override));
  MOCK_METHOD(std::vector<std::string>, exchange, (std::string_view, std::string_view), (override));
  MOCK_METHOD(void, start_send, (int, int, std::span<const std::byte>), (override));
  MOCK_METHOD(void, start_receive, (int, int, std::span<std::byte>), (override));
  MOCK_METHOD(void, finish_transfers, (), (override));
  MOCK_METHOD(void, break_off, (std::exception_ptr, std::shared_ptr<void>), (override));
  MOCK_METHOD(bool, claim_failure, (), (override));
  MOCK_METHOD(void, tell_of, (const cluster::RemoteFailure&), (override));
  [[noreturn]] void abort(int /*exit_status*/) override { std::abort(); }

 private:
  Common& common_;
  int rank_;
};

/// Random opaque layers for some ranks, which are combined.
class CombinedLayers {
 public:
  static constexpr glm::ivec2 size{100, 37};

  CombinedLayers(int ranks, double coverage, double share_with_second, bool is_for_all)
      : sent(ranks), words_(ranks) {
    for (Fragments& words : words_) words.resize(PackedLayer::word_count(size, 2));
    for (int rank = 0; rank < ranks; ++rank) fill(layer(rank), coverage, share_with_second);
    ThreadNetwork::Common common(ranks);
    std::vector<std::jthread> threads;
    threads.reserve(ranks);
    for (int rank = 0; rank < ranks; ++rank) {
      threads.emplace_back([&, rank] {
        testing::StrictMock<ThreadNetwork> network(common, rank);
        cluster::Compositor().combine(network, layer(rank), is_for_all, 2);
        sent[rank] = network.bytes_sent;
      });
    }
  }

  /// Each pixel's fragment, or 0.
  Fragments result_in(int rank) {
    Fragments pixels;
    for (int pixel = 0; pixel < size.x * size.y; ++pixel) {
      const auto [run, bit] = place_of(pixel);
      const std::uint64_t masks = layer(rank).masks(run);
      pixels.push_back((masks & bit) != 0 ? layer(rank).fragments(run, 0)[std::popcount(masks & (bit - 1))]
                                          : 0);
    }
    return pixels;
  }

  Fragments expected() const {
    Fragments pixels;
    for (const Fragments& all : by_pixel_)
      pixels.push_back(all.empty() ? 0 : merged(PackedLayer::Kind::opaque, all));
    return pixels;
  }

  std::vector<Bytes> sent;

 private:
  PackedLayer layer(int rank) { return {PackedLayer::Kind::opaque, size, words_[rank].data()}; }

  /// A pixel's run, and its bit in the first mask.
  static std::pair<std::size_t, std::uint64_t> place_of(int pixel) {
    const int x = pixel % size.x;
    return {pixel / size.x * PackedLayer::runs_in_row(size.x) + x / 32, std::uint64_t{1} << x % 32};
  }

  void fill(const PackedLayer& packed, double coverage, double share_with_second) {
    for (int pixel = 0; pixel < size.x * size.y; ++pixel) {
      const auto [run, bit] = place_of(pixel);
      for (int plane = 0;
           plane < 2 && std::bernoulli_distribution(plane == 0 ? coverage : share_with_second)(random_);
           ++plane) {
        const std::uint64_t fragment = opaque(random_() % 512, random_() % 15 + 1, random_() % 1000);
        packed.fragments(run,
                         plane)[std::popcount(static_cast<std::uint32_t>(packed.masks(run) >> 32 * plane))] =
            fragment;
        packed.masks(run) |= bit << 32 * plane;
        by_pixel_[pixel].push_back(fragment);
      }
    }
  }

  std::vector<Fragments> words_;
  std::vector<Fragments> by_pixel_{std::size_t{size.x} * size.y};
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): a test must repeat.
};

TEST(Compositor, MergesEveryPixelOfEveryRank) {
  // The last has more ranks than rows.
  for (const int ranks : {2, 3, 16, 40}) {
    CombinedLayers for_one(ranks, 0.2, 0.3, false);
    EXPECT_EQ(for_one.result_in(0), for_one.expected()) << ranks;
    CombinedLayers for_all(ranks, 0.2, 0.3, true);
    for (const int rank : {0, ranks - 1}) EXPECT_EQ(for_all.result_in(rank), for_all.expected()) << ranks;
  }
}

TEST(Compositor, ARankSendsAboutOneLayerHoweverManyThereAre) {
  constexpr Bytes pixels = Bytes{CombinedLayers::size.x} * CombinedLayers::size.y;
  for (const int ranks : {2, 4, 16}) {
    EXPECT_THAT(CombinedLayers(ranks, 1.0, 0.0, false).sent, testing::Each(testing::Le(pixels * 17 / 2)))
        << ranks;
    EXPECT_THAT(CombinedLayers(ranks, 0.0, 0.0, false).sent, testing::Each(testing::Le(pixels / 2))) << ranks;
  }
}

TEST(LayerSplit, CoversTheGridAndLeavesNoRankThinnerThanItsMargin) {
  for (const std::size_t layers : {2, 7, 96, 4096}) {
    for (const int ranks : {1, 3, 64, 1024}) {
      const cluster::LayerSplit split({.size = {4, 4, layers}, .halo = 3}, ranks);
      std::size_t covered = 0;
      for (int rank = 0; rank < ranks && split.own(rank).count > 0; ++rank) {
        EXPECT_EQ(split.own(rank).first, covered);
        EXPECT_GE(split.own(rank).count, split.margin());
        covered += split.own(rank).count;
      }
      EXPECT_EQ(covered, layers) << ranks;
    }
  }
  EXPECT_EQ(cluster::LayerSplit({.size = {4, 4, 4096}}, 16).steps_a_round(), 8U);
}

TEST(RankDevices, RanksOfOneMachineTakeTurnsAmongItsCards) {
  std::vector<DeviceInfo> devices{{.kind = DeviceKind::cpu, .name = "processor", .shares_host_memory = true},
                                  {.kind = DeviceKind::gpu, .name = "built in", .shares_host_memory = true}};
  for (const std::string name : {"large card", "small card", "large card"})
    devices.push_back({.kind = DeviceKind::gpu,
                       .name = name,
                       .uuid = DeviceUuid{static_cast<std::uint8_t>(devices.size())}});
  for (std::size_t i = 0; i < devices.size(); ++i) devices[i].index = i;
  const auto turns = [&](std::string_view selector, std::size_t first) {
    std::vector<std::size_t> indices;
    for (const std::size_t place : {1, 2, 3})
      indices.push_back(cluster::device_for(devices, selector, devices[first].uuid, place).index);
    return indices;
  };
  EXPECT_THAT(turns("", 2), testing::ElementsAre(3, 4, 2));
  EXPECT_THAT(turns("", 3), testing::ElementsAre(4, 2, 3));  // A window has taken the second card.
  EXPECT_THAT(turns("large", 2), testing::ElementsAre(4, 2, 4));
  EXPECT_THAT(turns("3", 3), testing::ElementsAre(3, 3, 3));
  EXPECT_THAT(turns("processor", 0), testing::ElementsAre(0, 0, 0));
}

}  // namespace tandem::test
