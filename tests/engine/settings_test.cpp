#include <fmt/format.h>

#include <support/studio.hpp>

#include "app/command_line.hpp"
#include "app/session.hpp"
#include "app/settings.hpp"
#include "util/internals.hpp"

namespace tandem::test {

/// Flags, settings files and parameters, none of which needs a device.
class Settings : public testing::Test {
 protected:
  Settings() { setenv("XDG_CONFIG_HOME", scratch.path().string().c_str(), 1); }

  AppOptions parse(std::vector<const char*> words) {
    words.insert(words.begin(), "demo");
    const AppInfo program{.name = "demo", .arguments = {{"file"}, {"--describe"}, {"--raw", "", "WxHxD"}}};
    const Logger log([this](LogLevel level, std::string_view text) {
      if (level == LogLevel::warning) warnings.emplace_back(text);
    });
    return engine::parse_command_line(program, static_cast<int>(words.size()), words.data(), log).options;
  }

  Scratch scratch;
  std::vector<std::string> warnings;
};

TEST_F(Settings, FlagsFillTheOptions) {
  const AppOptions options = parse({"--set",
                                    "a=1",
                                    "/scans/scan 1.las",
                                    "--headless",
                                    "--frames",
                                    "3",
                                    "--size=64X32",
                                    "--budget",
                                    "2 gb",
                                    "--policy",
                                    "lru",
                                    "--transport",
                                    "host-copy",
                                    "--vsync",
                                    "off",
                                    "--set",
                                    "b=x=y",
                                    "--describe",
                                    "--raw",
                                    "1x2x3",
                                    "--frames",
                                    "4"});
  EXPECT_TRUE(options.headless);
  EXPECT_EQ(options.frames, 4U);
  EXPECT_EQ(options.size, glm::ivec2(64, 32));
  EXPECT_EQ(options.bridge.device.memory.budget, Budget(2 * gib));
  EXPECT_EQ(options.bridge.device.memory.policy, Policy::lru);
  EXPECT_EQ(options.bridge.transport, TransportKind::host_copy);
  EXPECT_FALSE(options.vsync);
  ASSERT_EQ(options.parameters.size(), 2U);
  EXPECT_EQ(options.parameters[1].value, "x=y");
  using testing::Pair;
  EXPECT_THAT(options.arguments, testing::ElementsAre(Pair("--describe", ""), Pair("--raw", "1x2x3"),
                                                      Pair("file", "/scans/scan 1.las")));
}

TEST_F(Settings, AWrongFlagIsNamedWithItsValue) {
  const std::vector<std::pair<const char*, const char*>> wrong{
      {"--frames", "-1"},      {"--frames", "0"},         {"--frames", "99999999999999999999"},
      {"--size", "0x10"},      {"--size", "640"},         {"--fps", "nan"},
      {"--scale", "inf"},      {"--vsync", "maybe"},      {"--budget", "lots"},
      {"--policy", "fifo"},    {"--transport", "pigeon"}, {"--set", "novalue"},
      {"--background", "#12"}, {"--patience", "nan"},     {"--patience", "5s"}};
  for (const auto& entry : wrong) {
    EXPECT_TRUE(fails_with(ErrorCode::usage, {entry.first, entry.second},
                           [&] { parse({entry.first, entry.second}); }));
  }
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"--nonsense", "--help"}, [&] { parse({"--nonsense"}); }));
}

TEST_F(Settings, EveryKindOfParameterIsReachedBySet) {
  App app(
      parse({"--set", "f=2.5e-1", "--set", "i=-3", "--set", "on=Yes", "--set", "map=Two words", "--set",
             "tint=#ff800040", "--set", "go=on", "--set", "n=2e6", "--set", "k=64k", "--set", "data=1.5G"}));
  EXPECT_EQ(app.slider("f", 0.0f, 0.0f, 1.0f).value(), 0.25f);
  EXPECT_EQ(app.slider("i", 0, -5, 5).value(), -3);
  EXPECT_TRUE(app.checkbox("on").value());
  EXPECT_EQ(app.choice("map", {"one", "two words"}).value(), 1);
  EXPECT_EQ(app.color("tint", white).value().packed(), 0x400080FFU);
  EXPECT_TRUE(app.button("go").value());
  EXPECT_EQ(app.count("n", 1), 2'000'000U);
  EXPECT_EQ(app.count("k", 1), 65536U);
  EXPECT_EQ(app.size("data", 1), 3 * gib / 2);
  EXPECT_EQ(app.count("unset", 7), 7U);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'f'"}, [&] { app.checkbox("f"); }));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'side'", "index 2", "2 choices"},
                         [&] { app.choice("side", {"left", "right"}).set(2); }));
}

TEST_F(Settings, ASliderTakesNumbersOfAnyTypes) {
  App app(parse({"--set", "mixed=0.75"}));
  EXPECT_EQ(app.slider("doubles", 0.25, 0.0, 1.0).value(), 0.25f);
  EXPECT_EQ(app.slider("mixed", 1, 0, 1.5f).value(), 0.75f);
  const Parameter<int> whole = app.slider("whole", 3, 0U, std::size_t{9});
  EXPECT_EQ(whole.value(), 3);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'huge'", "5000000000"},
                         [&] { app.slider("huge", 1, 1, std::size_t{5'000'000'000}); }));
}

TEST_F(Settings, AWrongParameterSaysWhatWouldBeRight) {
  App app(
      parse({"--set", "f=2", "--set", "g=0,5", "--set", "map=three", "--set", "n=-4", "--set", "darg=1"}));
  EXPECT_TRUE(
      fails_with(ErrorCode::usage, {"'f'", "from 0 to 1"}, [&] { app.slider("f", 0.0f, 0.0f, 1.0f); }));
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"'0,5'"}, [&] { app.slider("g", 0.0f, 0.0f, 1.0f); }));
  EXPECT_TRUE(
      fails_with(ErrorCode::usage, {"'three'", "one, two"}, [&] { app.choice("map", {"one", "two"}); }));
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"'-4'"}, [&] { app.count("n", 1); }));

  App misspelt(parse({"--set", "darg=1"}));
  misspelt.slider("drag", 0, 0, 1);
  misspelt.checkbox("lift");
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"'darg'", "drag, lift"}, [&] { misspelt.next_frame(); }));
}

TEST_F(Settings, NoNumberIsTakenThatIsNegativeNaNOrOverflows) {
  for (const std::string number :
       {"-1", "+-1", "nan", "inf", "1e999", "18446744073709551615", "99999999999999999999999"}) {
    for (const char* flag : {"--frames", "--fps", "--scale", "--budget", "--host-budget"})
      EXPECT_TRUE(fails_with(ErrorCode::usage, {flag, number}, [&] { parse({flag, number.c_str()}); }));
    EXPECT_TRUE(fails_with(ErrorCode::usage, {number}, [&] { parse({"--size", (number + "x1").c_str()}); }));

    App app(parse({"--set", ("n=" + number).c_str()}));
    EXPECT_TRUE(fails_with(ErrorCode::usage, {number}, [&] { app.count("n", 1); }));
    EXPECT_TRUE(fails_with(ErrorCode::usage, {number}, [&] { app.size("n", 1); }));
    EXPECT_TRUE(fails_with(ErrorCode::usage, {number}, [&] { app.slider("n", 0, 0, 9); }));
    EXPECT_TRUE(fails_with(ErrorCode::usage, {number}, [&] { app.slider("n", 0.0f, 0.0f, 9.0f); }));

    for (const std::string key :
         {"machine.budget", "machine.host_budget", "view.size", "view.field_of_view"}) {
      const std::filesystem::path file = scratch.write("my.toml", fmt::format("{} = {}", key, number));
      EXPECT_TRUE(fails_with(ErrorCode::usage, {"my.toml:1:"}, [&] {
        parse({"--config", file.string().c_str()});
      })) << key;
    }
  }
}

TEST_F(Settings, WhatIsSavedIsReadBackAndFlagsWin) {
  const std::string odd_name = "a \"b\" ## 100% é.";
  const Camera camera{.mode = CameraMode::flat,
                      .target = {0.1f, -2e20f, 3},
                      .distance = 1e-7f,
                      .yaw = 12.5f,
                      .parallel = true,
                      .shift = {-0.1f, 0.3f}};
  {
    App app(parse({"--budget", "60%", "--device", "a \"card\"\\", "--size", "30x20", "--set", "n=5"}));
    app.slider(odd_name, 0.1f, 0.0f, 1.0f).set(0.3f);
    app.color("tint", Color::hex(0x123456));
    app.count("n", 1);
    engine::write_settings(app.options(), {.cameras = {{"", camera}, {"side view", camera}}},
                           engine::Internals::session(app).parameters());
  }
  App app(parse({"--size", "50x40", "--set", "n=6"}));
  EXPECT_EQ(app.options().bridge.device.memory.budget, Budget::parse("60%"));
  EXPECT_EQ(app.options().bridge.device.device, "a \"card\"\\");
  EXPECT_EQ(app.options().size, glm::ivec2(50, 40));
  EXPECT_EQ(app.slider(odd_name, 0.1f, 0.0f, 1.0f).value(), 0.3f);
  EXPECT_EQ(app.color("tint", white).value(), Color::hex(0x123456));
  EXPECT_EQ(app.count("n", 1), 6U);
  for (const char* name : {"", "side view"}) {
    EXPECT_EQ(app.options().cameras.at(name).target, camera.target);
    EXPECT_EQ(app.options().cameras.at(name).distance, camera.distance);
    EXPECT_EQ(app.options().cameras.at(name).mode, CameraMode::flat);
    EXPECT_EQ(app.options().cameras.at(name).parallel, true);
    EXPECT_EQ(app.options().cameras.at(name).shift, camera.shift);
  }
  EXPECT_FALSE(parse({"--headless"}).size) << "only an interactive run loads saved settings";
  EXPECT_FALSE(parse({"--frames", "2"}).size);
}

TEST_F(Settings, OnlyTheFlagMakesABudgetAHardLimit) {
  const std::filesystem::path file = scratch.write("my.toml", "[machine]\nbudget = 0");
  EXPECT_TRUE(parse({"--config", file.string().c_str()}).bridge.device.memory.budget_may_rise);
  EXPECT_FALSE(
      parse({"--config", file.string().c_str(), "--budget", "1G"}).bridge.device.memory.budget_may_rise);
}

TEST_F(Settings, ATransferFunctionOnTheCommandLineBeatsASavedEditOfIt) {
  scratch.write("tandem/demo.toml", R"([view.transfer_functions]
    "0:#ff0000:1,1:#ff0000:1" = "0:#00ff00:1,1:#00ff00:1"
    "0:#0000ff:1,1:#0000ff:1" = "0:#00ff00:1,1:#00ff00:1")");
  EXPECT_EQ(parse({"scan.nrrd"}).transfer_functions.size(), 2U);
  EXPECT_THAT(parse({"--raw", "0.0:#FF0000:1, 1:#FF0000:1"}).transfer_functions,
              testing::ElementsAre(testing::Key("0:#0000ff:1,1:#0000ff:1")));
}

TEST_F(Settings, AParameterOfOneRunIsNeitherSavedNorRestored) {
  const std::filesystem::path file = scratch.write("tandem/demo.toml", "[parameters]\ntimeline = 0.5");
  App app(parse({}));
  EXPECT_EQ(app.slider("timeline", 1.0f, 0.0f, 1.0f, {.is_saved = false}).value(), 1.0f);
  engine::write_settings(app.options(), {}, engine::Internals::session(app).parameters());
  EXPECT_THAT(read_file(file), testing::Not(testing::HasSubstr("timeline")));
  EXPECT_EQ(App(parse({"--set", "timeline=0.25"}))
                .slider("timeline", 1.0f, 0.0f, 1.0f, {.is_saved = false})
                .value(),
            0.25f);
}

TEST_F(Settings, SavingKeepsTheFilesModeAndItsBuffers) {
  namespace fs = std::filesystem;
  const fs::path file =
      scratch.write("my.toml", "[buffers.'tile[*]'] # hot\npriority = 'High'\npinned = false");
  constexpr fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(file, mode);
  engine::write_settings(parse({"--config", file.string().c_str()}), {}, engine::Parameters({}));
  EXPECT_EQ(fs::status(file).permissions(), mode);
  EXPECT_THAT(read_file(file),
              testing::HasSubstr("[buffers.\"tile[*]\"]  # hot\npinned = false\npriority = \"high\"\n"));
}

TEST_F(Settings, ANegativeZeroIsReadBackAsOne) {
  App first(parse({"--set", "drag=-0"}));
  first.slider("drag", 1.0f, -1.0f, 1.0f);
  engine::write_settings(first.options(), {}, engine::Internals::session(first).parameters());
  first.close();
  EXPECT_TRUE(std::signbit(App(parse({})).slider("drag", 1.0f, -1.0f, 1.0f).value()));
}

TEST_F(Settings, ASliderSetBeyondItsRangeIsSavedAtItsEnd) {
  const std::filesystem::path file = scratch.write("my.toml", "");
  App first(parse({"--config", file.string().c_str()}));
  first.slider("drag", 0.5f, 0.0f, 1.0f).set(7);
  first.slider("lift", 0.5f, 0.0f, 1.0f).set(NAN);
  first.slider("steps", 5, 1, 9).set(-3);
  engine::write_settings(first.options(), {}, engine::Internals::session(first).parameters());
  App second(parse({"--config", file.string().c_str()}));
  EXPECT_EQ(second.slider("drag", 0.5f, 0.0f, 1.0f).value(), 1);
  EXPECT_EQ(second.slider("lift", 0.5f, 0.0f, 1.0f).value(), 0);
  EXPECT_EQ(second.slider("steps", 5, 1, 9).value(), 1);
}

TEST_F(Settings, ANameThatIsNotUtf8IsNotSaved) {
  const std::filesystem::path file = scratch.write("my.toml", "# as it was");
  const engine::Parameters none({});
  for (const char* folder : {"caf\xE9 noir", "\xC3", "\xED\xA0\x80"}) {
    const AppOptions options = parse({"--config", file.string().c_str(), "--spill-dir", folder});
    EXPECT_TRUE(fails_with(ErrorCode::file_format, {folder, "UTF-8"},
                           [&] { engine::write_settings(options, {}, none); }));
  }
  EXPECT_EQ(read_file(file), "# as it was");
}

TEST_F(Settings, WhatWouldNotBeReadBackIsNotSaved) {
  const std::filesystem::path file = scratch.write("my.toml", "# as it was");
  const engine::Parameters none({});
  const Camera lost{.target = {NAN, 0, 0}, .distance = 1};
  EXPECT_TRUE(fails_with(ErrorCode::file_format, {"not saved", "nan"}, [&] {
    engine::write_settings({.settings = file}, {.cameras = {{"", lost}}}, none);
  }));
  EXPECT_EQ(read_file(file), "# as it was");
}

TEST_F(Settings, SavingKeepsEveryCommentWithItsKey) {
  const std::filesystem::path file = scratch.write("my.toml", R"(# For the talk.

[parameters]  # tuned

# Less would shake.
drag = 0.1 # not "0.2"

[machine]
# budget = "1G"

device = 'card #2'
# The projector's.
spill_dir = "gone"
# The end.)");
  App app(parse({"--config", file.string().c_str(), "--spill-dir", "", "--device", "", "--set", "drag=0.3"}));
  app.slider("drag", 0.5f, 0.0f, 1.0f);
  AppOptions options = app.options();
  options.bridge.device.device = "card #2";
  for (int save = 0; save < 2; ++save) {
    engine::write_settings(options, {}, engine::Internals::session(app).parameters());
    EXPECT_EQ(read_file(file), R"(# For the talk.
[machine]
budget = "auto"
# budget = "1G"
device = "card #2"
host_budget = "auto"
pack = "auto"
policy = "forecast"
transport = "auto"

[parameters]  # tuned
# Less would shake.
drag = 0.3  # not "0.2"

[view]
# The projector's.
# The end.
)");
  }
}

TEST_F(Settings, AFilePastALimitIsRefused) {
  std::string key = "a";
  for (int part = 1; part < 40'000; ++part) key += part % 2 == 0 ? ".a" : ".'b'";
  for (const std::string& line : {key + " = 1", "[" + key + "]", "a = {" + key + " = 1}"}) {
    const std::filesystem::path file = scratch.write("my.toml", "# . . .\n" + line);
    EXPECT_TRUE(fails_with(ErrorCode::usage, {"my.toml:2", "16"},
                           [&] { parse({"--config", file.string().c_str()}); }));
  }
}

TEST_F(Settings, ADeviceThatNeverEndsIsRefused) {
  EXPECT_TRUE(
      fails_with(ErrorCode::file_format, {"/dev/zero", "1 MiB"}, [&] { parse({"--config", "/dev/zero"}); }));
}

TEST_F(Settings, AStaleSavedParameterIsOnlyAWarning) {
  const std::filesystem::path file =
      scratch.write("tandem/demo.toml", "\xEF\xBB\xBF[parameters]\r\ndrag = 7\r\n");
  App saved(parse({}));
  EXPECT_EQ(saved.slider("drag", 1, 0, 2).value(), 1);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("demo.toml:2")));
  App asked(parse({"--config", file.string().c_str()}));
  EXPECT_TRUE(fails_with(ErrorCode::usage, {"demo.toml:2"}, [&] { asked.slider("drag", 1, 0, 2); }));
}

TEST_F(Settings, AFaultInTheFileIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"[machine]\nbudget = 512M", "not TOML"},
      {"[machine]\nbudgte = 1", "host_budget"},
      {"[machine]\nbudget = -1", "-1"},
      {"[view]\ndistance = nan", "nan"},
      {"[view]\ntarget = [1, 2]", "three numbers"},
      {"[view.transfer_functions]\na = \"1:#ff0000\"", "rising order"},
      {"[buffers.a]\npriority = 3", "\"high\""},
      {"[buffers.a]\npin = true", "pinned"},
      {"\n[veiw]", "[view]"}};
  for (const auto& [text, hint] : faults) {
    const std::filesystem::path file = scratch.write("my.toml", text);
    EXPECT_TRUE(fails_with(ErrorCode::usage, {"my.toml:2:", hint},
                           [&] { parse({"--config", file.string().c_str()}); }));
  }
  EXPECT_TRUE(
      fails_with(ErrorCode::file_missing, {"absent.toml"}, [&] { parse({"--config", "absent.toml"}); }));
}

}  // namespace tandem::test
