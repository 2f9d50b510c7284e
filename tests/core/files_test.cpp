#include <tandem/core/detail/files.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <support/errors.hpp>
#include <support/scratch.hpp>

namespace tandem::test {

TEST(Files, TextReadsTheSameHoweverItWasSaved) {
  const Scratch scratch;
  EXPECT_EQ(read_text_file(scratch.write("a", "\xEF\xBB\xBFone\r\ntwo\rthree\n")), "one\ntwo\nthree\n");
  using namespace std::string_literals;
  EXPECT_EQ(read_text_file(scratch.write("b", "\xFF\xFE\x16\x04\r\0\n\0\x3D\xD8\x00\xDE"s)), "Ж\n😀");
  EXPECT_EQ(read_text_file(scratch.write("c", "\xFE\xFF\x04\x16\0\r\0\n\xD8\x3D\xDE\x00"s)), "Ж\n😀");
  EXPECT_EQ(read_text_file(scratch.write("c", "\0\0\xFE\xFF\0\x01\xF6\0"s)), "😀");
  EXPECT_EQ(read_text_file(scratch.write("c", "\xFF\xFE\x3D\xD8x\0\x3D\xD8"s)), "\uFFFDx\uFFFD");
  EXPECT_EQ(read_text_file(scratch.write("d", "\xB5m")), "\xB5m");
  EXPECT_EQ(read_text_file(scratch.write("e", "\xFF\xFE")), "");
}

TEST(Files, OnePastTheLimitIsRefused) {
  const Scratch scratch;
  EXPECT_EQ(read_file(scratch.write("a", std::string(kib, 'a')), kib).size(), kib);
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"limit", format_bytes(kib)},
                         [&] { read_file(scratch.write("b", std::string(kib + 1, 'b')), kib); }));
}

TEST(Files, ADeviceThatNeverEndsIsRefused) {
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"/dev/zero", format_bytes(16 * mib)},
                         [] { read_text_file("/dev/zero"); }));
}

TEST(Files, AnUncommittedFileLeavesTheOldOneAndNothingElse) {
  const Scratch scratch;
  const auto path = scratch.write("picture.png", "old");
  {
    PendingFile pending(path);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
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

TEST(Files, ALinkToAFileThatDoesNotExistYetStaysALink) {
  const Scratch scratch;
  std::filesystem::create_symlink("later", scratch / "link");
  write_file(scratch / "link", "new");
  EXPECT_EQ(read_file(scratch / "later"), "new");
}

TEST(Files, AReplacedFileKeepsItsModeAndOwner) {
  const Scratch scratch;
  const auto path = scratch.write("private", "old");
  const uid_t owner = geteuid() == 0 && chown(path.string().c_str(), 1234, 1234) == 0 ? 1234 : geteuid();
  chmod(path.string().c_str(), 0600);
  PendingFile partial(path);
  write_file(path, "new");
  for (const std::filesystem::path& written : {path, partial.set_aside()}) {
    struct stat status{};
    ASSERT_EQ(stat(written.string().c_str(), &status), 0);
    EXPECT_EQ(status.st_mode & 0777, 0600U);
    EXPECT_EQ(status.st_uid, owner);
  }
}

TEST(Files, ANewFileHasTheModeThatTheUmaskAsksFor) {
  const Scratch scratch;
  const mode_t earlier = umask(027);
  write_file(scratch / "a", "new");
  umask(earlier);
  EXPECT_EQ(std::filesystem::status(scratch / "a").permissions(), std::filesystem::perms{0640});
}

TEST(Files, AReadOnlyFileIsNeverReplaced) {
  const Scratch scratch;
  const auto path = scratch.write("scan.json", "old");
  PendingFile begun_before(path);
  chmod(path.string().c_str(), 0444);
  std::filesystem::create_symlink(path, scratch / "link");
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"scan.json", "read-only"}, [&] { check_writable(path); }));
  EXPECT_TRUE(
      fails_with(ErrorCode::file_access, {"read-only"}, [&] { write_file(scratch / "link", "new"); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"read-only"}, [&] { begun_before.commit(); }));
  EXPECT_EQ(read_file(path), "old");
}

TEST(Files, AFileThatIsSetAsideReplacesNone) {
  const Scratch scratch;
  scratch.write("a.partial.mp4", "mine");
  PendingFile file(scratch.write("a.mp4", "old"));
  file.append("new");
  EXPECT_EQ(file.set_aside().filename(), "a.partial-2.mp4");
  EXPECT_EQ(read_file(scratch / "a.mp4"), "old");
  EXPECT_EQ(read_file(scratch / "a.partial.mp4"), "mine");
  EXPECT_EQ(read_file(scratch / "a.partial-2.mp4"), "new");
}

TEST(Files, StandardOutputIsWrittenToAndNotReplacedWhenItIsAFile) {
  testing::internal::CaptureStdout();
  std::fputs("printed, ", stdout);
  std::fflush(stdout);
  write_file("/dev/stdout", "written");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "printed, written");
}

TEST(Files, WhatIsPrintedToAClosedStreamReachesNoFile) {
  const Scratch scratch;
  const Descriptor errors(dup(STDERR_FILENO));
  close(STDERR_FILENO);
  PendingFile file(scratch / "a.png");
  std::fputs("progress", stderr);
  dup2(errors.get(), STDERR_FILENO);
  file.append("picture");
  file.commit();
  EXPECT_EQ(read_file(scratch / "a.png"), "picture");
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const Scratch scratch;
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"absent"}, [&] { read_file(scratch / "absent"); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"no/x"}, [&] { check_writable(scratch / "no/x"); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"folder"}, [&] { check_writable(scratch.path()); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"shorter"},
                         [&] { check_writable(scratch / std::string(300, 'a')); }));
}

TEST(Files, ADeviceThatIsFullIsNamed) {
  EXPECT_TRUE(fails_with(ErrorCode::disk_full, {"/dev/full"}, [] { write_file("/dev/full", "x"); }));
}

}  // namespace tandem::test
