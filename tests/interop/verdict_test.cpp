// The probe program, the cache of its verdicts, and the check at each start.

#include <csignal>

#include <support/virtual_display.hpp>

#include <tandem/interop/detail/gl/context.hpp>
#include "probe/verdict_cache.hpp"

#include "probe/protocol.hpp"
#include "rig.hpp"

namespace tandem::test {
namespace {

class Verdicts : public SharingDriver {
 protected:
  Verdict start() { return Bridge(options).verdicts()[0]; }
  std::filesystem::path only_record() { return std::filesystem::directory_iterator(cache.path())->path(); }

  void age_by_two_days() {
    detail::CacheRecord record = detail::decode_record(read_file(only_record())).value();
    record.written -= 2 * 24 * 60 * 60;
    write_file(only_record(), encode(record));
  }

  Outcome run_probe(std::vector<std::string> arguments) {
    return run_beside({"tandem-probe", std::move(arguments), with_cache_in(cache.path())});
  }
};

TEST_F(Verdicts, AreCachedUntilTheDriverChangesOrTheUserAsks) {
  const Verdict fresh = start();
  EXPECT_TRUE(fresh.works && !fresh.is_cached);
  EXPECT_GT(fresh.hand_over.count(), 0);
  age_by_two_days();
  EXPECT_TRUE(start().is_cached);
  EXPECT_EQ(probes_started(), 1U);

  options.probe.reprobe = true;
  EXPECT_FALSE(start().is_cached);
  options.probe.reprobe = false;
  driver.behaviour().driver_version = "next";
  EXPECT_FALSE(start().is_cached);
  EXPECT_EQ(probes_started(), 3U);
}

TEST_F(Verdicts, OfFailureExpire) {
  break_call("clCreateFromGL", CL_INVALID_GL_OBJECT);
  const Verdict fresh = start();
  driver.inject({});
  const Verdict cached = start();
  EXPECT_TRUE(cached.is_cached && !cached.works);
  EXPECT_EQ(std::tie(cached.stage, cached.code, cached.reason, cached.advice),
            std::tie(fresh.stage, fresh.code, fresh.reason, fresh.advice));
  age_by_two_days();
  EXPECT_TRUE(start().works);
}

TEST_F(Verdicts, AreNotStoredForAFullDevice) {
  driver.behaviour().memory = {.capacity = gib, .taken_by_others = gib};
  EXPECT_EQ(start().reason, "allocation returned CL_MEM_OBJECT_ALLOCATION_FAILURE");
  driver.behaviour().memory = {};
  EXPECT_TRUE(start().works);
}

TEST_F(Verdicts, InADamagedOrUnwritableCacheAreAMiss) {
  break_call("shared context", CL_INVALID_OPERATION);
  start();
  const std::string whole = read_file(only_record());
  for (const std::string& damaged :
       {std::string(), whole.substr(0, whole.size() / 2), std::string("[1, 2]")}) {
    write_file(only_record(), damaged);
    EXPECT_FALSE(start().is_cached);
  }
  EXPECT_TRUE(start().is_cached);
  options.probe.cache_directory = only_record() / "under a file";
  EXPECT_EQ(start().code, CL_INVALID_OPERATION);
}

TEST(ProbeProtocol, AFieldOfTheWrongKindVoidsItsMessageOrRecord) {
  const std::string record = encode(detail::CacheRecord{.written = 777});
  ASSERT_TRUE(detail::decode_record(record));
  for (const std::string wrong : {"184467440737095516150", "9223372036854775808", "1.5", "\"1\"", "null"}) {
    const std::vector<detail::ProbeMessage> messages = detail::decode_messages(
        "@tandem-probe [4,\"\"," + wrong + ",\"\"]\n@tandem-probe [4,\"\",-7,\"\"]\n");
    ASSERT_EQ(messages.size(), 1U) << wrong;
    EXPECT_EQ(messages[0].number, -7);
    EXPECT_FALSE(detail::decode_record(std::string(record).replace(record.find("777"), 3, wrong))) << wrong;
  }
}

TEST_F(Verdicts, AreCheckedWithRealDataAtEachStart) {
  start();
  sharing().copies_to_gl = 1;
  expect_right_picture(TransportKind::host_copy, "stale, though every call succeeded in the check at start");
  EXPECT_EQ(probes_started(), 1U);
  EXPECT_FALSE(start().works);
  EXPECT_EQ(probes_started(), 2U);
}

TEST_F(Verdicts, AreProbedAfreshAfterAStartThatDied) {
  const auto start_child = [&] { return run_beside({"start-bridge", {cache.path().string()}}); };
  EXPECT_THAT(start_child().output, HasSubstr("gl-sharing: real data"));
  break_call("clEnqueueAcquire", 0, Mishap::crash);
  EXPECT_EQ(start_child().status, -SIGSEGV);
  EXPECT_THAT(start_child().output, HasSubstr("host-copy: gl-sharing: acquire crashed"));
}

TEST_F(Verdicts, WithoutTheProbeProgramMeanHostCopyAndSayWhy) {
  options.probe.program = cache / "absent";
  EXPECT_THAT(expect_right_picture(TransportKind::host_copy, "absent").advice, HasSubstr("tandem-probe"));
  EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
}

TEST_F(Verdicts, OfAProbeThatExitsAtOnceMeanHostCopyAndSayWhy) {
  options.probe.program = "false";
  EXPECT_THAT(start().reason, HasSubstr("exited with status 1"));
  EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
}

TEST_F(Verdicts, OfAGlxProgramAreProbedOnX11InAWaylandSession) {
  if (!VirtualDisplay::is_available()) GTEST_SKIP() << "Xvfb is not installed";
  context.reset();
  const VirtualDisplay display;
  context = probe::ProbeContext::windowed();
  ASSERT_TRUE(context);
  // This stands in for a GLFW that takes Wayland unless the session is said to be X11's.
  const Scratch folder;
  std::filesystem::create_symlink(executable_directory() / "tandem-probe", folder / "probe.real");
  options.probe.program = folder.write("probe", R"(#!/bin/sh
    [ "$XDG_SESSION_TYPE" = x11 ] || unset DISPLAY
    exec "$0.real" "$@")");
  std::filesystem::permissions(options.probe.program, std::filesystem::perms::owner_all);
  expect_right_picture(TransportKind::gl_sharing, "intact");
  context.reset();
}

TEST(Counterpart, OfADeviceIsFoundInAListOfAnotherLength) {
  const std::vector<DeviceInfo> devices{{.name = "Radeon"}, {.name = "RTX"}, {.name = "RTX"}};
  EXPECT_EQ(detail::find_counterpart(devices, 2, "RTX"), &devices[2]);
  EXPECT_EQ(detail::find_counterpart(devices, 0, "RTX"), &devices[1]);
  EXPECT_EQ(detail::find_counterpart(devices, 7, "Radeon"), &devices.front());
  EXPECT_EQ(detail::find_counterpart(devices, 0, "Iris"), nullptr);
}

TEST_F(Verdicts, AgainstANamedTransportAreAnError) {
  break_call("clEnqueueAcquire", CL_OUT_OF_HOST_MEMORY);
  options.transport = TransportKind::gl_sharing;
  EXPECT_TRUE(fails_with(ErrorCode::transport, {"gl-sharing", "acquire returned CL_OUT_OF_HOST_MEMORY"},
                         [&] { start(); }));
  options.transport = TransportKind::host_copy;
  start();
  EXPECT_EQ(probes_started(), 1U);
}

TEST_F(Verdicts, PairTheDeviceThatTheSharingQueryNames) {
  if (!is_on_pocl()) GTEST_SKIP() << "only PoCL can be told to offer two devices";
  const auto start_with_two_devices = [&](const std::string& folder) {
    return run_beside({"start-bridge", {(cache / folder).string()}, {{"POCL_DEVICES", "basic pthread"}}})
        .output;
  };
  EXPECT_THAT(start_with_two_devices("named"), HasSubstr("device 0, gl-sharing"));
  EXPECT_THAT(start_with_two_devices("named"), HasSubstr("device 0, gl-sharing"));
  EXPECT_EQ(probes_started(), 2U);
}

TEST_F(Verdicts, AreProbedUnderEveryLayer) {
  const std::string layers = std::string(std::getenv("OPENCL_LAYERS")) + ":/no/second/layer.so";
  const std::filesystem::path spy =
      cache.write("bin/tandem-probe", "#!/bin/sh\necho \"$OPENCL_LAYERS\" >&2\n");
  std::filesystem::permissions(spy, std::filesystem::perms::owner_all);
  std::filesystem::copy(executable_directory() / "start-bridge", cache / "bin");
  EXPECT_THAT(
      run_beside({cache / "bin/start-bridge", {cache.path().string()}, {{"OPENCL_LAYERS", layers}}}).output,
      HasSubstr(":/no/second/layer.so"));
}

TEST_F(Verdicts, ArePrintedForABugReportAndAsJson) {
  break_call("clEnqueueAcquire", CL_OUT_OF_HOST_MEMORY);
  const Outcome table = run_probe({"--headless"});
  EXPECT_EQ(table.status, 0);
  for (const std::string& part :
       {choose_device(list_devices()).driver, gl::context_info().renderer,
        std::string(headless_window_system_name), std::string("acquire returned CL_OUT_OF_HOST_MEMORY"),
        std::string(" ms"), std::string("will use host-copy")}) {
    EXPECT_THAT(table.output, HasSubstr(part));
  }
  driver.inject({});
  EXPECT_THAT(run_probe({"--headless", "--json"}).output, HasSubstr(R"("chosen": "gl-sharing")"));
  EXPECT_EQ(run_probe({"--no-such-flag"}).status, 2);
  EXPECT_THAT(run_probe({"--device", "no such card"}).errors, HasSubstr("no OpenCL device matches"));
}

}  // namespace
}  // namespace tandem::test
