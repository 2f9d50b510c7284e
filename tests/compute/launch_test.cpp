#include <array>

#include "fixture.hpp"

namespace tandem::test {

struct alignas(16) PaddedBody {
  std::array<float, 4> position;
  float mass;
};
struct PackedBody {
  std::array<float, 4> position;
  float mass;
};

class Launching : public testing::Test {
 protected:
  template <class... Args>
  testing::AssertionResult rejects(std::initializer_list<std::string> parts, const char* kernel,
                                   Args... args) {
    return fails_with(ErrorCode::argument_mismatch, parts, [&] { program[kernel].run(1, args...); });
  }

  Device device{{.memory = {.host_budget = mib}}};
  Program program = device.program("arguments.cl", {.embedded = compute_kernels()});
  Buffer<float> floats = device.buffer<float>("floats", 4);
  Buffer<Cell> cells = device.buffer<Cell>("cells", 32);
};

TEST_F(Launching, CoversThreeDimensionsWithAGroupAndAnOffset) {
  program["mark_cell"].run(Range(2, 1, 1).in_groups_of(2).offset_by(1, 2, 1), cells);
  Cells expected(32);
  expected[25] = expected[26] = 2;
  EXPECT_EQ(cells.read(), expected);
}

TEST_F(Launching, NeverRoundsTheRangeUnlessAsked) {
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'mark_cell'", "over 3 in groups of 2"},
                         [&] { program["mark_cell"].run(Range(3).in_groups_of(2), cells); }));
  program["mark_cell"].run(Range(3).padded_to_groups_of(2), cells);
  EXPECT_EQ(std::ranges::count(cells.read(), 2), 4);
}

TEST_F(Launching, UsesTheGroupSizeThatTheKernelRequires) {
  program["in_pairs"].run(32, cells);
  EXPECT_EQ(cells.read(), Cells(32, 2));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"requires groups of 2"},
                         [&] { program["in_pairs"].run(Range(32).in_groups_of(4), cells); }));
}

TEST_F(Launching, PassesLocalAndConstantMemory) {
  cells.write(counting(32));
  const auto sums = device.buffer<Cell>("sums", 2);
  program["sum_groups"].run(Range(32).in_groups_of(16), cells, local_memory<Cell>(16), sums);
  EXPECT_EQ(sums.read(), (Cells{120, 376}));
  EXPECT_TRUE(rejects({"'scratch'", "at most"}, "sum_groups", cells, LocalMemory{gib}, sums));
}

TEST_F(Launching, PassesImagesAndSamplers) {
  const auto image = device.image<float>("image", {2, 1});
  image.write(std::vector<float>{2, 4});
  program["paint"].run({1, 1}, image, 1.0F);
  image.evict();
  program["sample_between"].run(1, image, Sampler{}, floats);
  EXPECT_EQ(floats.read()[0], 2.5F);
  program["sample_between"].run(1, image, Sampler{.filter = Sampler::Filter::nearest}, floats);
  EXPECT_EQ(floats.read()[0], 4.0F);
}

TEST_F(Launching, PassesStructuresAndANullPointer) {
  const auto bodies = device.buffer<PaddedBody>("bodies", 2);
  bodies.fill({.mass = 2});
  program["weigh"].run(1, bodies, PaddedBody{.mass = 5}, floats);
  EXPECT_EQ(floats.read()[0], 7.0F);
  program["is_null"].run(1, nullptr, cells);
  EXPECT_EQ(cells.read()[0], 1U);
}

TEST_F(Launching, ConvertsIntegersThatFit) {
  const auto out = device.buffer<std::int64_t>("out", 3);
  program["store_integers"].run(1, out, -128, std::size_t{4294967295}, -3);
  EXPECT_THAT(out.read(), testing::ElementsAre(-128, 4294967295, -3));
  EXPECT_TRUE(rejects({"'a'", "range of char"}, "store_integers", out, 128, 0, 0));
  EXPECT_TRUE(rejects({"'a'", "range of char"}, "store_integers", out, -129, 0, 0));
  EXPECT_TRUE(rejects({"'b'", "range of uint"}, "store_integers", out, 0, -1, 0));
  EXPECT_TRUE(rejects({"'c'", "range of long"}, "store_integers", out, 0, 0, UINT64_MAX));
}

TEST_F(Launching, CatchesWhatDriversAcceptSilently) {
  using Three = std::array<float, 3>;
  using Four = std::array<float, 4>;
  EXPECT_TRUE(rejects({"argument 2 ('factor')", "takes float", "gives int"}, "scale", floats, 2));
  EXPECT_TRUE(rejects({"'factor'", "gives double"}, "scale", floats, 2.0));
  EXPECT_TRUE(rejects({"'cells'", "gives uint"}, "scale", cells, 2.0F));
  EXPECT_TRUE(rejects({"'value'", "room of four"}, "store_vector", device.buffer<Four>("v", 1), Three{}));
  EXPECT_TRUE(rejects({"'v'", "room of four"}, "store_vector", device.buffer<Three>("v", 4), Four{}));
  EXPECT_TRUE(rejects({"'packed'", "20 bytes", "32 bytes"}, "weigh", device.buffer<PackedBody>("packed", 4),
                      PaddedBody{}, floats));
  EXPECT_TRUE(
      rejects({"'extra'", "20 bytes"}, "weigh", device.buffer<PaddedBody>("b", 2), PackedBody{}, floats));
  EXPECT_TRUE(rejects({"takes 2 arguments and was given 1"}, "scale", floats));
  EXPECT_TRUE(rejects({"pass a buffer"}, "scale", 1.0F, 1.0F));
  EXPECT_TRUE(rejects({"pass an Image"}, "paint", floats, 1.0F));
  EXPECT_TRUE(rejects({"cannot overwrite 'cells'"}, "lie", overwrite(cells)));
  EXPECT_EQ(device.stats().launches, 0U);
}

TEST_F(Launching, ReadsVectorsByComponentAndUntypedBytesAsAnything) {
  const auto vectors = device.buffer<std::array<float, 3>>("vectors", 1);
  vectors.fill({1, 2, 3});
  program["scale"].run(3, vectors, 2.0F);
  EXPECT_THAT(vectors.read()[0], testing::ElementsAre(2, 4, 6));
  cells.fill(0x3F800000);
  program["scale"].run(1, cells.untyped(), 2.0F);
  EXPECT_EQ(cells.read()[0], 0x40000000U);
}

TEST_F(Launching, AConstPointerToChangingDataIsAWrite) {
  program["through_const_pointer"].run(1, cells);
  cells.evict();
  EXPECT_EQ(cells.read()[0], 9U);
}

TEST_F(Launching, ReadWriteOverridesConst) {
  program["lie"].run(1, read_write(cells));
  cells.evict();
  EXPECT_EQ(cells.read()[1], 7U);
}

}  // namespace tandem::test
