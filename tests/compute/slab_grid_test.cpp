#include <support/scratch.hpp>

#include "file_size_limit.hpp"
#include "grid/slab_plan.hpp"
#include "layer_mixer.hpp"

namespace tandem::test {
namespace {

DeviceOptions with_budget(Bytes budget) { return {.memory = {.budget = budget, .host_budget = 64 * mib}}; }

constexpr Extent box{16, 8, 203};
constexpr Bytes box_bytes = Bytes{16} * 8 * 203 * sizeof(Cell);

}  // namespace

TEST(SlabPlans, FitTheirRoomAndTakeSeveralStepsAVisit) {
  // 1024x1024x4096 floats.
  const detail::GridMeasures grid{
      .layers = 4096, .chunk_layers = 8, .halo = 1, .changing_bytes = 4 * mib, .most_slab_layers = 2047};
  const detail::SlabPlan plan = plan_slabs(grid, 2 * gib, 64, 64);
  EXPECT_GE(plan.steps, 13);
  EXPECT_EQ(plan.margin, plan.steps + 1);
  EXPECT_GE(plan.core, 2 * plan.margin);
  EXPECT_LE(grid.slab_bytes(plan.slab_layers(grid)) + plan.core * grid.changing_bytes, 2 * gib);
  EXPECT_EQ(plan_slabs(grid, 2 * gib, 64, 1).steps, 1);
  EXPECT_EQ(plan_slabs(grid, 2 * gib, 3, 64).steps, 3);
  // With room for it all, an int must still count a slab's cells.
  EXPECT_LE(plan_slabs(grid, 64 * gib, 64, 64).slab_layers(grid), 2047);
  EXPECT_EQ(plan_slabs(grid, 0, 64, 64).slab_layers(grid), 12);
}

TEST(SlabGrids, GiveTheSameCellsForEveryBudgetEdgeHaloAndSplitOfSteps) {
  for (const Bytes budget : {8 * box_bytes, 2 * box_bytes, box_bytes / 2}) {
    Device device(with_budget(budget));
    for (const GridEdges edges : {GridEdges::fixed, GridEdges::periodic}) {
      for (const auto& [size, halo] :
           {std::pair(box, 1U), std::pair(box, 3U), std::pair(Extent{128, 203}, 2U)}) {
        SCOPED_TRACE(testing::Message()
                     << budget << " bytes, halo " << halo << ", edges " << static_cast<int>(edges));
        LayerMixer mixer(device, {.size = size, .halo = halo, .edges = edges});
        for (const std::uint64_t count : {1, 0, 7}) mixer.advance(count);
        EXPECT_EQ(mixer.grid.steps(), 8U);
        EXPECT_TRUE(mixer.is_right());
      }
    }
    EXPECT_EQ(device.stats().evictions != 0, budget < 8 * box_bytes);
  }
}

TEST(SlabGrids, CrossTheLinkOnceForSeveralStepsAndNeverWriteAConstantBack) {
  constexpr Extent size{32, 32, 1024};
  constexpr Bytes array = 4 * mib;
  Device device(with_budget(array / 2));
  LayerMixer mixer(device, {.size = size});
  for (int warm_up = 0; warm_up < 3; ++warm_up) mixer.advance(6);
  const MemoryStats before = device.stats();
  mixer.advance(6);
  const MemoryStats after = device.stats();
  EXPECT_LE(after.uploaded - before.uploaded, 2 * array + array / 16);
  EXPECT_LE(after.downloaded - before.downloaded, array + array / 32);
  EXPECT_LE(after.allocations - before.allocations, 2U);
  EXPECT_TRUE(mixer.is_right());
}

TEST(SlabGrids, ThatFitAreNeitherCutNorCopied) {
  Device device(with_budget(8 * box_bytes));
  LayerMixer mixer(device, {.size = box});
  mixer.advance(1);
  const MemoryStats before = device.stats();
  mixer.grid.advance(5, [&](const Slab& slab) {
    EXPECT_EQ(slab.size, box);
    mixer.step(slab);
  });
  EXPECT_EQ(device.stats().launches - before.launches, 5U);
  EXPECT_EQ(device.stats().compute, 3 * box_bytes);
}

TEST(SlabGrids, FollowABudgetThatMovesBetweenCallsAndWithinOne) {
  Device device(with_budget(8 * box_bytes));
  LayerMixer mixer(device, {.size = box, .edges = GridEdges::periodic});
  for (const Bytes budget : {8 * box_bytes, box_bytes, 8 * box_bytes, Bytes{0}, 2 * box_bytes}) {
    device.set_budget(budget);
    for (int frame = 0; frame < 3; ++frame) {
      mixer.advance(2);
      device.end_frame();
    }
    EXPECT_LE(device.stats().used(), std::max(budget, box_bytes / 4));
    EXPECT_TRUE(mixer.is_right());
  }
  std::size_t calls = 0;
  mixer.grid.advance(20, [&](const Slab& slab) {
    device.set_budget(++calls % 5 * box_bytes / 2);
    mixer.step(slab);
  });
  EXPECT_TRUE(mixer.is_right());
}

TEST(SlabGrids, KeepCellsThatNoStepWritesAndTakeSeveralKernelsInPlace) {
  const auto run = [](Bytes budget) {
    Device device(with_budget(budget));
    const Program program = device.program("stencils.cl", {.embedded = compute_kernels()});
    SlabGrid grid(device, {.size = {128, 203}, .halo = 2});
    const std::array arrays{grid.add<Cell>("heat"), grid.add<Cell>("level"), grid.add<Cell>("speed")};
    for (const GridArray<Cell>& array : arrays) array.write(counting(array.size(), 5));
    const auto step = [&](const Slab& slab) {
      program["mix_interior"].run(slab.range(), slab[arrays[0]], slab.next(arrays[0]));
      program["take_row"].run(slab.range(), slab[arrays[1]], slab[arrays[2]], 1);
      program["take_row"].run(slab.range(), slab[arrays[2]], slab[arrays[1]], 1);
    };
    grid.advance(5, step);
    arrays[0].write(Cells{77}, 3);
    grid.advance(3, step);
    return std::array{arrays[0].read(), arrays[1].read(), arrays[2].read()};
  };
  const std::array<Cells, 3> whole = run(16 * box_bytes);
  EXPECT_EQ(whole[0][3], 77U);
  EXPECT_EQ(whole[0].back(), 5 + whole[0].size() - 1);
  EXPECT_NE(whole[1], counting(whole[1].size(), 5));
  EXPECT_TRUE(run(3 * box_bytes / 2) == whole);
}

TEST(SlabGrids, TakeAOneSidedStencilAtTheirEdges) {
  const auto run = [](Bytes budget) {
    Device device(with_budget(budget));
    const Kernel mix = device.program("stencils.cl", {.embedded = compute_kernels()})["mix_one_sided"];
    SlabGrid grid(device, {.size = {128, 203}});
    const auto cells = grid.add<Cell>("cells");
    cells.write(counting(cells.size(), 5));
    grid.advance(4, [&](const Slab& slab) { mix.run(slab.range(), slab[cells], slab.next(cells)); });
    return cells.read();
  };
  EXPECT_TRUE(run(box_bytes / 2) == run(8 * box_bytes));
}

TEST(SlabGrids, TakeUpAPassThatAFullDiskHasStopped) {
  const Scratch scratch;
  Device device({.memory = {.budget = box_bytes, .host_budget = 0, .spill_directory = scratch.path()}});
  LayerMixer mixer(device, {.size = box});
  mixer.advance(2);
  {
    const FileSizeLimit full(1);
    EXPECT_TRUE(fails_with(ErrorCode::disk_full, {"cells"}, [&] { mixer.advance(3); }));
  }
  EXPECT_TRUE(
      fails_with(ErrorCode::invalid_argument, {"'cells'", "advance again"}, [&] { mixer.cells.read(); }));
  mixer.advance(3);
  EXPECT_EQ(mixer.grid.steps(), 5U);
  EXPECT_TRUE(mixer.is_right());
}

TEST(SlabGrids, ThatFitAlsoFindAChangedConstantAndAStepThatFailedAfterAFill) {
  Device device(with_budget(8 * box_bytes));
  LayerMixer mixer(device, {.size = box});
  const auto fill = [](const DynamicBuffer& buffer) { buffer.fill(std::array{std::byte{1}}, {0, 4}); };
  EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"'weights'"}, [&] {
    mixer.grid.advance(1, [&](const Slab& slab) { fill(slab[mixer.weights]); });
  }));
  const auto fill_and_fail = [&](const Slab& slab) {
    fill(slab[mixer.cells]);
    slab.next(mixer.weights);
  };
  EXPECT_TRUE(
      fails_with(ErrorCode::invalid_argument, {"constant"}, [&] { mixer.grid.advance(1, fill_and_fail); }));
  EXPECT_TRUE(fails_with(ErrorCode::contents_lost, {"'cells'"}, [&] { mixer.cells.read(); }));
}

TEST(SlabGrids, FindAKernelThatReachesFartherThanItsHaloOrWrapsUnannounced) {
  Device device(with_budget(box_bytes));
  const auto advance = [&](const SlabGridOptions& declared, int reach, bool wraps) {
    LayerMixer mixer(device, declared);
    mixer.reach = reach;
    mixer.wraps = wraps;
    mixer.advance(3);
  };
  for (const std::size_t halo : {0, 1, 2}) {
    EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"'cells'", "Raise the halo"},
                           [&] { advance({.size = box, .halo = halo}, static_cast<int>(halo) + 1, false); }));
  }
  EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"halo of 1"},
                         [&] { advance({.size = box, .edges = GridEdges::periodic}, 2, true); }));
  EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"'cells'", "periodic"},
                         [&] { advance({.size = box}, 1, true); }));
  EXPECT_NO_THROW(advance({.size = box, .halo = 3}, 2, false));
  EXPECT_NO_THROW(advance({.size = box, .is_repeatable = false}, 2, true));
}

TEST(SlabGrids, FindWrongEdgesWhileTheGridStillFits) {
  Device device(with_budget(8 * box_bytes));
  for (const GridEdges edges : {GridEdges::fixed, GridEdges::periodic}) {
    LayerMixer mixer(device, {.size = box, .edges = edges});
    for (int call = 0; call < 15; ++call) mixer.advance(2);
    EXPECT_TRUE(mixer.is_right());
    mixer.wraps = !mixer.wraps;
    EXPECT_TRUE(fails_with(ErrorCode::access_violation, {"'cells'", "periodic"}, [&] { mixer.advance(2); }));
  }
}

TEST(SlabGrids, NameEachMisuse) {
  Device device(with_budget(box_bytes));
  EXPECT_TRUE(
      fails_with(ErrorCode::invalid_argument, {"one cell"}, [&] { SlabGrid(device, {.size = {4, 0}}); }));
  EXPECT_TRUE(fails_with(ErrorCode::too_large, {"cells"},
                         [&] { SlabGrid(device, {.size = {1 << 20, 1 << 20, 1 << 20}}); }));
  EXPECT_TRUE(fails_with(ErrorCode::closed, {}, [] { GridArray<Cell>().read(); }));
  LayerMixer wide(device, {.size = box, .halo = 60});
  EXPECT_TRUE(fails_with(ErrorCode::over_budget, {"'cells' (a slab of it)"}, [&] { wide.advance(1); }));
  EXPECT_TRUE(wide.is_right());

  LayerMixer mixer(device, {.size = box});
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"already", "'cells'"},
                         [&] { mixer.grid.add<float>("cells"); }));
  const auto step_fails = [&](ErrorCode code, const char* words, const SlabGrid::Step& step) {
    return fails_with(code, {words}, [&] { mixer.grid.advance(1, step); });
  };
  EXPECT_TRUE(
      step_fails(ErrorCode::invalid_argument, "another", [&](const Slab& slab) { slab[wide.cells]; }));
  EXPECT_TRUE(step_fails(ErrorCode::invalid_argument, "constant",
                         [&](const Slab& slab) { slab.next(mixer.weights); }));
  EXPECT_TRUE(step_fails(ErrorCode::invalid_argument, "own steps", [&](const Slab&) { mixer.cells.read(); }));
  mixer.advance(1);
  EXPECT_TRUE(mixer.is_right());

  const Kernel add = device.program("basics.cl", {.embedded = compute_kernels()})["add"];
  EXPECT_TRUE(step_fails(ErrorCode::access_violation, "'weights'",
                         [&](const Slab& slab) { add.run(1, slab[mixer.weights], 1); }));
  EXPECT_TRUE(step_fails(ErrorCode::argument_mismatch, "add", [&](const Slab& slab) {
    mixer.step(slab);
    add.run(1);
  }));
  EXPECT_TRUE(fails_with(ErrorCode::contents_lost, {"'cells'"}, [&] { mixer.advance(1); }));
}

}  // namespace tandem::test
