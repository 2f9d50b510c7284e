// What the readers share: loading a library, and the cache of chunks.

#include <atomic>
#include <tandem/core/detail/parallel.hpp>

#include "checks.hpp"
#include "common/chunk_cache.hpp"
#include "common/loaded_library.hpp"

namespace tandem::test {
namespace {

TEST(LoadedLibraries, OneThatIsGoneNamesItsPackage) {
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"Install libgone-dev"},
                         [] { formats::LoadedLibrary("/absent/libgone.so.1", "libgone-dev"); }));
}

TEST(ChunkCaches, NoChunkIsDecodedMoreThanThreeTimesHoweverSmallTheMemory) {
  const Scratch scratch;
  formats::ChunkCache cache(1);
  std::array<std::atomic<int>, 8> decodes{};
  run_in_parallel(20 * decodes.size(), [&](std::size_t visit) {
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
  });
  for (const std::atomic<int>& count : decodes) EXPECT_EQ(count, 3);
  EXPECT_TRUE(is_empty(scratch / "chosen"));
}

}  // namespace
}  // namespace tandem::test
