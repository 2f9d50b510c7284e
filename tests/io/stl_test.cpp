#include <tandem/io/stl.hpp>

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <string>
#include <tandem/core/detail/descriptor.hpp>

namespace tandem::test {

TEST(StlFile, TextIsReadFromAPipeWithAnyLineEnding) {
  const std::string text = "solid a\rvertex 1 2 3\r\nvertex 4 5 6\nvertex 7 8 0\rendsolid a\r";
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const Descriptor reading(ends[0]);
  ASSERT_EQ(write(Descriptor(ends[1]).get(), text.data(), text.size()), std::ssize(text));
  EXPECT_EQ(read_stl("/dev/fd/" + std::to_string(reading.get())),
            (std::vector<glm::vec3>{{1, 2, 3}, {4, 5, 6}, {7, 8, 0}}));
}

}  // namespace tandem::test
