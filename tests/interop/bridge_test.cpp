// What a Bridge promises whatever its transport: what it copies, what it charges, and what it refuses.

#include <random>
#include <thread>

#include <CL/cl_gl.h>

#include <support/empty_handles.hpp>
#include <tandem/compute/detail/device_calls.hpp>

#include "rig.hpp"
#include "sharing/range_set.hpp"
#include "transports/transport.hpp"

namespace tandem::test {
namespace {

using ABridge = SharingDriver;

TEST(RangeSet, AgreesWithASetOfSingleBytes) {
  std::mt19937 random(1);
  detail::RangeSet set;
  std::array<bool, 40> model{};
  for (int step = 0; step < 2000; ++step) {
    const ByteRange range{random() % 30, random() % 10};
    const bool adds = random() % 2 == 0;
    adds ? set.add(range) : set.remove(range);
    std::fill_n(model.begin() + range.offset, range.size, adds);

    std::vector<ByteRange> runs;
    for (Bytes at = 5; at < 35; ++at) {
      if (model[at] && (runs.empty() || runs.back().end() != at)) runs.push_back({at, 0});
      if (model[at]) ++runs.back().size;
    }
    ASSERT_TRUE(set.within({5, 30}) == runs) << "step " << step;
  }
}

TEST_F(ABridge, AcquiresAllItsObjectsInOneCall) {
  Bridge bridge(options);
  std::vector<SharedBuffer<float>> buffers(64);
  for (SharedBuffer<float>& buffer : buffers) buffer = bridge.shared_buffer<float>("one of many", 4);
  const Counters before = driver.counters();
  for (const SharedBuffer<float>& buffer : buffers) buffer.fill(1);
  GlScope gl = bridge.gl();
  for (const SharedBuffer<float>& buffer : buffers) gl.read(buffer);
  EXPECT_EQ(driver.counters().acquires - before.acquires, 1U);
  EXPECT_EQ(driver.counters().releases - before.releases, 1U);
  EXPECT_EQ(driver.counters().transfers, before.transfers);
}

TEST_F(ABridge, CopiesOnlyWhatChangedAndOnlyWhereItIsNeeded) {
  // A discrete card takes the path through pinned memory and copying threads.
  driver.behaviour().discrete = true;
  options.transport = TransportKind::host_copy;
  options.host_copy = {.piece = mib, .threads = 3};
  Bridge bridge(options);
  const auto words = bridge.shared_buffer<std::uint32_t>("words", 5 * mib / 4 + 3);
  const auto moved_by = [&](const std::function<void()>& action) {
    const Counters before = driver.counters();
    action();
    return std::pair(driver.counters().downloaded - before.downloaded,
                     driver.counters().uploaded - before.uploaded);
  };
  using Moved = std::pair<Bytes, Bytes>;
  const auto draw = [&] { bridge.gl().read(words); };

  EXPECT_EQ(moved_by(draw), Moved(0, 0));
  words.fill(1);
  EXPECT_EQ(moved_by([&] { bridge.gl().read(words.first(100)); }), Moved(400, 0));
  EXPECT_EQ(moved_by(draw), Moved(words.bytes() - 400, 0));
  EXPECT_EQ(moved_by([&] { words.for_opencl(Access::read); }), Moved(0, 0));
  EXPECT_EQ(moved_by(draw), Moved(0, 0));
  words.fill(2);
  EXPECT_EQ(moved_by([&] { bridge.gl().overwrite(words); }), Moved(0, 0));
  EXPECT_EQ(moved_by([&] { words.for_opencl(Access::overwrite); }), Moved(0, 0));

  Words sent(words.size());
  std::ranges::generate(sent, std::mt19937(2));
  glNamedBufferSubData(bridge.gl().overwrite(words), 0, words.bytes(), sent.data());
  EXPECT_EQ(moved_by([&] { words.for_opencl(Access::read_write); }), Moved(0, words.bytes()));
  EXPECT_TRUE(words.read() == sent);
  EXPECT_TRUE(gl_words(bridge.gl().read(words), words.size()) == sent);
  EXPECT_GE(driver.counters().pinned_bytes, 3 * mib);
}

TEST_F(ABridge, ChargesSharedAndRenderMemoryAndEvictsForThem) {
  options.device.memory.budget = 8 * mib;
  Bridge bridge(options);
  const auto managed = bridge.device().buffer<std::uint32_t>("managed", mib);
  managed.fill(6);
  managed.prefetch();
  const auto shared = bridge.untyped_shared_buffer("shared", 2 * mib);
  EXPECT_EQ(bridge.device().stats().shared, 2 * mib);
  const Reservation target = bridge.reserve("target", 3 * mib);
  EXPECT_EQ(bridge.device().stats().render, 3 * mib);
  EXPECT_NE(managed.place(), Place::device);
  bridge.force_host_copy(true);
  EXPECT_EQ(bridge.device().stats().shared, 4 * mib);
  EXPECT_TRUE(
      fails_with(ErrorCode::over_budget, {"'more'"}, [&] { bridge.untyped_shared_buffer("more", mib); }));
  EXPECT_EQ(bridge.device().stats().shared, 4 * mib);
}

TEST_F(ABridge, UsesWhatAnAdoptedContextAllows) {
  const DeviceInfo device = choose_device(list_devices());
  const ClContext plain(clCreateContext(nullptr, 1, &device.id, nullptr, nullptr, nullptr));
  options.context = AdoptedContext{plain.get()};
  expect_right_picture(TransportKind::host_copy, "adopted OpenCL context was not created to share");

  const ClContext shared(clCreateContext(detail::sharing_properties(device.platform_id).data(), 1, &device.id,
                                         nullptr, nullptr, nullptr));
  const ClQueue queue(clCreateCommandQueue(shared.get(), device.id, 0, nullptr));
  options.context = AdoptedContext{shared.get(), device.id, queue.get()};
  expect_right_picture(TransportKind::gl_sharing, "intact");
  EXPECT_EQ(Bridge(options).device().queue(), queue.get());
}

TEST_F(ABridge, RefusesMisuseAndSaysWhatToDo) {
  Bridge bridge(options);
  const auto words = bridge.shared_buffer<std::uint32_t>("words", 4);
  const auto refuses = [](ErrorCode code, const std::string& text, const std::function<void()>& action) {
    EXPECT_TRUE(fails_with(code, {text}, action));
  };
  {
    GlScope gl = bridge.gl();
    gl.read(words);
    refuses(ErrorCode::invalid_argument, "End the scope", [&] { words.fill(1); });
    refuses(ErrorCode::invalid_argument, "only shared",
            [&] { gl.read(bridge.device().buffer<float>("managed", 1)); });
    refuses(ErrorCode::invalid_argument, "another Bridge", [&] { Bridge(options).gl().read(words); });
    refuses(ErrorCode::invalid_argument, "already shared as 'words'",
            [&] { bridge.import_buffer<float>("again", gl.read(words)); });
  }
  refuses(ErrorCode::invalid_argument, "inside 'words'", [&] { words.first(5); });
  refuses(ErrorCode::invalid_argument, "inside 'words'", [&] { words.write(Words{1}, SIZE_MAX); });
  refuses(ErrorCode::closed, "empty", [&] { SharedBuffer<float>().read(); });
  refuses(ErrorCode::too_large, "'huge'", [&] { bridge.shared_buffer<float>("huge", SIZE_MAX); });
  refuses(ErrorCode::too_large, "'wide'", [&] { bridge.shared_texture("wide", {{1 << 20, 1}}); });
  refuses(ErrorCode::invalid_argument, "'flat'", [&] { bridge.shared_texture("flat", {{4, 0}}); });
  refuses(ErrorCode::invalid_argument, "not a GL buffer",
          [&] { bridge.import_buffer<float>("absent", 999); });
  refuses(ErrorCode::invalid_argument, "not a GL texture", [&] { bridge.import_texture("absent", 999); });
  refuses(ErrorCode::usage, "finish-before-acquire", [&] { Bridge({.disabled_workarounds = {"nonsense"}}); });
  refuses(ErrorCode::usage, "external-memory", [] { parse_transport("pigeon"); });

  const gl::Buffer mine = gl::create_buffer();
  glNamedBufferData(mine.get(), 16, nullptr, GL_DYNAMIC_DRAW);
  const auto imported = bridge.import_buffer<float>("resized", mine.get());
  glNamedBufferData(mine.get(), 32, nullptr, GL_DYNAMIC_DRAW);
  refuses(ErrorCode::invalid_argument, "'resized' was deleted or given new storage", [&] { words.fill(1); });
  EXPECT_EQ(bridge.status().downgrades, 0U);
}

TEST_F(ABridge, HandlesThatAreEmptyThrowOnUse) {
  Bridge bridge(options);
  const auto shared = bridge.shared_buffer<float>("shared", 4);
  for (const SharedBuffer<float>& buffer : empty_handles(shared)) {
    EXPECT_EQ(buffer.size(), 0U);
    expect_all_closed([&] { buffer.read(); }, [&] { buffer.fill(1); }, [&] { buffer.first(0); },
                      [&] { buffer.for_opencl(); }, [&] { bridge.gl().read(buffer); });
  }
  for (const SharedTexture& texture : empty_handles(bridge.shared_texture("texture", {{2, 2}})))
    expect_all_closed([&] { texture.write({}); }, [&] { texture.read({}); }, [&] { texture.as_arg(); });
  GlScope scope = moved_from(bridge.gl());
  Bridge moved = moved_from(Bridge(options));
  expect_all_closed([&] { scope.read(shared); }, [&] { moved.device(); });
}

TEST_F(ABridge, RefusesToGiveUpItsDevice) {
  Bridge bridge(options);
  const auto shared = bridge.shared_buffer<float>("shared", 4);
  shared.fill(3);
  Device other;
  const auto managed = other.buffer<float>("managed", 4);
  managed.fill(2);
  const auto is_refused = [](const auto& move) {
    return fails_with(ErrorCode::invalid_argument, {"belongs to a Bridge"}, move);
  };
  EXPECT_TRUE(is_refused([&] { const Device taken = std::move(bridge.device()); }));
  EXPECT_TRUE(is_refused([&] { other = std::move(bridge.device()); }));
  EXPECT_TRUE(is_refused([&] { bridge.device() = std::move(other); }));
  EXPECT_EQ(shared.read(), std::vector<float>(4, 3));
  EXPECT_EQ(managed.read(), std::vector<float>(4, 2));
}

TEST_F(ABridge, KeepsItsObjectsFromAnotherDevice) {
  Bridge bridge(options);
  Device other;
  const Program program = other.program_from_text({"take.cl",
                                                   "kernel void take_buffer(global float* a) { *a = 1; }\n"
                                                   "kernel void take_image(read_only image2d_t a) {}"});
  const auto shared = bridge.shared_buffer<float>("shared", 4);
  const SharedTexture texture = bridge.shared_texture("texture", {{2, 2}});
  const auto managed = other.buffer<float>("managed", 4);
  managed.fill(2);
  const auto is_refused = [](const std::string& name, const auto& use) {
    return fails_with(ErrorCode::invalid_argument, {"'" + name + "' belongs to another Device"}, use);
  };
  EXPECT_TRUE(is_refused("shared", [&] { program["take_buffer"].run(1, shared); }));
  EXPECT_TRUE(is_refused("texture", [&] { program["take_image"].run(1, texture); }));
  EXPECT_TRUE(is_refused("shared", [&] { detail::watch_for_changes(other, std::array{Arg(shared)}); }));
  EXPECT_TRUE(is_refused("managed", [&] { shared.copy_from(managed); }));
  EXPECT_TRUE(is_refused("managed", [&] { shared.copy_to(managed); }));
  EXPECT_EQ(shared.read(), std::vector<float>(4, 0));
  EXPECT_EQ(managed.read(), std::vector<float>(4, 2));
}

TEST_F(ABridge, SharesAnArrayOfATypeChosenAtRunTime) {
  Bridge bridge(options);
  const Kernel count = bridge.device().program_from_text(
      {"count.cl", "kernel void count(global uint* a) { a[get_global_id(0)] = get_global_id(0); }"})["count"];
  const DynamicSharedBuffer words = bridge.shared_buffer("words", {ScalarKind::unsigned_integer, 4, 4}, 3);
  count.run(words.size(), words);
  EXPECT_EQ(gl_words(bridge.gl().read(words), 3), (Words{0, 1, 2}));
  const DynamicSharedBuffer floats = bridge.shared_buffer("floats", {ScalarKind::floating, 4, 4}, 3);
  EXPECT_TRUE(fails_with(ErrorCode::argument_mismatch, {"'floats'"}, [&] { count.run(3, floats); }));
}

TEST_F(ABridge, LetsOtherThreadsAndContextsOnlyDropHandles) {
  context.reset();
  const gl::HeadlessContext own;
  Bridge bridge(options);
  auto first = bridge.shared_buffer<float>("first", 4);
  auto second = bridge.shared_buffer<float>("second", 4);
  first.fill(1);
  std::thread([&] {
    EXPECT_TRUE(fails_with(ErrorCode::wrong_thread, {"'first'"}, [&] { first.read(); }));
    first = {};
  }).join();
  {
    const gl::HeadlessContext other;
    EXPECT_TRUE(
        fails_with(ErrorCode::graphics, {"'second'", "not current"}, [&] { bridge.gl().read(second); }));
    second = {};
  }
  own.make_current();
  EXPECT_EQ(bridge.device().stats().shared, 32U);
  bridge.end_frame();
  EXPECT_EQ(bridge.device().stats().shared, 0U);
}

TEST_F(ABridge, IsHeldToRulesThatTheTestDriverReallyEnforces) {
  Bridge bridge(options);
  const auto words = bridge.shared_buffer<std::uint32_t>("words", 1);
  const std::uint32_t one = 1;
  const cl_mem kept_too_long = words.for_opencl();
  const gl::Name name = bridge.gl().read(words);
  clEnqueueFillBuffer(bridge.device().queue(), kept_too_long, &one, 4, 0, 4, 0, nullptr, nullptr);
  EXPECT_THAT(driver.take_breach(), HasSubstr("outside acquire"));

  words.fill(2);
  EXPECT_NE(gl_words(name, 1), Words{2});
  glNamedBufferSubData(name, 0, 4, &one);
  bridge.gl().read(words);
  EXPECT_THAT(driver.take_breach(), HasSubstr("GL wrote"));

  const gl::Buffer resized = gl::create_buffer();
  gl::Buffer deleted = gl::create_buffer();
  const auto import = [&](const gl::Buffer& buffer) {
    glNamedBufferData(buffer.get(), 4, nullptr, GL_DYNAMIC_DRAW);
    return ClMemory(clCreateFromGLBuffer(bridge.device().context(), 0, buffer.get(), nullptr));
  };
  const ClMemory first = import(resized);
  glNamedBufferData(resized.get(), 8, nullptr, GL_DYNAMIC_DRAW);
  clEnqueueAcquireGLObjects(bridge.device().queue(), 1, std::array{first.get()}.data(), 0, nullptr, nullptr);
  EXPECT_THAT(driver.take_breach(), HasSubstr("specified again"));
  ClMemory second = import(deleted);
  deleted.reset();
  second.reset();
  EXPECT_THAT(driver.take_breach(), HasSubstr("deleted while it was imported"));
}

}  // namespace
}  // namespace tandem::test
