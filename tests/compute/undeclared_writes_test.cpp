#include <support/test_driver.hpp>
#include <tandem/compute/detail/cl_handle.hpp>

#include "fixture.hpp"

namespace tandem::test {

/// A buffer that starts with its only copy in one place, and kernels that write it as const.
class UndeclaredWrite : public testing::TestWithParam<Place> {
 protected:
  static constexpr std::size_t count = Rig::cells;

  Cell first_value() const { return GetParam() == Place::zeros ? 0 : 10; }

  Buffer<Cell> make() {
    if (GetParam() == Place::source)
      return rig.device.buffer<Cell>("cells", count, [](std::span<Cell> out) { std::ranges::fill(out, 10); });
    const auto cells = rig.device.buffer<Cell>("cells", count);
    cells.fill(first_value());
    if (GetParam() != Place::device) cells.evict();
    EXPECT_EQ(cells.place(), GetParam());
    return cells;
  }

  static void fill_through(const Lease& lease, Cell value) {
    check_cl(clEnqueueFillBuffer(lease.queue(), lease.memory(), &value, sizeof value, 0, Rig::unit, 0,
                                 nullptr, nullptr),
             "clEnqueueFillBuffer");
  }

  std::vector<std::string> warnings;
  Rig rig{{.memory = {.budget = 2 * Rig::unit, .host_budget = GetParam() == Place::disk ? 0 : 4 * mib},
           .log = Logger([this](LogLevel level, std::string_view text) {
             if (level == LogLevel::warning) warnings.emplace_back(text);
           })}};
  Kernel add = rig.device.program("promises.cl", {.embedded = compute_kernels()})["add_through_const"];
};

TEST_P(UndeclaredWrite, IsReadBack) {
  const auto cells = make();
  for (Cell added = 1; added <= 3; ++added) {
    add.run(count, cells);
    EXPECT_EQ(cells.read(), Cells(count, first_value() + added));
  }
  if (GetParam() == Place::zeros || GetParam() == Place::host)
    EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("'cells'")));
}

TEST_P(UndeclaredWrite, IsReadBackAsynchronously) {
  const auto cells = make();
  add.run(count, cells);
  const Readback<Cell> readback = cells.read_async({0, 1});
  EXPECT_EQ(readback.get()[0], first_value() + 1);
}

TEST_P(UndeclaredWrite, OutlastsEvictionAndPrefetch) {
  const auto cells = make();
  const auto others = rig.make(3);
  for (int frame = 0; frame < 5; ++frame) {
    add.run(count, cells);
    rig.loop(others, 1, Access::read);
    cells.evict();
  }
  EXPECT_EQ(cells.read(), Cells(count, first_value() + 5));
  EXPECT_TRUE(Rig::hold(others, 0));
}

TEST_P(UndeclaredWrite, ThatUndoesAnEarlierOneIsKeptToo) {
  const auto cells = make();
  for (const Cell value : {first_value() + 1, first_value(), first_value() + 1}) {
    fill_through(cells.lease(Access::read), value);
    rig.device.set_host_budget(Bytes{0});
    rig.device.set_host_budget(4 * mib);
    cells.evict();
    EXPECT_EQ(cells.read(), Cells(count, value));
  }
}

TEST_P(UndeclaredWrite, IsSeenWhileItsLeaseLasts) {
  const auto cells = make();
  const Lease lease = cells.lease(Access::read);
  EXPECT_EQ(cells.read(), Cells(count, first_value()));
  fill_through(lease, 77);
  EXPECT_EQ(cells.read(), Cells(count, 77));
}

TEST_P(UndeclaredWrite, NeverHappenedIfTheKernelOnlyReads) {
  const auto cells = make();
  cells.evict();
  const Bytes before = rig.device.stats().downloaded;
  for (int i = 0; i < 3; ++i) {
    rig.program["look"].run(1, cells);
    cells.lease(Access::read);
    cells.evict();
  }
  EXPECT_EQ(rig.device.stats().downloaded, before);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Places, UndeclaredWrite,
                         testing::Values(Place::zeros, Place::device, Place::host, Place::disk,
                                         Place::source),
                         testing::PrintToStringParamName());

TEST(Checksum, FindsOneBitAnywhereInABufferOfAnySize) {
  Rig rig(64, 64);
  const Kernel flip = rig.device.program("promises.cl", {.embedded = compute_kernels()})["flip_bit"];
  for (const std::size_t size : {1, 15, 16, 17, 4099, 65536, 1'000'003}) {
    const auto bytes = rig.device.buffer<std::uint8_t>("bytes", size);
    std::vector<std::uint8_t> expected(size);
    for (const std::size_t at : {std::size_t{0}, size / 3, size / 2, size - size % 16 / 2 - 1, size - 1}) {
      flip.run(1, bytes, at, 0x80);
      expected[at] ^= 0x80;
      bytes.evict();
      EXPECT_TRUE(bytes.read() == expected) << "byte " << at << " of " << size;
    }
  }
}

TEST(Checksum, FindsChangesThatAPlainSumWouldMiss) {
  Rig rig(2, 4);
  const Program promises = rig.device.program("promises.cl", {.embedded = compute_kernels()});
  const auto cells = rig.make(1)[0];
  Cells expected = counting(Rig::cells);
  cells.evict();
  for (const Cell other : {1, 4, 1024, 8192}) {
    promises["swap_cells"].run(1, cells, 0, other);
    std::swap(expected[0], expected[other]);
    cells.evict();
    EXPECT_TRUE(cells.read() == expected) << "swapped with " << other;
  }
  promises["flip_signs"].run(Rig::cells, cells);
  for (Cell& cell : expected) cell ^= 0x80000000;
  EXPECT_TRUE(cells.read() == expected);
}

TEST(Checksum, ThatTheDriverFailsCountsAsAChange) {
  for (const Mishap mishap : {Mishap::refuse, Mishap::fail_event}) {
    for (const char* call : {"clEnqueueNDRangeKernel", "clEnqueueReadBuffer"}) {
      TestDriver driver({.discrete = true});
      Rig rig(2, 4);
      const auto buffers = rig.make(1);
      buffers[0].evict();
      rig.device.program("promises.cl", {.embedded = compute_kernels()})["add_through_const"].run(Rig::cells,
                                                                                                  buffers[0]);
      driver.inject({.call = call, .mishap = mishap});
      buffers[0].evict();
      EXPECT_EQ(driver.counters().faults, 1U);
      EXPECT_TRUE(Rig::hold(buffers, 1)) << call;
    }
  }
}

TEST(Checksum, ThatFindsNoChangeHidesNoFailedKernel) {
  using Read = void (*)(const Buffer<Cell>&);
  constexpr std::array<Read, 3> reads{[](const Buffer<Cell>& cells) { cells.read(); },
                                      [](const Buffer<Cell>& cells) { cells.read_async().get(); },
                                      [](const Buffer<Cell>& cells) {
                                        cells.prefetch();
                                        cells.read();
                                      }};
  for (const Read read : reads) {
    for (const Bytes on_host : {0, 4}) {
      for (const bool is_declared : {true, false}) {
        TestDriver driver({.discrete = true});
        Rig rig(2, on_host);
        const Program promises = rig.device.program("promises.cl", {.embedded = compute_kernels()});
        const auto cells = rig.make(1)[0];
        cells.evict();
        rig.program["look"].run(1, cells);
        driver.inject({.call = "clEnqueueNDRangeKernel", .mishap = Mishap::fail_event_late});
        EXPECT_TRUE(fails_with(ErrorCode::contents_lost, {"a kernel, fill or copy failed"}, [&] {
          is_declared ? rig.program["add"].run(Rig::cells, cells, 1)
                      : promises["add_through_const"].run(Rig::cells, cells);
          cells.evict();
          read(cells);
        }));
        if (is_declared) EXPECT_THROW(cells.read(), Error);
      }
    }
  }
}

TEST(Lease, ForReadingLosesNoWriteToAnImage) {
  Device device;
  const auto image = device.image<float>("image", {2, 1});
  {
    const Lease lease = image.lease(Access::read);
    const std::array<std::size_t, 3> origin{}, region{2, 1, 1};
    check_cl(clEnqueueFillImage(lease.queue(), lease.memory(), std::array{5.0F, 0.0F, 0.0F, 0.0F}.data(),
                                origin.data(), region.data(), 0, nullptr, nullptr),
             "clEnqueueFillImage");
  }
  EXPECT_THAT(image.read(), testing::ElementsAre(5, 5));
}

/// Asks the driver itself. rusticl, for one, drops its compiler's warnings.
bool logs_a_build(const Device& device, const char* source) {
  const ClProgram program(clCreateProgramWithSource(device.context(), 1, &source, nullptr, nullptr));
  EXPECT_EQ(clBuildProgram(program.get(), 1, &device.info().id, "", nullptr, nullptr), CL_SUCCESS);
  std::size_t bytes = 0;
  EXPECT_EQ(clGetProgramBuildInfo(program.get(), device.info().id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &bytes),
            CL_SUCCESS);
  return bytes > 1;
}

TEST(Program, ShowsTheCompilersWarningsWithTheirLine) {
  std::vector<std::string> warnings;
  Device device({.log = Logger([&](LogLevel level, std::string_view text) {
                   if (level == LogLevel::warning) warnings.emplace_back(text);
                 })});
  device.program("basics.cl", {.embedded = compute_kernels()});
  EXPECT_THAT(warnings, testing::IsEmpty());
  const char* const source =
      "void bump(global uint* cell) { *cell += 1; }\n"
      "kernel void step_all(const global uint* cells) { bump(cells); }\n";
  const Program program = device.program_from_text({"helper.cl", source});
  const std::vector<std::string> of_build = warnings;
  const auto cells = device.buffer<Cell>("cells", 1);
  for (int i = 0; i < 5; ++i) program["step_all"].run(1, cells);
  EXPECT_EQ(cells.read()[0], 5U);
  if (!logs_a_build(device, source)) GTEST_SKIP() << "this driver keeps no log of a build that succeeds";
  EXPECT_THAT(of_build, testing::ElementsAre(testing::AllOf(testing::HasSubstr("helper.cl:2"),
                                                            testing::HasSubstr("discards qualifiers"))));
}

}  // namespace tandem::test
