// What the readers share: isolation, loading a library, and the cache of chunks.

#include <atomic>
#include <csignal>
#include <tandem/core/detail/parallel.hpp>

#include "checks.hpp"
#include "common/chunk_cache.hpp"
#include "common/isolation.hpp"
#include "common/loaded_library.hpp"

namespace tandem::test {
namespace {

TEST(Isolation, ReturnsAnswersAndErrorsAndSurvivesACrash) {
  EXPECT_EQ(formats::parse_in_isolation("a.h5", [] { return std::string(100'000, 'x'); }),
            std::string(100'000, 'x'));
  try {
    formats::parse_in_isolation(
        "a.h5", []() -> std::string { throw Error(ErrorCode::usage, "", "row " + excerpt("secret")); });
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::usage);
    EXPECT_EQ(error.redacted(), "row [...]");
  }
  testing::internal::CaptureStderr();
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"'a.h5' is damaged"}, [] {
    formats::parse_in_isolation("a.h5", [] {
      std::fputs("noise", stderr);
      return std::to_string(std::raise(SIGSEGV));
    });
  }));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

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
