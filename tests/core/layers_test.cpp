// Includes point one way: samples -> cluster -> engine -> interop -> compute -> core, with formats -> io
// beside them.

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
  const Prefixes mpi = {"mpi.h", "tandem/cluster/mpi.hpp"};
  const Prefixes cluster = {"tandem/cluster/", "mpi.h"};
  const Prefixes engine = {"tandem/engine/", "tandem/tandem.hpp", "imgui",
                           "backends/imgui", "tandem/cluster/",   "mpi.h"};
  const Prefixes windows = {"GLFW/", "SDL", "X11/"};
  const Prefixes graphics = {"tandem/interop/", "glad/", "GL/", "EGL/", "vulkan/"};
  const Prefixes opencl = {"tandem/compute/", "CL/"};
  const Prefixes formats = {"tandem/formats/"};
  const Prefixes io = {"tandem/io/", "tandem/formats/"};
  const Prefixes loaders = {"glad/", "GL/", "EGL/", "vulkan/", "GLFW/", "imgui"};
  const Prefixes internals = {"tandem/core/detail/", "tandem/compute/detail/", "tandem/interop/detail/",
                              "tandem/io/detail/", "tandem/engine/detail/"};
  const Prefixes drivers = {"CL/",
                            "tandem/compute/detail/cl_",
                            "tandem/compute/detail/device",
                            "tandem/compute/device",
                            "driver/",
                            "budget/"};
  return {{"core", {engine, windows, graphics, opencl, io}},
          {"compute", {engine, windows, graphics, io}},
          {"compute/src/planner", {drivers}},
          {"io", {engine, windows, graphics, opencl, formats}},
          {"formats", {engine, windows, graphics, opencl}},
          {"interop", {engine, io}},
          {"interop", {windows}, "interop/probe"},
          {"interop/include", {loaders}},
          {"engine/include", {loaders}},
          {"engine", {formats, cluster}},
          {"engine", {windows}, "engine/src/app"},
          {"engine/src/views", {{"imgui"}}},
          {"engine/src/util", {loaders}},
          {"cluster", {windows, formats}},
          {"cluster/src", {mpi}, "cluster/src/mpi"},
          {"samples", {mpi}},
          {"viewer", {windows, internals}},
          {"python", {windows, internals}},
          {"self_test", {windows}}};
}

/// The order of the folders inside one module's sources. A file may include headers of its own folder and of
/// the levels after it, so the folders of one level do not know each other.
struct FolderOrder {
  std::string_view sources;
  /// Highest first. The name "" stands for the files that lie directly in `sources`.
  std::vector<std::vector<std::string_view>> levels;
};

std::vector<FolderOrder> folder_orders() {
  return {{"compute/src",
           {{"api"},
            {"grid"},
            {"runtime"},
            {"residency"},
            {"tiers", "program", "planner"},
            {"budget", "driver"}}},
          {"engine/src", {{"app"}, {"overlay", "output"}, {"render", "views"}, {"scene"}, {"gpu"}, {"util"}}},
          {"interop/src", {{""}, {"sharing", "probe"}, {"transports"}, {"gl", "system"}}}};
}

struct Include {
  std::string file;  ///< From the root of the tree.
  std::string header;
  bool is_quoted = false;

  std::string text() const { return file + ": " + header; }
};

std::vector<Include> includes_in(const std::filesystem::path& root, std::string_view folder) {
  std::vector<Include> includes;
  for (const auto& file : std::filesystem::recursive_directory_iterator(root / folder)) {
    const std::string name = file.path().lexically_relative(root).generic_string();
    if (!(name.ends_with(".cpp") || name.ends_with(".hpp"))) continue;
    std::istringstream lines(read_file(file.path()));
    for (std::string line; std::getline(lines, line);) {
      const auto words = split_words(line);
      if (words.size() < 2 || words[0] != "#include") continue;
      includes.push_back({name, std::string(words[1].substr(1, words[1].size() - 2)), words[1][0] == '"'});
    }
  }
  return includes;
}

// Each include under `root` that breaks a rule, or reaches for another folder's private files.
std::vector<std::string> wrong_includes(const std::filesystem::path& root,
                                        const std::vector<LayerRule>& rules) {
  std::vector<std::string> wrong;
  for (const LayerRule& rule : rules) {
    for (const Include& include : includes_in(root, rule.folder)) {
      if (!rule.except.empty() && include.file.starts_with(rule.except)) continue;
      const auto names_it = [&](const Prefixes& prefixes) {
        return std::ranges::any_of(
            prefixes, [&](std::string_view prefix) { return include.header.starts_with(prefix); });
      };
      if (include.header.starts_with("../") || std::ranges::any_of(rule.forbidden, names_it))
        wrong.push_back(include.text());
    }
  }
  return wrong;
}

std::string_view first_folder(std::string_view path) {
  const std::size_t slash = path.find('/');
  return slash == std::string_view::npos ? "" : path.substr(0, slash);
}

// Each private include that points up or sideways, or that involves a folder which `order` does not list.
std::vector<std::string> includes_against(const std::filesystem::path& root, const FolderOrder& order) {
  const auto level_of = [&](std::string_view folder) {
    return std::ranges::find_if(order.levels,
                                [&](const auto& level) { return std::ranges::count(level, folder) != 0; });
  };
  std::vector<std::string> wrong;
  for (const Include& include : includes_in(root, order.sources)) {
    if (!include.is_quoted) continue;
    const std::string_view from =
        first_folder(std::string_view(include.file).substr(order.sources.size() + 1));
    const std::string_view to = first_folder(include.header);
    if (level_of(to) == order.levels.end() || (from != to && level_of(to) <= level_of(from)))
      wrong.push_back(include.text());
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

TEST(Layers, FoldersInsideAModuleIncludeOneWay) {
  for (const FolderOrder& order : folder_orders())
    EXPECT_THAT(includes_against(TANDEM_SOURCE_DIR, order), testing::IsEmpty()) << order.sources;
}

TEST(Layers, AnIncludeAgainstTheOrderOfFoldersIsFound) {
  const Scratch tree;
  const FolderOrder order{"src", {{""}, {"left", "right"}, {"low"}}};
  tree.write("src/top.cpp", "#include \"top.hpp\"\n#include \"low/a.hpp\"\n#include \"stray/a.hpp\"\n");
  tree.write("src/left/a.cpp", "#include \"left/a.hpp\"\n#include \"right/a.hpp\"\n#include <fmt/core.h>\n");
  tree.write("src/low/deep/a.hpp", "#include \"low/a.hpp\"\n#include \"left/a.hpp\"\n#include \"top.hpp\"\n");
  tree.write("src/stray/a.cpp", "#include \"low/a.hpp\"\n");
  EXPECT_THAT(includes_against(tree.path(), order),
              testing::UnorderedElementsAre("src/top.cpp: stray/a.hpp", "src/left/a.cpp: right/a.hpp",
                                            "src/low/deep/a.hpp: left/a.hpp", "src/low/deep/a.hpp: top.hpp",
                                            "src/stray/a.cpp: low/a.hpp"));
}

}  // namespace tandem::test
