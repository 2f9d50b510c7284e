#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "viewer.hpp"
#include "windows.hpp"

namespace tandem::test {

/// The viewer in a real window, whose frames the test turns itself. All input goes through xdotool.
///
/// A control of the overlay is named by its Dear ImGui label, or by its parameter's name. Any IDs that were
/// pushed come first, as in "classes/ground".
class ViewerWindow : public Windows {
 protected:
  void SetUp() override;
  void TearDown() override { quit(); }

  /// Starts the viewer on these files, and waits until the picture is final. Set `options` first, such as its
  /// `parameters` and `arguments`.
  void launch(const std::vector<std::filesystem::path>& files, std::optional<FileKind> only = std::nullopt);
  void quit();
  /// Turns frames until all files are loaded and the picture is final.
  void settle();
  /// Runs each command of xdotool, with frames after it in which to take effect.
  void input(std::initializer_list<std::string> commands) { act(*app, commands); }

  /// The pixel in the middle of a control, or at the share `across` of its width. It is scrolled into sight.
  /// Throws if there is none.
  glm::vec2 control(const std::string& name, float across = 0.5f);
  void press(const std::string& name);
  /// Opens a drop-down list, and clicks its line of this index.
  void choose(const std::string& name, int index);
  /// Ctrl+clicks a slider or a box, and types a value.
  void type_into(const std::string& name, const std::string& text);
  /// Makes the next file dialog answer with these paths. On Linux it is a stand-in for zenity, which leaves
  /// its arguments in `scratch / "dialog.arguments"`. On Windows, a thread types into the real one, and
  /// leaves there the name that it proposed.
  void answer_dialog(const std::vector<std::filesystem::path>& paths);

  void click(glm::vec2 pixel);
  void drag(glm::vec2 from, glm::vec2 to, int button = 1);
  /// The window's pixel at which a point of the world appears, in the 3D view or in a pane.
  glm::vec2 pixel_of(glm::dvec3 position, const std::string& pane = {});
  /// What the screen shows at that pixel.
  Pixel color_at(glm::vec2 pixel) const;
  /// The lines of text in the corner of the 3D view or of a pane.
  std::string corner_text(const std::string& pane = {});
  /// The window's pixel in the middle of the line of the 3D view's legend that has this text.
  glm::vec2 legend_line(const std::string& text);
  /// Writes the screen to a PNG, to look at while writing a test.
  void save_screen(const std::filesystem::path& path) const;

  template <class File = viewer::SceneFile>
  File& file(std::size_t index = 0) {
    return dynamic_cast<File&>(*viewer->scene().entries().at(index).file);
  }

  std::optional<App> app;
  std::optional<viewer::Viewer> viewer;

 private:
  std::optional<ScopedVariable> path_;
  bool was_refined_ = false;
};

}  // namespace tandem::test
