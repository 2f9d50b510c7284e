#include "small_files.hpp"
#include "viewer_window.hpp"

namespace tandem::test {

TEST_F(ViewerWindow, FilesOpenThroughTheSystemsDialogWhichStartsWhereTheLastOneIs) {
  launch({});
  const std::filesystem::path lawn = scratch.write("Жук & %PATH%/луг %n ##1.xyz", lawn_xyz());
  scratch.write("Жук & %PATH%/a block.nrrd", block_nrrd());
  answer_dialog({scratch.write("noise.bin", "\x01\x02"), lawn});
  input({"key ctrl+o"});
  settle();
  ASSERT_EQ(viewer->scene().entries().size(), 1U);
  EXPECT_EQ(file().name(), "луг %n ##1.xyz");
  EXPECT_EQ(file().facts().size, "121 points");
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("noise.bin")));

  answer_dialog({"a block.nrrd"});
  press("Open");
  settle();
  EXPECT_THAT(warnings, testing::ElementsAre(testing::_));
  ASSERT_EQ(viewer->scene().entries().size(), 2U);
  EXPECT_EQ(file(1).name(), "a block.nrrd");
}

}  // namespace tandem::test
