// That errors keep what they quote from a file apart, so that a report can leave it out.

#include <gmock/gmock.h>

#include <support/data_files.hpp>
#include <support/scratch.hpp>

#include <tandem/io/points.hpp>
#include <tandem/io/volume_file.hpp>

namespace tandem::test {
namespace {

// `read` must fail on each of `files`, and quote the number in it only in the full message.
template <class Read>
void expect_redacted(const std::vector<std::string>& files, bool keeps_path, Read read) {
  const Scratch scratch;
  for (const std::string& contents : files) {
    try {
      read(scratch.write("table", contents));
      ADD_FAILURE() << "it was read: " << contents;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("4,711"));
      EXPECT_THAT(error.redacted(), testing::Not(testing::HasSubstr("4,711")));
      EXPECT_THAT(error.what(), testing::HasSubstr("table"));
      EXPECT_EQ(error.redacted().find("table") != std::string::npos, keeps_path) << error.redacted();
    }
  }
}

TEST(Excerpts, OfPointsAreRedacted) {
  expect_redacted({"x y z\n1.5 2 3\n4 5 6\nMeier4,711 5 6\n", "x y z\n1.5 2 3\n4 5 6\n7 8 9 4,711\n",
                   "1\t4,711\t3\n2\t4,711\t4\n", "ply\nformat ascii 1.0\nproperty 4,711\nend_header\n",
                   ("ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
                    "element 4,711 2\nproperty float a\nend_header\n1 2\n")},
                  true, [](const std::filesystem::path& path) { summarize(*open_points(path)); });
}

TEST(Excerpts, OfVolumesAreRedactedAndSoIsTheirPath) {
  const std::string nrrd = "NRRD0004\ntype: uint8\ndimension: 1\nsizes: 1\n";
  expect_redacted({nrrd + "4,711\n\n1", nrrd + "encoding: 4,711\n\n1", nrrd + "4,711: a\n4,711: b\n\n1",
                   nrrd + "encoding: raw\ndata file: 4,711\n", nrrd + "encoding: raw\nspacings: 4,711\n\n1",
                   "NDims = 1\nDimSize = 1\nElementType = 4,711\nElementDataFile = LOCAL\n1"},
                  false, [](const std::filesystem::path& path) { summarize(VolumeFile(path)); });
}

}  // namespace
}  // namespace tandem::test
