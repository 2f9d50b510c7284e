#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <support/eventually.hpp>

#include "output/frame_statistics.hpp"
#include "overlay/buffer_rows.hpp"
#include "overlay/explanations.hpp"
#include "overlay/theme.hpp"
#include "util/ticks.hpp"

namespace tandem::test {

using testing::ElementsAre;

Milliseconds& time_in(engine::TimeSplit& split, Activity activity) {
  return split.at(static_cast<std::size_t>(activity));
}

std::vector<std::string> tick_texts(double min, double max, int steps) {
  std::vector<std::string> texts;
  for (const engine::Tick& tick : engine::ticks_between(min, max, steps)) texts.push_back(tick.text);
  return texts;
}

TEST(Explanations, WaitingIsPutDownToWhatTheDeviceDid) {
  FrameTimes frame{.total = Milliseconds(30)};
  time_in(frame.host, Activity::kernel) = Milliseconds(1);
  time_in(frame.host, Activity::wait) = Milliseconds(25);
  time_in(frame.device, Activity::kernel) = Milliseconds(5);
  time_in(frame.device, Activity::restore) = Milliseconds(24);
  engine::TimeSplit split = engine::split_frame(frame);
  EXPECT_EQ(time_in(split, Activity::kernel), Milliseconds(5));
  EXPECT_EQ(time_in(split, Activity::restore), Milliseconds(21)) << "the rest overlapped with the kernels";
  EXPECT_EQ(time_in(split, Activity::wait), Milliseconds(0));

  const FrameTimes start{.frame = 0, .total = Milliseconds(900)};
  frame.frame = 1;
  const engine::RecentFrames recent = engine::recent_frames({start, frame, frame});
  EXPECT_EQ(recent.total, Milliseconds(30));
  EXPECT_EQ(engine::explain_budget({.budget = 2 * gib, .needed = 3 * gib + 100 * mib}, recent),
            "This loop needs 3.1 GiB; the budget is 2 GiB, costing 21 ms a frame.");
  EXPECT_EQ(engine::explain_budget({.budget = 2 * gib, .needed = gib}, recent),
            "This loop needs 1 GiB, and fits.");
}

TEST(Explanations, SayWhyTheBudgetDiffersAndWhyDataIsOnTheDisk) {
  using testing::HasSubstr;
  EXPECT_EQ(engine::explain_budget_cause({.budget = gib}, {.budget = gib}), "");
  EXPECT_THAT(engine::explain_budget_cause({.budget = gib, .budget_cause = BudgetCause::floor}, {}),
              HasSubstr("has risen to 1 GiB"));
  EXPECT_EQ(engine::explain_budget_cause({.budget = gib, .budget_cause = BudgetCause::free_reading},
                                         {.budget = 2 * gib}),
            "Only 1 GiB of the 2 GiB asked for is free.");

  const DeviceInfo cpu{.shares_host_memory = true};
  EXPECT_EQ(engine::explain_disk({}, {}, cpu), "");
  EXPECT_THAT(engine::explain_disk({.disk = mib}, {}, cpu), HasSubstr("memory is the host's own"));
  EXPECT_THAT(engine::explain_disk({.disk = mib}, {.host_budget = 0}, cpu), HasSubstr("host budget is 0"));
  EXPECT_THAT(engine::explain_disk({.host = gib, .host_budget = gib, .disk = mib}, {}, {}),
              HasSubstr("does not all fit the host budget of 1 GiB"));
}

TEST(Explanations, NoColourStandsForBothMemoryAndTime) {
  namespace palette = engine::palette;
  const auto channels = [](std::uint32_t color) {
    return glm::vec3(color & 0xFF, color >> 8 & 0xFF, color >> 16 & 0xFF);
  };
  for (const std::uint32_t memory :
       {palette::render, palette::shared, palette::compute, palette::packed_copies, palette::pool,
        palette::host, palette::disk, palette::other_card}) {
    for (const std::uint32_t time : {palette::kernels, palette::restores, palette::evictions,
                                     palette::hand_overs, palette::waits, palette::drawing, palette::program})
      EXPECT_GT(glm::distance(channels(memory), channels(time)), 45.0f) << std::hex << memory << ' ' << time;
  }
}

TEST(Explanations, TheBufferTableGroupsSortsAndFilters) {
  const std::vector<BufferInfo> rows{{.name = "tile[10]", .bytes = 2, .place = Place::host, .write_backs = 1},
                                     {.name = "tile[9]",
                                      .bytes = 3,
                                      .place = Place::device,
                                      .restores = 7,
                                      .pinned = true,
                                      .write_backs = 4},
                                     {.name = "Scene", .bytes = 4, .charge = Charge::render}};
  const auto members = [&](const engine::RowOrder& order) {
    std::vector<std::vector<std::uint32_t>> all;
    for (const engine::BufferGroup& group : engine::group_rows(rows, order)) all.push_back(group.members);
    return all;
  };
  using engine::BufferColumn;
  EXPECT_THAT(members({"", BufferColumn::name, false}), ElementsAre(ElementsAre(2), ElementsAre(1, 0)));
  EXPECT_THAT(members({"", BufferColumn::size, true}), ElementsAre(ElementsAre(1, 0), ElementsAre(2)));
  EXPECT_THAT(members({"TILE", BufferColumn::write_backs, false}), ElementsAre(ElementsAre(0, 1)));
  EXPECT_THAT(members({"host", BufferColumn::name, false}), ElementsAre(ElementsAre(0)));
  EXPECT_FALSE(engine::group_rows(rows, {"host"}).front().is_whole);

  const BufferInfo sum = engine::group_rows(rows, {}).front().sum;
  EXPECT_EQ(std::tuple(sum.name, sum.bytes, sum.restores, sum.write_backs, sum.pinned),
            std::tuple("tile[*]", 5U, 7U, 5U, false));
}

TEST(Explanations, ALongBufferTableIsGatheredOverSeveralFrames) {
  Device device;
  constexpr std::size_t count = 3 * engine::BufferRows::rows_per_frame;
  const auto tiles = device.chunked_buffer<int>("tile", count, 1);
  const engine::RowOrder by_name{.column = engine::BufferColumn::name, .descending = true};
  engine::BufferRows rows;
  for (int frame = 0; frame < 3; ++frame) rows.update(device, by_name);
  EXPECT_EQ(rows.total(), 0U);
  ASSERT_TRUE(eventually([&] {
    rows.update(device, by_name);
    return rows.total() != 0;
  }));
  ASSERT_EQ(rows.passed(), count);
  rows.toggle(rows.group(0));
  for (std::size_t i = 0; i < count; ++i)
    ASSERT_EQ(rows.row(*rows.lines().at(i + 1).member).id, tiles.chunk(count - 1 - i).id());

  rows.update(device, {.filter = "tile[77]"});
  ASSERT_EQ(rows.lines().size(), 1U);
  EXPECT_EQ(rows.group(0).sum.name, "tile[77]");
  EXPECT_EQ(rows.total(), count);
}

TEST(Explanations, AShortBufferTableIsThereInItsFirstFrame) {
  Device device;
  const auto tiles = device.chunked_buffer<int>("tile", 5, 1);
  engine::BufferRows rows;
  rows.update(device, {});
  EXPECT_EQ(rows.passed(), 5U);
}

TEST(Explanations, TicksAreRoundAndDistinct) {
  EXPECT_THAT(tick_texts(-1, 1, 4), ElementsAre("-1.0", "-0.5", "0", "0.5", "1.0"));
  EXPECT_THAT(tick_texts(0.1f, 0.3f, 4), ElementsAre("0.10", "0.15", "0.20", "0.25", "0.30"));
  EXPECT_THAT(tick_texts(1000.01, 1000.04, 3), ElementsAre("1000.01", "1000.02", "1000.03", "1000.04"));
  EXPECT_THAT(tick_texts(0, 3e-7, 3), ElementsAre("0", "1e-07", "2e-07", "3e-07"));
  EXPECT_THAT(tick_texts(-0.8, 0.8, 3), ElementsAre("-0.5", "0", "0.5"));
  EXPECT_THAT(tick_texts(5, 5, 3), ElementsAre("5"));
  EXPECT_EQ(engine::ticks_between(10, 0, 5).front().share, 1.0f);
}

TEST(Explanations, FrameStatisticsGivePercentiles) {
  engine::FrameStatistics frames;
  for (int time = 200; time > 0; --time) frames.add(Milliseconds(time));
  EXPECT_EQ(frames.percentile(0.5), Milliseconds(100));
  EXPECT_EQ(frames.percentile(0.99), Milliseconds(198));
  EXPECT_EQ(frames.percentile(1.0), Milliseconds(200));
}

}  // namespace tandem::test
