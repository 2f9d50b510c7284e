#include <array>

#include <support/empty_handles.hpp>

#include "fixture.hpp"

namespace tandem::test {

TEST(EmptyHandles, AChunkedBufferHasNoSizeAndThrowsOnUse) {
  Device device;
  for (const ChunkedBuffer<Cell>& array : empty_handles(device.chunked_buffer<Cell>("array", 10, 4))) {
    EXPECT_FALSE(array);
    EXPECT_EQ(array.size() + array.chunk_size() + array.chunk_count(), 0U);
    expect_all_closed([&] { array.name(); }, [&] { array.chunk(0); }, [&] { array.begin(); },
                      [&] { array.end(); }, [&] { array.read(); }, [&] { array.write(Cells{1}); },
                      [&] { array.fill(1); }, [&] { array.dynamic().element(); });
  }
}

TEST(EmptyHandles, BuffersAndImagesThrowOnUse) {
  Rig rig;
  const auto whole = rig.device.buffer<Cell>("whole", 4);
  for (const Buffer<Cell>& buffer : empty_handles(whole)) {
    EXPECT_EQ(buffer.size(), 0U);
    expect_all_closed([&] { buffer.name(); }, [&] { buffer.read(); }, [&] { buffer.read_async(); },
                      [&] { buffer.fill(1); }, [&] { buffer.pin(); }, [&] { buffer.lease(); },
                      [&] { whole.copy_from(buffer); }, [&] { rig.program["add"].run(1, buffer, 1); });
  }
  for (const DynamicBuffer& buffer : empty_handles(rig.device.buffer("dynamic", value_type_of<Cell>(), 4))) {
    EXPECT_EQ(buffer.size(), 0U);
    expect_all_closed([&] { rig.program["add"].run(1, buffer, 1); });
  }
  for (const Image<float>& image : empty_handles(rig.device.image<float>("image", {2, 2})))
    expect_all_closed([&] { image.extent(); }, [&] { image.read(); }, [&] { image.fill(1); });
}

TEST(EmptyHandles, TheOtherHandlesThrowOnUse) {
  Rig rig;
  const auto buffer = rig.device.buffer<Cell>("buffer", 4);
  for (const Program& program : empty_handles(rig.program))
    expect_all_closed([&] { program["add"]; }, [&] { program.name(); }, [&] { program.rebuild(); });
  for (const Kernel& kernel : empty_handles(rig.program["add"]))
    expect_all_closed([&] { kernel.run(1, buffer, 1); }, [&] { kernel.name(); });
  for (const Readback<Cell>& readback : empty_handles(buffer.read_async()))
    expect_all_closed([&] { readback.ready(); }, [&] { readback.get(); });
  for (Reservation& reservation : empty_handles(rig.device.reserve("reserved", 4)))
    expect_all_closed([&] { reservation.resize(8); });
  const Lease lease = moved_from(buffer.lease());
  expect_all_closed([&] { lease.memory(); }, [&] { lease.queue(); });
  Device device = moved_from(Device());
  expect_all_closed([&] { device.info(); }, [&] { device.finish(); },
                    [&] { device.chunked_buffer<Cell>("none", 0); });
}

TEST(EmptyHandles, ALaunchRefusesAnArgThatWasMovedFrom) {
  Device device;
  const Kernel take = device.program_from_text(
      {"large.cl", "typedef struct { int words[64]; } Large; kernel void take(Large large) {}"})["take"];
  const Arg large = moved_from(Arg(std::array<int, 64>{}));
  EXPECT_TRUE(fails_with(ErrorCode::argument_mismatch, {"moved from"}, [&] { take.run(1, large); }));
}

}  // namespace tandem::test
