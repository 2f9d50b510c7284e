// Includes point one way: samples -> engine -> interop -> compute -> core, with io beside them.

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include <support/scratch.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem::test {
namespace {

using Prefixes = std::vector<std::string_view>;

struct LayerRule {
  std::string_view folder;
  std::vector<Prefixes> forbidden;
  /// A folder inside it that the rule leaves alone.
  std::string_view except;
};

std::vector<LayerRule> layer_rules() {
  const Prefixes engine = {"tandem/engine/", "tandem/tandem.hpp", "imgui", "backends/imgui"};
  const Prefixes windows = {"GLFW/", "SDL", "X11/"};
  const Prefixes graphics = {"tandem/interop/", "glad/", "GL/", "EGL/", "vulkan/"};
  const Prefixes opencl = {"tandem/compute/", "CL/"};
  const Prefixes io = {"tandem/io/"};
  const Prefixes loaders = {"glad/", "GL/", "EGL/", "vulkan/", "GLFW/", "imgui"};
  const Prefixes drivers = {"CL/",
                            "tandem/compute/detail/cl_",
                            "tandem/compute/detail/device",
                            "tandem/compute/device",
                            "driver/",
                            "memory/"};
  return {{"core", {engine, windows, graphics, opencl, io}},
          {"compute", {engine, windows, graphics, io}},
          {"compute/src/planner", {drivers}},
          {"io", {engine, windows, graphics, opencl}},
          {"interop", {engine, io}},
          {"interop", {windows}, "interop/probe"},
          {"interop/include", {loaders}},
          {"engine/include", {loaders}},
          {"engine", {}},
          {"samples", {}},
          {"self_test", {windows}}};
}

// Each include under `root` that breaks a rule, or reaches for another folder's private files.
std::vector<std::string> wrong_includes(const std::filesystem::path& root,
                                        const std::vector<LayerRule>& rules) {
  std::vector<std::string> wrong;
  for (const LayerRule& rule : rules) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(root / rule.folder)) {
      const std::string name = file.path().lexically_relative(root).string();
      if (!(name.ends_with(".cpp") || name.ends_with(".hpp"))) continue;
      if (!rule.except.empty() && name.starts_with(rule.except)) continue;
      std::istringstream lines(read_file(file.path()));
      for (std::string line; std::getline(lines, line);) {
        const auto words = split_words(line);
        if (words.size() < 2 || words[0] != "#include") continue;
        const std::string_view included = words[1].substr(1, words[1].size() - 2);
        const auto names_it = [&](const Prefixes& prefixes) {
          return std::ranges::any_of(prefixes,
                                     [&](std::string_view prefix) { return included.starts_with(prefix); });
        };
        if (included.starts_with("../") || std::ranges::any_of(rule.forbidden, names_it)) {
          wrong.push_back(name + ": " + std::string(included));
        }
      }
    }
  }
  return wrong;
}

}  // namespace

TEST(Layers, NoIncludePointsUp) {
  EXPECT_THAT(wrong_includes(TANDEM_SOURCE_DIR, layer_rules()), testing::IsEmpty());
}

TEST(Layers, AnIncludeThatPointsUpIsFound) {
  const Scratch tree;
  for (const LayerRule& rule : layer_rules()) std::filesystem::create_directories(tree / rule.folder);
  tree.write("compute/src/a.cpp", "#include <vector>\n#include <tandem/interop/bridge.hpp>\n");
  tree.write("samples/b/b.cpp", "#include \"../../engine/src/session.hpp\"\n");
  EXPECT_THAT(wrong_includes(tree.path(), layer_rules()),
              testing::ElementsAre("compute/src/a.cpp: tandem/interop/bridge.hpp",
                                   "samples/b/b.cpp: ../../engine/src/session.hpp"));
}

}  // namespace tandem::test
