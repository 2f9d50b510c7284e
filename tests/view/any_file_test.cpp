// The jobs that the viewer does with a file of any kind.

#include <fmt/format.h>

#include "viewer_window.hpp"

namespace tandem::test {

class AnyFile : public ViewerWindow {
 protected:
  /// A block of 8 x 8 x 8 voxels, which are 2 x 3 x 4 mm. The middle of the first is at zero.
  std::filesystem::path block(const std::string& name = "block.nrrd") {
    std::string voxels;
    for (int i = 0; i < 512; ++i) voxels += static_cast<char>(i % 8 * 10 + i / 64 + 10);
    return scratch.write(name,
                         "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 8 8 8\nspacings: 2 3 4\nunits: \"mm\" "
                         "\"mm\" \"mm\"\nencoding: raw\n\n" +
                             voxels);
  }
};

TEST_F(AnyFile, TheControlsTakeRealInput) {
  launch({block()}, FileKind::volume);
  choose("mode", 1);
  type_into("z_to", "0.25");
  EXPECT_THAT(file().state(),
              testing::IsSupersetOf({testing::Pair("mode", "maximum"), testing::Pair("z_to", "0.25")}));
}

}  // namespace tandem::test
