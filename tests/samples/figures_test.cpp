// The samples that make figures, run as a user runs them.

#include <sstream>

#include <support/programs.hpp>
#include <support/studio.hpp>

namespace tandem::test {

class FigureSamples : public testing::Test {
 protected:
  Picture shoot(const std::string& name, std::vector<std::string> flags) const {
    flags.insert(flags.end(),
                 {"--headless", "--size", "400x300", "--screenshot", (scratch / "shot.png").string()});
    const Outcome outcome = run_to_end({.program = sample_path(name), .arguments = flags});
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.errors, testing::Not(testing::HasSubstr("warning")));
    return read_png(scratch / "shot.png");
  }

  /// How many pixels in some columns have a strong hue.
  static int count_colored(const Picture& picture, int left, int right) {
    int count = 0;
    for (int y = 0; y < picture.height * 3 / 4; ++y) {
      for (int x = left; x < right; ++x) {
        const Pixel pixel = picture.at(x, y);
        count += std::max({pixel.r, pixel.g, pixel.b}) - std::min({pixel.r, pixel.g, pixel.b}) > 60 ? 1 : 0;
      }
    }
    return count;
  }

  Scratch scratch;
};

TEST_F(FigureSamples, TheTanksBeadsGainNoMoreEnergyThanTheyLoseByFalling) {
  const Picture picture =
      shoot("tank", {"--set", "count=400", "--frames", "12", "--plots", (scratch / "energy.csv").string()});
  EXPECT_GT(count_colored(picture, 0, 250), 500);

  std::map<std::string, std::vector<double>> series;
  std::istringstream rows(read_file(scratch / "energy.csv"));
  for (std::string row; std::getline(rows, row);) {
    const std::size_t start = row.find(",\"");
    if (start != std::string::npos)
      series[row.substr(start + 2, row.find('"', start + 2) - start - 2)].push_back(
          std::stod(row.substr(row.rfind(',') + 1)));
  }
  ASSERT_EQ(series["total"].size(), 12U);
  EXPECT_GT(series["kinetic"].back(), 0.2);
  EXPECT_LT(series["potential"].back(), series["potential"].front() - series["kinetic"].back() + 0.05);
}

TEST_F(FigureSamples, TheCoilsFillTwoPanelsOnWhite) {
  const Picture picture = shoot("coils", {"--set", "side=24"});
  EXPECT_THAT(picture.at(0, 0), Shows(white));
  EXPECT_GT(count_colored(picture, 0, 200), 300);
  EXPECT_GT(count_colored(picture, 200, 400), 300);
}

TEST_F(FigureSamples, TheEllipsoidsCanBeOpaqueOrTranslucent) {
  const Picture opaque = shoot("ellipsoids", {"--set", "side=8"});
  EXPECT_GT(count_colored(opaque, 0, 300), 1000);
  EXPECT_NE(shoot("ellipsoids", {"--set", "side=8", "--set", "opacity=0.4"}), opaque);
}

}  // namespace tandem::test
