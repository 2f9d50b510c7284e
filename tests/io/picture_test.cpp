#include <tandem/io/detail/picture.hpp>

#include <support/errors.hpp>
#include <support/pictures.hpp>
#include <support/scratch.hpp>
#include <tandem/core/detail/files.hpp>

namespace tandem::test {
namespace {

TEST(Png, KeepsColoursAlphaAndRowOrder) {
  const Scratch scratch;
  write_file(scratch / "a.png", encode_png(scratch / "a.png", {1, 2, {{1, 2, 3, 0}, {250, 128, 7, 9}}}));
  EXPECT_TRUE(same_pixels(read_png(scratch / "a.png"), {1, 2, {{1, 2, 3, 0}, {250, 128, 7, 9}}}));
}

TEST(Png, NamesTheFileThatItCannotWrite) {
  const Scratch scratch;
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"a.png"}, [&] {
    write_file(scratch / "absent/a.png", encode_png(scratch / "absent/a.png", {1, 1, {Pixel{}}}));
  }));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"b.png", "2x2"}, [&] {
    write_file(scratch / "b.png", encode_png(scratch / "b.png", {2, 2, {Pixel{}}}));
  }));
}

}  // namespace
}  // namespace tandem::test
