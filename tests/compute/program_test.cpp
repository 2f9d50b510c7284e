#include <support/scratch.hpp>
#include <tandem/compute/detail/cl_handle.hpp>

#include "fixture.hpp"
#include "program/kernel_source.hpp"

#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/compute/detail/weak_program.hpp>

namespace tandem::test {

class Building : public testing::Test {
 protected:
  Cell result_of(const Kernel& kernel) {
    const auto out = device.buffer<Cell>("out", 1);
    kernel.run(1, out);
    return out.read()[0];
  }

  const std::string body = "kernel void put(global uint* out) { out[0] = VALUE; }\n";
  Scratch scratch;
  Device device;
};

TEST_F(Building, AnErrorNamesTheFileAndLineThroughIncludes) {
  scratch.write("good.h", "// one\n// two\n");
  scratch.write("lib/bad.h", "\n\nint broken(void) { return unknown_a; }\n");
  const auto main = scratch.write("main.cl",
                                  "#if 0\n#include \"good.h\"\n#include \"absent.h\"\n#endif\n"
                                  "int f(void) { return unknown_b; }\n#include \"lib/bad.h\"\n"
                                  "int g(void) { return unknown_c; }\n");
  EXPECT_TRUE(fails_with(ErrorCode::build_failed, {"main.cl:5:", "lib/bad.h:3:", "main.cl:7:", "unknown_a"},
                         [&] { device.program(main, {.defines = {{"A", "1"}}}); }));
}

TEST_F(Building, ALogThatIgnoresLineMarksIsGivenTheRealFilesAndLines) {
  static constexpr std::array<EmbeddedFile, 1> embedded = {{{"bad.h", "one\ntwo\n"}}};
  const ProgramOptions options{.defines = {{"A", "1"}}, .embedded = embedded};
  const std::string text =
      detail::KernelSource(options).expand(SourceText{"main.cl", "a\n#include \"bad.h\"\nc\n"});
  EXPECT_EQ(detail::with_real_lines(
                "<kernel>:3:1: a\n<kernel>:7:2: two\n<kernel>:9:3: c <kernel>:1:9 <kernel>:", text),
            "main.cl:1:1: a\nbad.h:2:2: two\nmain.cl:3:3: c <kernel>:1:9 <kernel>:");
}

TEST_F(Building, TakesDefinesAndIncludesFromEverywhere) {
  static constexpr std::array<EmbeddedFile, 1> embedded = {{{"inside.h", "#define C 300\n"}}};
  scratch.write("src/beside.h",
                "\xEF\xBB\xBF#pragma once\r\n#include \"main.cl\"\r\nuint a(void) { return 1; }\r\n");
  scratch.write("far away/other.h", "#define B 20");
  const auto main = scratch.write("src/main.cl",
                                  "#include \"beside.h\"\n # include <other.h>\n#include \"beside.h\"\n"
                                  "/*\n#include \"beside.h\"\n*/\n#include \"inside.h\" /* a\n b */\n" +
                                      body);
  const Program program = device.program(main, {.defines = {{"VALUE", "a() + B + C + 4000"}},
                                                .include_paths = {scratch / "far away"},
                                                .embedded = embedded});
  EXPECT_EQ(result_of(program["put"]), 4321U);
  EXPECT_THAT(program.files(),
              testing::ElementsAre(main, scratch / "src/beside.h", scratch / "far away/other.h"));
}

TEST_F(Building, ARebuildReachesKernelsAndAFailedOneKeepsTheLastGood) {
  scratch.write("value.h", "#define VALUE 1\n");
  const Program program = device.program(scratch.write("main.cl", "#include \"value.h\"\n" + body));
  const Kernel put = program["put"];
  scratch.write("value.h", "#define VALUE 2\n");
  program.rebuild();
  EXPECT_EQ(result_of(put), 2U);

  const auto fails = [&](const char* text, const char* why) {
    scratch.write("main.cl", text);
    return fails_with(ErrorCode::build_failed, {why}, [&] { program.rebuild(); });
  };
  EXPECT_TRUE(fails("oops", "main.cl:1:"));
  EXPECT_TRUE(fails("kernel void other(int unused) {}", "no longer has the kernel 'put'"));
  EXPECT_TRUE(fails("kernel void put(global uint* out, float more) {}", "parameters of the kernel 'put'"));
  EXPECT_EQ(result_of(put), 2U);
}

TEST_F(Building, ARebuildThatCannotLaunchGivesWayToTheLastThatCould) {
  const auto write = [&](int value, const std::string& attribute, const std::string& qualifier = "") {
    return scratch.write("main.cl", "#define VALUE " + std::to_string(value) + "\n" + body + "kernel " +
                                        attribute + " void rare(" + qualifier + " global uint* out) {}");
  };
  const Program program = device.program(write(1, ""));
  const auto out = device.buffer<Cell>("out", 1);
  const auto failure = [&] { return detail::WeakProgram(program).launch_failure(); };
  program["rare"].run(1, out);

  // Each of these builds launches one kernel well, and only later fails to launch the other.
  for (const int value : {2, 3}) {
    write(value, "__attribute__((reqd_work_group_size(64, 1, 1)))");
    program.rebuild();
    EXPECT_EQ(result_of(program["put"]), value);
  }
  EXPECT_EQ(failure(), "");
  program["rare"].run(1, out);
  EXPECT_THAT(failure(), testing::HasSubstr("'rare' cannot run over 1 in groups of 64"));
  EXPECT_EQ(result_of(program["put"]), 1U);

  write(4, "", "const");
  program.rebuild();
  EXPECT_EQ(failure(), "");
  EXPECT_TRUE(fails_with(ErrorCode::argument_mismatch, {"given 0"}, [&] { program["rare"].run(1); }));
  EXPECT_EQ(result_of(program["put"]), 4U) << "a launch that no build can run is the program's own error";
  program["rare"].run(1, overwrite(out));
  EXPECT_THAT(failure(), testing::HasSubstr("cannot overwrite"));
  EXPECT_EQ(result_of(program["put"]), 1U);
}

TEST_F(Building, ARebuildThatTakesTooMuchLocalMemoryIsRefused) {
  const char* greedy =
      "kernel void put(global uint* out) { volatile local uint all[1 << 22]; all[*out] = 5; *out = all[0]; }";
  const ClProgram plain(clCreateProgramWithSource(device.context(), 1, &greedy, nullptr, nullptr));
  if (clBuildProgram(plain.get(), 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS) {
    const ClKernel kernel(clCreateKernel(plain.get(), "put", nullptr));
    cl_ulong stated = 0;
    clGetKernelWorkGroupInfo(kernel.get(), device.info().id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof stated, &stated,
                             nullptr);
    if (stated == 0)
      GTEST_SKIP() << "this driver, like PoCL 6.0, does not say how much local memory a kernel declares";
  }

  const Program program =
      device.program(scratch.write("main.cl", "kernel void put(global uint* out) { *out = 1; }"));
  EXPECT_EQ(result_of(program["put"]), 1U);
  scratch.write("main.cl", greedy);
  EXPECT_TRUE(fails_with(ErrorCode::build_failed, {}, [&] { program.rebuild(); }));
  EXPECT_EQ(result_of(program["put"]), 1U);
}

TEST_F(Building, AMissingFileOrKernelIsNamed) {
  EXPECT_TRUE(fails_with(ErrorCode::file_missing, {"absent.cl"}, [&] { device.program("absent.cl"); }));
  const Program program = device.program_from_text({"text", body}, {.defines = {{"VALUE", "1"}}});
  EXPECT_TRUE(
      fails_with(ErrorCode::invalid_argument, {"no kernel 'pot'", "It has: put"}, [&] { program["pot"]; }));
}

TEST(Kernels, OneThatIsNamedLikeABuiltInFunctionGetsAHint) {
  Device device;
  if (device.info().platform != "Portable Computing Language")
    GTEST_SKIP() << "only PoCL renames such a kernel";
  const Program program = device.program_from_text({"names.cl",
                                                    "kernel void step(global int* a) { *a = 1; }\n"
                                                    "kernel void mix(global int* a) { *a = 2; }\n"
                                                    "kernel void length(global int* a) { *a = 3; }\n"});
  for (const std::string name : {"step", "mix", "length"}) {
    EXPECT_TRUE(fails_with(ErrorCode::invalid_argument,
                           {"'" + name + "' is the name of a built-in", "another name"},
                           [&] { program[name]; }));
  }
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"It has: "}, [&] { program["absent"]; }));
}

TEST(Devices, TheBestIsACardWithItsOwnMemory) {
  const std::vector<DeviceInfo> devices = {
      {.index = 0, .kind = DeviceKind::cpu, .name = "Big CPU", .compute_units = 256, .clock_mhz = 5000},
      {.index = 1,
       .kind = DeviceKind::gpu,
       .name = "Iris",
       .compute_units = 96,
       .clock_mhz = 900,
       .shares_host_memory = true},
      {.index = 2, .kind = DeviceKind::gpu, .name = "RTX 4060", .compute_units = 24, .clock_mhz = 900}};
  EXPECT_EQ(choose_device(devices).index, 2U);
  EXPECT_EQ(choose_device(devices, "0").index, 0U);
  EXPECT_EQ(choose_device(devices, "iRIS").index, 1U);
  EXPECT_EQ(choose_device(devices, "4060").index, 2U);
  EXPECT_TRUE(fails_with(ErrorCode::no_device, {"'7'", "1  Iris"}, [&] { choose_device(devices, "7"); }));
}

TEST(Statuses, HaveTheNamesOfTheSpecification) {
  EXPECT_EQ(cl_status_name(0), "CL_SUCCESS");
  EXPECT_EQ(cl_status_name(-2), "CL_DEVICE_NOT_AVAILABLE");
  EXPECT_EQ(cl_status_name(-72), "CL_MAX_SIZE_RESTRICTION_EXCEEDED");
  EXPECT_EQ(cl_status_name(-1001), "CL_PLATFORM_NOT_FOUND_KHR");
  EXPECT_EQ(cl_status_name(-9999), "error -9999");
}

}  // namespace tandem::test
