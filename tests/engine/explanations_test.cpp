#include <gmock/gmock.h>

#include <support/eventually.hpp>

#include "output/frame_statistics.hpp"
#include "overlay/buffer_rows.hpp"
#include "overlay/explanations.hpp"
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
  EXPECT_THAT(engine::explain_budget({.budget = gib, .budget_cause = BudgetCause::floor}, recent),
              testing::HasSubstr("stops at the floor"));
}

TEST(Explanations, TheBufferTableSortsAndFilters) {
  const std::vector<BufferInfo> rows{{.name = "tile[10]", .bytes = 2, .place = Place::host},
                                     {.name = "tile[9]", .bytes = 3, .place = Place::device, .restores = 7},
                                     {.name = "Scene", .bytes = 1, .charge = Charge::render}};
  using engine::BufferColumn;
  EXPECT_THAT(engine::arrange_rows(rows, {"", BufferColumn::name, false}), ElementsAre(2, 1, 0));
  EXPECT_THAT(engine::arrange_rows(rows, {"", BufferColumn::size, true}), ElementsAre(1, 0, 2));
  EXPECT_THAT(engine::arrange_rows(rows, {"TILE", BufferColumn::restores, true}), ElementsAre(1, 0));
  EXPECT_THAT(engine::arrange_rows(rows, {"host", BufferColumn::name, false}), ElementsAre(0));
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
  ASSERT_EQ(rows.size(), count);
  for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(rows[i].id, tiles.chunk(count - 1 - i).id());

  rows.update(device, {.filter = "tile[77]"});
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(rows[0].name, "tile[77]");
  EXPECT_EQ(rows.total(), count);
}

TEST(Explanations, AShortBufferTableIsThereInItsFirstFrame) {
  Device device;
  const auto tiles = device.chunked_buffer<int>("tile", 5, 1);
  engine::BufferRows rows;
  rows.update(device, {});
  EXPECT_EQ(rows.size(), 5U);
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
