// Public files against what independent readers found in them. TANDEM_CORPUS names a folder with the files
// and an expected.tsv, whose columns docs/formats.md lists.

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <sstream>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/io/points.hpp>
#include <tandem/io/volume_file.hpp>

namespace tandem::test {
namespace {

using CorpusRow = std::map<std::string, std::string>;

void expect_column(const CorpusRow& row, const std::string& column, double found, double tolerance) {
  const double expected = std::stod(row.at(column));
  EXPECT_NEAR(found, expected, tolerance * std::abs(expected)) << column;
}

void check_corpus_volume(const std::filesystem::path& path, const CorpusRow& row) {
  const VolumeFile file(path);
  EXPECT_EQ(to_string(file.info().type), row.at("type"));
  for (int axis = 0; axis < 3; ++axis) {
    expect_column(row, std::string("n") + "xyz"[axis], file.info().size[axis], 0);
    expect_column(row, std::string("spacing_") + "xyz"[axis], file.info().spacing[axis], 1e-6);
  }
  const VolumeSummary summary = summarize(file);
  expect_column(row, "min", summary.min, 1e-8);
  expect_column(row, "max", summary.max, 1e-8);
  expect_column(row, "mean", summary.mean, 1e-8);
}

void check_corpus_points(const std::filesystem::path& path, const CorpusRow& row) {
  const PointSummary summary = summarize(*open_points(path));
  EXPECT_EQ(summary.count, std::stoull(row.at("count")));
  for (int axis = 0; axis < 3; ++axis) {
    expect_column(row, std::string("min_") + "xyz"[axis], summary.bounds.min[axis], 1e-12);
    expect_column(row, std::string("max_") + "xyz"[axis], summary.bounds.max[axis], 1e-12);
  }
}

TEST(Corpus, EveryFileIsDescribedAsExpected) {
  const char* const folder = std::getenv("TANDEM_CORPUS");
  if (folder == nullptr || *folder == '\0')
    GTEST_SKIP() << "TANDEM_CORPUS does not name a folder of public files";
  std::istringstream table(read_text_file(std::filesystem::path(folder) / "expected.tsv"));
  std::string header;
  std::getline(table, header);
  int rows = 0;
  for (std::string line; std::getline(table, line); ++rows) {
    CorpusRow row;
    std::istringstream cells(line);
    for (const std::string_view column : split_words(header))
      std::getline(cells, row[std::string(column)], '\t');
    SCOPED_TRACE(row.at("file"));
    (row.at("kind") == "volume" ? check_corpus_volume : check_corpus_points)(
        std::filesystem::path(folder) / row.at("file"), row);
  }
  EXPECT_GT(rows, 0);
}

}  // namespace
}  // namespace tandem::test
