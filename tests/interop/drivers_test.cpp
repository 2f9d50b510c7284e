// What drivers really do, one behaviour a test. Each must end in the right picture and the true reason.

#include <CL/cl_gl.h>

#include <csignal>

#include <support/virtual_display.hpp>

#include "rig.hpp"

namespace tandem::test {
namespace {

using namespace std::chrono_literals;
using ADriverThat = SharingDriver;
constexpr TransportKind by_sharing = TransportKind::gl_sharing;
constexpr TransportKind by_copies = TransportKind::host_copy;

bool has_ended(int process) { return process != 0 && kill(process, 0) != 0; }

TEST_F(ADriverThat, IsPoclAndEndsTheProcessOnImport) {
  if (!is_on_pocl()) GTEST_SKIP() << "the driver is not PoCL";
  sharing() = {};
  expect_right_picture(by_copies, "gl-sharing: import ended the process");
}

TEST_F(ADriverThat, ListsSharingButIsOutOfHostMemoryOnAcquire) {
  break_call("clEnqueueAcquire", CL_OUT_OF_HOST_MEMORY);
  const Verdict verdict =
      expect_right_picture(by_copies, "gl-sharing: acquire returned CL_OUT_OF_HOST_MEMORY");
  EXPECT_EQ(verdict.stage, "acquire");
  EXPECT_EQ(verdict.code, CL_OUT_OF_HOST_MEMORY);
}

TEST_F(ADriverThat, SharesWithoutListingIt) {
  sharing().listed = false;
  expect_right_picture(by_sharing, "intact");
  options.disabled_workarounds = {"ignore-extension-list"};
  expect_right_picture(by_copies, "does not list cl_khr_gl_sharing");
}

TEST_F(ADriverThat, IsOnAnotherCardThanGl) {
  driver.behaviour().discrete = true;
  sharing().other_card = true;
  const Verdict verdict = expect_right_picture(by_copies, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR");
  EXPECT_THAT(verdict.advice, HasSubstr("not on OpenCL's card"));

  Bridge bridge(options);
  const Reservation target = bridge.reserve("target", 8 * mib);
  const auto bytes = bridge.untyped_shared_buffer("bytes", mib);
  EXPECT_FALSE(bridge.is_one_card());
  EXPECT_EQ(bridge.device().stats().used(), mib);
  EXPECT_EQ(bridge.device().stats().other_card, 9 * mib);
}

TEST_F(ADriverThat, RefusesTheContextWithACodeOutsideTheSpecification) {
  break_call("shared context", -9999);
  expect_right_picture(by_copies, "context creation returned error -9999");
}

TEST_F(ADriverThat, SharesOnlyUnderOneWindowSystem) {
  if (!VirtualDisplay::is_available()) GTEST_SKIP() << "Xvfb is not installed";
  sharing().refuses_egl = true;
  expect_right_picture(by_copies, "context creation returned CL_INVALID_OPERATION");

  context.reset();
  const VirtualDisplay display;
  context = probe::ProbeContext::windowed();
  ASSERT_TRUE(context);
  expect_right_picture(by_sharing, "intact");

  sharing() = {.emulated = true, .refuses_glx = true};
  options.probe.reprobe = true;
  expect_right_picture(by_copies, "context creation returned CL_INVALID_OPERATION");
  context.reset();
}

TEST_F(ADriverThat, FindsNoDeviceIfFirstAskedAfterGl) {
  driver.behaviour().blind_after_gl = true;
  EXPECT_TRUE(fails_with(ErrorCode::no_driver, {"list_devices() before creating the OpenGL context"},
                         [&] { Bridge{options}; }));
  context.reset();
  list_devices();
  context = probe::ProbeContext::headless(std::nullopt);
  expect_right_picture(by_sharing, "intact");
}

TEST_F(ADriverThat, CrashesInTheContextQuery) {
  if (!is_on_pocl()) GTEST_SKIP() << "only PoCL can be told to offer two devices";
  break_call("clGetGLContextInfoKHR", 0, Mishap::crash);
  // The query is made only where there is a choice of devices.
  const Outcome start =
      run_beside({"start-bridge", {cache.path().string()}, {{"POCL_DEVICES", "basic pthread"}}});
  EXPECT_EQ(start.status, 0) << start.errors;
  EXPECT_THAT(start.output, HasSubstr("gl-sharing: real data"));
  EXPECT_EQ(probes_started(), 2U);
}

TEST_F(ADriverThat, CrashesInContextCreation) {
  break_call("shared context", 0, Mishap::crash);
  expect_right_picture(by_copies,
                       "context creation crashed: the probe " + ExitStatus{.signal = SIGSEGV}.describe());
}

TEST_F(ADriverThat, AbortsOnImport) {
  break_call("clCreateFromGL", 0, Mishap::abort);
  expect_right_picture(by_copies, "import crashed: the probe " + ExitStatus{.signal = SIGABRT}.describe());
}

TEST_F(ADriverThat, HangsOnAcquire) {
  break_call("clEnqueueAcquire", 0, Mishap::hang);
  options.probe.patience = 1s;
  EXPECT_TRUE(expect_right_picture(by_copies, "acquire did not return in time").is_provisional);
  EXPECT_TRUE(has_ended(driver.child("tandem-probe").id));
  EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
}

TEST_F(ADriverThat, HangsInContextCreation) {
  break_call("shared context", 0, Mishap::hang);
  options.probe.deadline = 2s;
  expect_right_picture(by_copies, "did not return in time");
  EXPECT_TRUE(has_ended(driver.child("tandem-probe").id));
  // Killing a child may take two seconds more.
  EXPECT_LE(ProbeOptions().deadline + 2s, 15s);
}

TEST_F(ADriverThat, HangsOnImportingOneFormat) {
  sharing().odd_format = GL_R32F;
  sharing().odd_format_mishap = Mishap::hang;
  options.probe.patience = 1s;
  options.probe.deadline = 60s;
  const Verdict verdict = expect_right_picture(by_sharing, "r32f: import did not return in time");
  ASSERT_EQ(verdict.copied_textures.size(), 2U);
  EXPECT_EQ(verdict.copied_textures[1].format, TexelFormat::r32f);
  EXPECT_TRUE(has_ended(driver.child("tandem-probe").id));
}

TEST_F(ADriverThat, HangsOnMoreFormatsThanThereIsTimeFor) {
  // A first probe leaves the kernels compiled, so that the deadline goes to the hangs.
  expect_right_picture(by_sharing, "intact");
  options.probe.reprobe = true;
  sharing().odd_format_mishap = Mishap::hang;
  options.probe.patience = 2s;
  options.probe.deadline = 6s;
  EXPECT_GE(expect_right_picture(by_sharing, "did not return in time").copied_textures.size(), 12U);
}

TEST_F(ADriverThat, RefusesEveryImport) {
  options.probe.reprobe = true;
  for (const cl_int code : {CL_INVALID_GL_OBJECT, CL_INVALID_CONTEXT, CL_MEM_OBJECT_ALLOCATION_FAILURE}) {
    break_call("clCreateFromGL", code);
    EXPECT_FALSE(expect_right_picture(by_copies, "import returned " + cl_status_name(code)).is_provisional);
  }
}

TEST_F(ADriverThat, SharesFewFormatsAndTakesTheSizeOfTheBoundTexture) {
  sharing().odd_format_mishap = Mishap::refuse;
  sharing().takes_size_of_bound_texture = true;
  EXPECT_EQ(expect_right_picture(by_sharing, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR").copied_textures.size(),
            2 * all_texel_formats.size() - 2);
  // The buffer and the one texture that is not copied, after the check at start.
  EXPECT_EQ(driver.counters().imports, 3U);

  options.disabled_workarounds = {"bind-before-import"};
  EXPECT_EQ(expect_right_picture(by_sharing, "rgba8").copied_textures.size(), 2 * all_texel_formats.size());
}

TEST_F(ADriverThat, ReadsTexturesWithMipLevelsAsZeros) {
  sharing().mipmaps_read_as_zeros = true;
  expect_right_picture(by_sharing, "intact");

  const gl::Texture texture = gl::create_texture(GL_TEXTURE_2D);
  glTextureStorage2D(texture.get(), 2, GL_RGBA8, 2, 2);
  const auto read_in_opencl = [&] {
    const Words texels{1, 2, 3, 4};
    glTextureSubImage2D(texture.get(), 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    Words found(4);
    Bridge(options).import_texture("mipmapped", texture.get()).read(std::as_writable_bytes(std::span(found)));
    return found;
  };
  EXPECT_EQ(read_in_opencl(), (Words{1, 2, 3, 4}));
  options.disabled_workarounds = {"copy-mipmapped-textures"};
  EXPECT_EQ(read_in_opencl(), Words(4));
}

TEST_F(ADriverThat, GivesStaleDataAfterOnlyAFlush) {
  // GL's entry points take no context, so this one finds the driver through statics.
  static TestDriver* listener = nullptr;
  static PFNGLFINISHPROC real_finish = nullptr;
  const auto run_on_busy_gpu = [&] {
    // The probe and the check at start find an idle GPU, which hides the fault.
    sharing().needs_gl_finish = false;
    Bridge bridge(options);
    sharing().needs_gl_finish = true;
    listener = &driver;
    real_finish = std::exchange(glFinish, [] {
      ++listener->counters().gl_finishes;
      real_finish();
    });
    const Words picture = Scene(bridge).run(3);
    glFinish = real_finish;
    return picture;
  };
  sharing().lists_gl_event = true;
  EXPECT_EQ(run_on_busy_gpu(), Scene::expected(3));
  options.disabled_workarounds = {"finish-before-acquire"};
  EXPECT_NE(run_on_busy_gpu(), Scene::expected(3));
}

TEST_F(ADriverThat, SucceedsButMovesDataOnlyOnce) {
  options.probe.reprobe = true;
  sharing().copies_to_cl = 1;
  expect_right_picture(by_copies, "data from GL arrived wrong or stale");
  sharing() = {.emulated = true, .copies_to_gl = 1};
  expect_right_picture(by_copies, "data from OpenCL arrived wrong or stale");
}

TEST_F(ADriverThat, ImportsRgbaAsBgra) {
  sharing().rgba8_is_bgra = true;
  EXPECT_TRUE(expect_right_picture(by_sharing, "intact").copied_textures.empty());
  // What is rescued from such an image must be put back in order.
  driver.inject({.call = "clEnqueueRelease", .nth = 5});
  expect_right_picture(by_copies, "release returned");
}

TEST_F(ADriverThat, ImportsRgbaAsBgraAndOnceRefusesToSaySo) {
  sharing().rgba8_is_bgra = true;
  Bridge bridge(options);
  const SharedTexture texture = bridge.shared_texture("texel", {{1, 1}, TexelFormat::rgba8});
  const Words written{0x11223344};
  texture.write(std::as_bytes(std::span(written)));
  driver.inject({.call = "clGetImageInfo"});
  Words read(1);
  texture.read(std::as_writable_bytes(std::span(read)));
  EXPECT_EQ(driver.counters().faults, 1U);
  EXPECT_EQ(read, written);
}

TEST_F(ADriverThat, RefusesEveryQueryIsNotTakenForMissing) {
  for (const char* query : {"clGetDeviceIDs", "clGetDeviceInfo"}) {
    break_call(query, CL_OUT_OF_HOST_MEMORY);
    EXPECT_TRUE(fails_with(ErrorCode::driver, {"CL_OUT_OF_HOST_MEMORY"}, [] { list_devices(); }));
  }
}

TEST_F(ADriverThat, CannotImportDepth) {
  const gl::Texture depth = gl::create_texture(GL_TEXTURE_2D);
  glTextureStorage2D(depth.get(), 1, GL_DEPTH_COMPONENT32F, 4, 4);
  Bridge bridge(options);
  EXPECT_TRUE(fails_with(ErrorCode::unsupported, {"'depth'", "GL_R32F"},
                         [&] { bridge.import_texture("depth", depth.get()); }));
  EXPECT_EQ(bridge.status().active, by_sharing);
}

TEST_F(ADriverThat, HangsInEveryCallOnceItHasBeenFull) {
  driver.behaviour().discrete = true;
  driver.behaviour().memory = {.capacity = 8 * mib,
                               .stated_size = gib,
                               .when_full = WhenFull::hang_later,
                               .full_code = CL_OUT_OF_RESOURCES};
  // The shared buffer is dropped while the error unwinds, and must not call the driver then.
  const Outcome ended =
      run_beside({"start-bridge", {cache.path().string(), "fill-device"}, leaking_on_purpose()});
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.output, HasSubstr("gl-sharing: real data"));
  EXPECT_THAT(ended.errors, HasSubstr("the device is lost"));
  // The hung driver's objects are leaked on purpose.
  driver.take_breach();
}

TEST_F(ADriverThat, CrashesIfItsContextOutlivesGl) {
  sharing().crashes_without_gl = true;
  expect_right_picture(by_sharing, "intact");

  // A program that gets the order wrong leaks, so it has a process of its own.
  const Outcome careless =
      run_beside({"start-bridge", {cache.path().string(), "close-gl-first"}, leaking_on_purpose()});
  EXPECT_EQ(careless.status, 0);
  EXPECT_THAT(careless.errors, HasSubstr("Destroy the Bridge before the context"));
  EXPECT_THAT(driver.take_breach(), HasSubstr("unreleased"));
  const Outcome unprotected = run_beside({"start-bridge",
                                          {cache.path().string(), "close-gl-first"},
                                          {{"TANDEM_DISABLE_WORKAROUNDS", "leak-without-gl"}}});
  EXPECT_EQ(unprotected.status, -SIGSEGV);
}

}  // namespace
}  // namespace tandem::test
