// The cache of chunks, which the readers share.

#include <atomic>
#include <tandem/core/detail/parallel.hpp>

#include "checks.hpp"
#include "common/chunk_cache.hpp"

namespace tandem::test {
namespace {

/// Visits eight chunks in turn, twenty times over, through a cache that holds two, and checks their contents.
/// Returns how often each was decoded.
std::vector<int> count_decodes(std::size_t threads) {
  const Scratch scratch;
  formats::ChunkCache cache(1);
  std::array<std::atomic<int>, 8> decodes{};
  const auto visit_chunk = [&](std::size_t visit) {
    const std::size_t number = visit % decodes.size();
    const auto chunk = cache.get(number, true, scratch / "chosen", [&] {
      ++decodes[number];
      formats::ByteBuffer bytes(1);
      *bytes.data() = static_cast<std::byte>(number);
      return bytes;
    });
    std::byte value = chunk->bytes ? *chunk->bytes->data() : std::byte{99};
    if (!chunk->bytes) chunk->file->read(chunk->offset, {&value, 1});
    if (chunk->file) {
      EXPECT_EQ(chunk->file->path(), scratch / "chosen");
    }
    EXPECT_EQ(value, static_cast<std::byte>(number));
  };
  run_in_parallel(20 * decodes.size(), visit_chunk, threads);
  return {decodes.begin(), decodes.end()};
}

TEST(ChunkCaches, NoChunkIsDecodedMoreThanThreeTimesHoweverSmallTheMemory) {
  EXPECT_THAT(count_decodes(1), testing::Each(3));
  // Threads fall out of step, so that some visits find their chunk still in memory.
  EXPECT_THAT(count_decodes(8), testing::Each(testing::Le(3)));
}

TEST(ChunkCaches, WhatGoesToTheDiskIsInAFileWithNoName) {
  const Scratch scratch;
  formats::ChunkCache cache(1);
  bool is_on_disk = false;
  for (std::size_t visit = 0; visit < 40; ++visit) {
    const auto chunk = cache.get(visit % 8, true, scratch / "chosen", [] {
      formats::ByteBuffer bytes(1);
      *bytes.data() = {};
      return bytes;
    });
    is_on_disk = is_on_disk || chunk->file;
  }
  ASSERT_TRUE(is_on_disk);
  EXPECT_TRUE(is_empty(scratch / "chosen"));
}

}  // namespace
}  // namespace tandem::test
