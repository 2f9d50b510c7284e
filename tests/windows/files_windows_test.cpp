#include <tandem/core/detail/windows_api.hpp>

#include <fstream>
#include <future>

#include <support/errors.hpp>
#include <support/microscope_tiffs.hpp>
#include <support/scoped_variable.hpp>
#include <support/scratch.hpp>
#include <tandem/core/detail/replacement.hpp>
#include <tandem/io/detail/file.hpp>
#include <tandem/io/detail/video.hpp>
#include <tandem/io/volume_file.hpp>

#include "budget/host_limits.hpp"
#include "child.hpp"

namespace tandem::test {

using testing::ElementsAre;

TEST(WindowsFiles, NamesMayBeInAnyScriptAndPast260Characters) {
  const Scratch scratch;
  const std::filesystem::path folder =
      scratch / std::string(120, 'a') / "Жук 日本 😀" / std::string(150, 'b');
  const std::filesystem::path file = scratch.write(folder / "снимок.png", "old");
  write_file(file, "new");
  EXPECT_EQ(read_file(file), "new");
  EXPECT_EQ(io::File(file).read_some(1, 5), "ew");
  EXPECT_THAT(io::files_in(folder), ElementsAre(file));
}

TEST(WindowsFiles, OneFileIsKnownUnderAnyLetterCaseAndEitherSlash) {
  const Scratch scratch;
  scratch.write("Scans/Head.nii", "voxels");
  EXPECT_TRUE(is_same_file(scratch / "Scans\\Head.nii", scratch / "scans/HEAD.NII"));
  EXPECT_TRUE(is_same_file(scratch / "Scans\\new.png", scratch / "scans/NEW.png"));
  EXPECT_FALSE(is_same_file(scratch / "Scans/Head.nii", scratch / "Scans/Head.ni"));
}

TEST(WindowsFiles, ANameThatWindowsForbidsIsRefusedAndADeviceIsWrittenTo) {
  const Scratch scratch;
  const std::filesystem::path file = scratch.write("scan.nii", "voxels");
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"a name cannot hold"},
                         [&] { write_file(file.string() + ":a.png", "picture"); }));
  write_file("NUL", "picture");
  EXPECT_THAT(names_in(scratch.path()), ElementsAre("scan.nii"));
}

TEST(WindowsFiles, OneThatAnotherProgramHoldsOpenIsKeptAndTheErrorSaysSo) {
  const Scratch scratch;
  const std::filesystem::path file = scratch.write("table.csv", "old");
  {
    const std::ifstream reader(file);
    EXPECT_TRUE(
        fails_with(ErrorCode::file_access, {"table.csv", "has it open"}, [&] { write_file(file, "new"); }));
  }
  EXPECT_EQ(read_file(file), "old");
  EXPECT_THAT(names_in(scratch.path()), ElementsAre("table.csv"));
}

TEST(WindowsFiles, AScanThatTandemHasOpenCanBeReplacedAndMayHaveALongName) {
  const Scratch scratch;
  const std::filesystem::path name =
      std::filesystem::path(std::string(150, 'a')) / std::string(150, 'b') / "срез.tif";
  const VolumeFile held(scratch.write(name, stk_file(3)));
  EXPECT_EQ(VolumeFile(scratch.write(name, stk_file(6))).info().spacing.z, 3.0);
  EXPECT_EQ(held.info().spacing.z, 1.5);
}

TEST(WindowsFiles, OneThatIsReadOnlyOrAFolderOrHasNoFolderIsRefused) {
  const Scratch scratch;
  const std::filesystem::path file = scratch.write("scan.json", "old");
  PendingFile begun_before(file);
  SetFileAttributesW(file.c_str(), FILE_ATTRIBUTE_READONLY);
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"scan.json", "read-only"}, [&] { check_writable(file); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"read-only"}, [&] { begun_before.commit(); }));
  EXPECT_EQ(read_file(file), "old");
  SetFileAttributesW(file.c_str(), FILE_ATTRIBUTE_NORMAL);
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"absent"}, [&] { read_file(scratch / "absent"); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"no/x"}, [&] { check_writable(scratch / "no/x"); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"folder"}, [&] { read_file(scratch.path()); }));
  EXPECT_TRUE(fails_with(ErrorCode::file_access, {"shorter"},
                         [&] { check_writable(scratch / std::string(300, 'a')); }));
}

TEST(WindowsFiles, AnyNameReachesTheEncoderAsText) {
  const Scratch scratch;
  std::filesystem::copy_file(executable_directory() / "windows-child.exe", scratch / "ffmpeg.exe");
  const ScopedVariable path("PATH", scratch.path().string());
  const std::filesystem::path folder = scratch / "-y %PATH% & Жук ^ 1";
  std::filesystem::create_directory(folder);
  VideoWriter video(folder / "a.mp4", 25);
  video.add({2, 1, {{'a', '\n', 'c', 'd'}, {'e', 'f', 26, 'h'}}});
  video.finish();
  EXPECT_EQ(read_file(folder / "a.mp4"), "a\ncdef\x1Ah");
  EXPECT_THAT(names_in(folder), ElementsAre("a.mp4"));
}

TEST(WindowsFiles, AKillFreesAnUnnamedFileAndLeavesANamedOneToBeRemoved) {
  const Scratch scratch;
  ChildProcess child(child_with({"hold-files", scratch.path().string()}));
  ASSERT_EQ(first_line(child), "10");
  const std::vector<std::string> held = names_in(scratch.path());
  TemporaryFile::remove_abandoned(scratch.path());
  EXPECT_EQ(names_in(scratch.path()), held);
  child.kill();
  EXPECT_TRUE(eventually([&] { return names_in(scratch.path()).size() == 1; }));
  TemporaryFile::remove_abandoned(scratch.path());
  EXPECT_THAT(names_in(scratch.path()), testing::IsEmpty());
}

TEST(WindowsFiles, AFoldersLockHasOneHolderAndLeavesNothing) {
  const Scratch scratch;
  Descriptor first = io::lock_folder(scratch.path());
  std::future<Descriptor> second = std::async(std::launch::async, io::lock_folder, scratch.path());
  EXPECT_EQ(second.wait_for(std::chrono::milliseconds(300)), std::future_status::timeout);
  first.reset();
  EXPECT_TRUE(second.get());
  EXPECT_THAT(names_in(scratch.path()), testing::IsEmpty());
}

TEST(WindowsFiles, SettingsAndCachesGoUnderAppData) {
  const ScopedVariable cache("XDG_CACHE_HOME", std::nullopt);
  const ScopedVariable config("XDG_CONFIG_HOME", std::nullopt);
  const ScopedVariable local("LOCALAPPDATA", "C:\\Users\\Зоя\\AppData\\Local");
  const ScopedVariable roaming("APPDATA", "C:\\Users\\Зоя\\AppData\\Roaming");
  EXPECT_EQ(cache_directory().string(), "C:\\Users\\Зоя\\AppData\\Local\\tandem");
  EXPECT_EQ(config_directory().string(), "C:\\Users\\Зоя\\AppData\\Roaming\\tandem");
}

TEST(WindowsMemory, TheHostsLimitsAreWhatIsInstalledAndWhatIsFree) {
  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  ASSERT_NE(GlobalMemoryStatusEx(&memory), 0);
  const detail::HostLimits limits = detail::read_host_limits();
  EXPECT_EQ(limits.total, memory.ullTotalPhys);
  EXPECT_GT(limits.available, 0U);
  EXPECT_LT(limits.available, limits.total);
}

}  // namespace tandem::test
