#include <tandem/core/files.hpp>

#include <fstream>
#include <support/errors.hpp>
#include <support/scratch.hpp>

namespace tandem::test {

TEST(Files, TextReadsTheSameHoweverItWasSaved) {
  const Scratch scratch;
  EXPECT_EQ(read_text_file(scratch.write("a", "\xEF\xBB\xBFone\r\ntwo\rthree\n")), "one\ntwo\nthree\n");
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"UTF-16"},
                         [&] { read_text_file(scratch.write("b", "\xFF\xFEx")); }));
}

TEST(Files, AnUncommittedFileLeavesTheOldOneAndNothingElse) {
  const Scratch scratch;
  const auto path = scratch.write("picture.png", "old");
  {
    const PendingFile pending(path);
    std::ofstream(pending.temporary_path()) << "new";
    EXPECT_EQ(read_file(pending.temporary_path()), "new");
  }
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST(Files, WritingThroughALinkKeepsTheLink) {
  const Scratch scratch;
  std::filesystem::create_symlink(scratch.write("real", "old"), scratch / "link");
  write_file(scratch / "link", "new");
  EXPECT_EQ(read_file(scratch / "real"), "new");
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const Scratch scratch;
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"absent"}, [&] { read_file(scratch / "absent"); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"no/x"}, [&] { check_writable(scratch / "no/x"); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"folder"}, [&] { check_writable(scratch.path()); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"shorter"},
                         [&] { check_writable(scratch / std::string(300, 'a')); }));
  EXPECT_TRUE(fails_with(ErrorCode::disk_full, {"/dev/full"}, [] { write_file("/dev/full", "x"); }));
}

}  // namespace tandem::test
