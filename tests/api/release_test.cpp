// What users made with an earlier release goes on working. The fixtures never change: a later format adds a
// folder.

#include <gmock/gmock.h>

#include <support/studio.hpp>
#include <tandem/compute/detail/replay.hpp>

namespace tandem::test {

class Release : public testing::Test {
 protected:
  static std::filesystem::path fixture(const std::string& name, const std::string& release = "1.0") {
    return std::filesystem::path(TANDEM_SOURCE_DIR) / "tests/api/fixtures" / release / name;
  }

  static int run_with(const std::vector<std::string>& flags, const std::function<void(App&)>& body) {
    std::vector<const char*> words{"release"};
    for (const std::string& flag : flags) words.push_back(flag.c_str());
    return run("release", static_cast<int>(words.size()), words.data(), body);
  }

  /// Each key of `old` must be in `now`, with a value of the same kind. A row of a list may match any row.
  static std::string first_missing(const nlohmann::json& old, const nlohmann::json& now,
                                   const std::string& place) {
    if (std::string_view(old.type_name()) != now.type_name()) return place;
    if (!old.is_structured()) return {};
    for (const auto& entry : old.items()) {
      std::string inner = place + '/' + entry.key();
      if (old.is_array()) {
        const auto fits = [&](const nlohmann::json& row) {
          return first_missing(entry.value(), row, inner).empty();
        };
        if (std::none_of(now.begin(), now.end(), fits)) return inner;
      } else if (std::string missing =
                     first_missing(entry.value(), now.value(entry.key(), nlohmann::json()), inner);
                 !missing.empty()) {
        return missing;
      }
    }
    return {};
  }

  Scratch scratch;
};

TEST_F(Release, ItsSettingsAreRead) {
  const int status = run_with({"--headless", "--config", fixture("settings.toml").string()}, [](App& app) {
    const AppOptions& options = app.options();
    const MemoryOptions& memory = options.bridge.device.memory;
    EXPECT_EQ(memory.budget, Budget::share_of_whole(0.6));
    EXPECT_EQ(memory.host_budget, Budget(2 * gib));
    EXPECT_EQ(memory.spill_directory, "/var/tmp/my spills");
    EXPECT_EQ(memory.policy, Policy::lru);
    EXPECT_EQ(options.bridge.device.device, "0");
    EXPECT_EQ(options.bridge.transport, TransportKind::host_copy);

    EXPECT_EQ(options.size, glm::ivec2(640, 400));
    const CameraSettings& camera = options.cameras.at("");
    EXPECT_EQ(camera.mode, CameraMode::orbit);
    EXPECT_EQ(camera.target, glm::dvec3(0.5f, 1.5f, -2));
    EXPECT_EQ(camera.distance, 4.25f);
    EXPECT_EQ(camera.yaw, 205.0f);
    EXPECT_EQ(camera.pitch, -15.0f);
    EXPECT_EQ(camera.field_of_view, 28.0f);
    EXPECT_EQ(options.cameras.at("side view").mode, CameraMode::flat);
    EXPECT_EQ(options.transfer_functions.at("0:#ff0000:1,1:#ff0000:1"), "0:#00ff00:1,1:#00ff00:1");

    EXPECT_EQ(app.slider("drag", 0.1f, 0.0f, 1.0f).value(), 0.3f);
    EXPECT_EQ(app.slider("steps", 1, 1, 50).value(), 12);
    EXPECT_FALSE(app.checkbox("walls", true).value());
    EXPECT_EQ(app.choice("scheme", {"euler", "leapfrog"}).value(), 1);
    EXPECT_EQ(app.color("Tint of walls", white).value(), Color::hex(0x44AAFF));
    EXPECT_EQ(app.count("bodies", 1), 2'000'000U);
    EXPECT_EQ(app.size("data", 1), 512 * mib);
  });
  EXPECT_EQ(status, 0);
}

TEST_F(Release, TheSettingsThatVersion11AddedAreRead) {
  const AppOptions options = options_from_flags(
      {.name = "release"}, {"--headless", "--config", fixture("settings.toml", "1.1").string()});
  EXPECT_EQ(options.bridge.device.memory.packing, Packing::off);
  EXPECT_EQ(options.bridge.device.patience, std::chrono::seconds(90));
  EXPECT_EQ(options.cameras.at("").parallel, true);
  EXPECT_EQ(options.cameras.at("").shift, glm::vec2(-0.125f, 0.25f));
  EXPECT_EQ(options.buffers.at("tile[*]").priority, Priority::high);
  EXPECT_EQ(options.buffers.at("tile[*]").pinned, true);
  EXPECT_EQ(options.file_settings.at("/data/head scan.nii").at("mode"), "surface");
}

TEST_F(Release, ItsFlagsAreAcceptedAndItsReportIsStillWritten) {
  const std::vector<std::string> flags{"--headless",
                                       "--frames=2",
                                       "--size=32x32",
                                       "--scale=1",
                                       "--background=#ffffff",
                                       "--vsync=off",
                                       "--fps=30",
                                       "--overlay",
                                       "--turntable",
                                       "--screenshot",
                                       (scratch / "a.png").string(),
                                       "--record",
                                       (scratch / "b.png").string(),
                                       "--trace",
                                       (scratch / "a.trace").string(),
                                       "--report",
                                       (scratch / "report.json").string(),
                                       "--config",
                                       scratch.write("empty.toml", "").string(),
                                       "--budget=64M",
                                       "--host-budget=1M",
                                       "--spill-dir",
                                       scratch.path().string(),
                                       "--policy=forecast",
                                       "--device=0",
                                       "--transport=auto",
                                       "--reprobe",
                                       "--check",
                                       "--set",
                                       "count=3"};
  const int status = run_with(flags, [](App& app) {
    const auto points = app.shared_buffer<glm::vec4>("points", app.count("count", 1));
    const auto speeds = app.buffer<float>("speeds", points.size());
    const Stream<float> stream(app.device(), "frames", 1);
    app.device().program_from_text({"k.cl", "kernel void k(global float* at) { ++*at; }"})["k"].run(1,
                                                                                                    speeds);
    for (Frame& frame : app.frames()) frame.draw(Label{.text = speeds.name()});
    throw std::runtime_error("a failure, which the report holds too");
  });
  EXPECT_EQ(status, 1);
  const nlohmann::json report = read_json(scratch / "report.json");
  EXPECT_EQ(report["version"], 1);
  EXPECT_EQ(report["frames"], 2);
  EXPECT_EQ(report["error"], "a failure, which the report holds too");
  for (const char* release : {"1.0", "1.1"})
    EXPECT_EQ(first_missing(read_json(fixture("report.json", release)), report, release), "");
}

TEST_F(Release, AKeyThatLeavesTheReportOrChangesItsKindIsFound) {
  const nlohmann::json old = read_json(fixture("report.json"));
  nlohmann::json now = old;
  now["memory"].erase("peak");
  EXPECT_EQ(first_missing(old, now, ""), "/memory/peak");
  now = old;
  for (nlohmann::json& row : now["buffers"]) row["bytes"] = "many";
  EXPECT_EQ(first_missing(old, now, ""), "/buffers/0");
}

TEST_F(Release, ItsCheckpointsAreRestored) {
  const std::filesystem::path checkpoint = fixture("run.checkpoint", "1.1");
  App app({.headless = true, .size = glm::ivec2(32)});
  const auto gain = app.slider("gain", 1.0f, 0.0f, 2.0f);
  restore_checkpoint(app, checkpoint);
  const auto speeds = app.buffer<float>("speeds", app.count("count", 1));
  SlabGrid grid(app.device(), {.size = {2, 2}});
  const auto heat = grid.add<std::uint32_t>("heat");
  restore_checkpoint(app, checkpoint, {{"speeds", speeds}, {"grid", grid}});
  EXPECT_EQ(gain.value(), 0.75f);
  EXPECT_THAT(speeds.read(), testing::ElementsAre(1.5f, -2.0f, 3.0f));
  EXPECT_THAT(heat.read(), testing::ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(grid.steps(), 5U);
  app.save_plots(scratch / "plots.csv");
  EXPECT_THAT(read_file(scratch / "plots.csv"),
              testing::EndsWith("\"energy\",\"\",0.25,2.5,2.5,2.5\n\"energy\",\"\",0.5,2.5,2.5,2.5\n"));
}

TEST_F(Release, ItsTracesReplay) {
  const ReplayTotals totals = replay(read_file(fixture("uses.trace")), "uses.trace", Policy::lru);
  EXPECT_EQ(totals.uploaded, 3 * mib);
  EXPECT_EQ(totals.downloaded, mib);
  EXPECT_EQ(totals.evictions, 2U);
  EXPECT_EQ(replay(read_file(fixture("uses.trace", "1.1")), "uses.trace").downloaded, 0U);
}

}  // namespace tandem::test
