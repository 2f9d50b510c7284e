// Large and oddly saved files: those within the limits of docs/formats.md read, and others name the limit.

#include <support/data_files.hpp>
#include <support/errors.hpp>
#include <support/scratch.hpp>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/points.hpp>
#include <tandem/io/volume_file.hpp>

namespace tandem::test {
namespace {

std::string times(std::size_t count, std::string_view text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string utf16_file(std::u16string_view text, std::endian order) {
  std::string bytes = bytes_of(u'\uFEFF', order);
  for (const char16_t unit : text) bytes += bytes_of(unit, order);
  return bytes;
}

class InputLimits : public testing::Test {
 protected:
  PointSummary points(std::string_view contents) const {
    return summarize(*open_points(scratch.write("a", contents)));
  }
  VolumeSummary volume(std::string_view contents) const {
    return summarize(VolumeFile(scratch.write("a", contents)));
  }
  testing::AssertionResult points_exceed(std::string_view contents, const std::string& limit) const {
    return fails_with(ErrorCode::file_format, {"limit", limit}, [&] { points(contents); });
  }
  testing::AssertionResult volume_exceeds(std::string_view contents, const std::string& limit) const {
    return fails_with(ErrorCode::file_format, {"limit", limit}, [&] { volume(contents); });
  }

  Scratch scratch;
  const std::string remark = "# " + std::string(1021, 'c') + "\n";  // 1 KiB.
  const std::string header_limit = format_bytes(4 * mib);
  const std::string nrrd = "NRRD0004\ntype: uint8\ndimension: 3\nencoding: raw\n";
};

TEST_F(InputLimits, ATableMayStartWithManyComments) {
  const PointSummary summary = points(times(1000, remark) + "z;y;x\n1,5;2;3\n4;5;6\n");
  EXPECT_EQ(summary.count, 2);
  EXPECT_EQ(summary.bounds.min.z, 1.5);
  // Only whole numbers come within the first 64 KiB.
  EXPECT_EQ(points(times(63, remark) + times(200, "1;2;3\n") + "1;2;3,5\n").bounds.max.z, 3.5);
  EXPECT_TRUE(points_exceed(times(4097, remark) + "1 2 3\n", header_limit));
}

TEST_F(InputLimits, AHeaderMayBeLongButNotEndless) {
  const auto ply = [&](std::size_t size) {
    return "ply\nformat ascii 1.0\n" + times(size, remark) +
           "element vertex 1\nproperty float x\nproperty float y\nend_header\n7 8\n";
  };
  const auto meta = [&](std::size_t size) {
    return "NDims = 1\n" + times(size, remark) +
           "DimSize = 1\nElementType = MET_UCHAR\nElementDataFile = LOCAL\n\x07";
  };
  const auto attached = [&](std::size_t size) { return nrrd + times(size, remark) + "sizes: 1 1 1\n\n\x07"; };
  EXPECT_EQ(points(ply(4000)).bounds.max.x, 7);
  EXPECT_EQ(volume(times(100, remark) + meta(3900)).max, 7);
  EXPECT_EQ(volume(attached(4000)).max, 7);
  EXPECT_TRUE(points_exceed(ply(4096), header_limit));
  EXPECT_TRUE(volume_exceeds(meta(4096), header_limit));
  EXPECT_TRUE(volume_exceeds(attached(4096), header_limit));
}

TEST_F(InputLimits, OtherLimitsAreNamed) {
  EXPECT_TRUE(points_exceed("1 2 3\n" + std::string(9 * mib, '4'), header_limit));
  EXPECT_TRUE(points_exceed("ply\nformat ascii 1.0\n" + times(257, "element a 1\n") + "end_header\n", "256"));
  EXPECT_TRUE(volume_exceeds(nrrd + "sizes: 1 1048577 1\n\n", "1048576"));
  EXPECT_TRUE(volume_exceeds(nrrd + "sizes: 1 1 1\ndata file: s%d 0 1048576 1\n", "1048576 data files"));
}

TEST_F(InputLimits, AnNpyElementMayHaveManyValues) {
  const auto npy = [](const std::string& fields, std::size_t size) {
    const std::string header = "{'descr': [" + fields + "], 'fortran_order': False, 'shape': (1,)}\n";
    return std::string("\x93NUMPY\x02\0", 8) +
           bytes_of(static_cast<std::uint32_t>(header.size()), std::endian::little) + header +
           std::string(size, '\x01') + "\x07\x08";
  };
  EXPECT_EQ(points(npy("('spectrum', '|u1', (10000,)), ('x', '|u1'), ('y', '|u1')", 10000)).bounds.max.y, 8);
  EXPECT_TRUE(points_exceed(npy(times(10000, "('a', '<f4', (4096,)), "), 0), "65536"));
  EXPECT_TRUE(points_exceed(npy(std::string(4 * mib, ' '), 0), header_limit));
}

TEST_F(InputLimits, ASeriesIsFoundInAnotherLetterCase) {
  for (int i = 0; i < 200; ++i)
    scratch.write(fmt::format("S{}.RAW", i), std::string(1, static_cast<char>(i)));
  EXPECT_EQ(volume(nrrd + "sizes: 1 1 200\ndata file: s%d.raw 0 199 1\n").mean, 99.5);
}

TEST_F(InputLimits, AUtf16TableKeepsItsScriptAndEveryRowHoweverItIsCut) {
  std::u16string text = u"Точки 😀\r\nимя\tx\ty\tz\r\n";
  for (int row = 0; row < 50; ++row) text += u"😀Ж\t1\t\u22122\t3\r\n";
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const auto source = open_points(scratch.write("a", utf16_file(text, order)));
    for (const std::uint64_t step : {1, 7, 1000}) {
      std::vector<PointRecord> some;
      double sum = 0;
      for (std::uint64_t at = 0; at < source->info().length; at += step) {
        source->read(at, at + step, some);
        for (const PointRecord& point : some) sum += point.position.y;
      }
      EXPECT_EQ(sum, -100) << step;
    }
    EXPECT_TRUE(fails_with(ErrorCode::file_format, {"line 53", "'два'"},
                           [&] { points(utf16_file(text + u"Ж\t1\tдва\t3\r\n", order)); }));
  }
}

TEST_F(InputLimits, AHeaderMayBeUtf16UnlessItsVoxelsFollow) {
  scratch.write("срез.raw", "\x07");
  const std::u16string header = u"NRRD0004\r\ntype: uint8\r\ndimension: 1\r\nsizes: 1\r\nencoding: raw\r\n";
  EXPECT_EQ(volume(utf16_file(header + u"data file: срез.raw\r\n", std::endian::little)).max, 7);
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"UTF-16"},
                         [&] { volume(utf16_file(header + u"\r\n7", std::endian::big)); }));
  EXPECT_EQ(volume(nrrd + "content: 5 \xB5m\nsizes: 1 1 1\n\n\x07").max, 7);
}

TEST(ParallelTasks, ThrowTheFirstFailureInOrder) {
  const auto task = [](std::size_t i) {
    if (i >= 4999) throw Error(ErrorCode::file_format, "", fmt::format("task {}.", i));
  };
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"task 4999."}, [&] { run_in_parallel(10000, task); }));
}

}  // namespace
}  // namespace tandem::test
