// The times of kernels and views, as the overlay and the report rank them.

#include <cmath>
#include <map>
#include <set>

#include <support/studio.hpp>

#include "app/session.hpp"
#include "util/internals.hpp"

namespace tandem::test {

using Costs = Studio;

TEST_F(Costs, AreTotalledByKernelAndViewForTheOverlayAndTheReport) {
  options.overlay = true;
  options.frames = 4;
  App app(options);
  const Program program = app.device().program_from_text(
      {"two.cl", "kernel void once(global int* n) { ++*n; }\nkernel void thrice(global int* n) { ++*n; }"});
  const auto counter = app.buffer<int>("counter", 1);
  const auto corners = shared(app, rectangle({0, 0}, {1, 1}), "corners");
  const Grid grid{.values = managed<float>(app, std::vector(8, 1.0f), "heat"), .size = {2, 2, 2}};
  for (Frame& frame : app.frames()) {
    for (const char* kernel : {"once", "thrice", "thrice", "thrice"}) program[kernel].run(1, counter);
    frame.draw(Mesh{.positions = corners});
    frame.draw(Slice{.data = grid}, {.name = "cut"});
    frame.draw(Volume{.data = grid});
  }
  std::map<std::string, engine::Cost> costs;
  for (const engine::Cost& cost : engine::Internals::session(app).controls().overlay.meter().costs())
    costs[cost.name] = cost;
  EXPECT_EQ(costs["thrice"].calls, 3.0);
  for (const char* view : {"Mesh 'corners'", "cut", "Volume 'heat'"}) {
    EXPECT_EQ(costs[view].kind, engine::CostKind::view) << view;
    EXPECT_GT(costs[view].time.count(), 0.0) << view;
  }
  app.close();

  const nlohmann::json written = report();
  std::map<std::string, int> launches;
  double time = HUGE_VAL;
  for (const nlohmann::json& kernel : written["kernels"]) {
    launches[kernel["name"]] = kernel["launches"];
    EXPECT_LE(kernel["ms"], time) << "the dearest comes first";
    time = kernel["ms"];
  }
  EXPECT_GT(written["kernels"][0]["ms"], 0.0);
  EXPECT_EQ(launches["once"], 4);
  EXPECT_EQ(launches["thrice"], 12);
  std::multiset<std::string> names;
  for (const nlohmann::json& buffer : written["buffers"]) names.insert(buffer["name"].get<std::string>());
  for (const char* name : {"pixels of slice 'heat'", "pixels of volume 'heat'", "rays of slice 'heat'"})
    EXPECT_EQ(names.count(name), 1U) << name;
}

TEST_F(Costs, OfGlCallsCanBeTakenFromTimestamps) {
  App app(options);
  engine::ViewTimer timer(app.bridge(), engine::ViewTimer::Method::timestamps);
  fail_on_gl_debug_output();
  Items items;
  timer.time_frame(0);
  timer.add_items({.options = {.name = "own"}}, items, [&] { items.opaque.push_back({[](GlScope&) {}}); });
  GlScope gl = app.bridge().gl();
  for (int i = 0; i < 2; ++i) items.opaque.front().draw(gl);
  EXPECT_EQ(timer.take_draw_totals()["own"].count, 2U);
  EXPECT_THAT(timer.take_draw_totals(), testing::IsEmpty());
}

}  // namespace tandem::test
