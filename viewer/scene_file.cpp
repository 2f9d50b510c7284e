#include "scene_file.hpp"

#include <fmt/format.h>

#include "file_type.hpp"

namespace tandem::viewer {

SceneFile::SceneFile(const FileContext& context)
    : app(context.app),
      parameters(app, context.saved, context.origin),
      common_(app, context.saved, context.origin),
      path_(context.path),
      name_(!context.held_name.empty() ? context.held_name
            : path_.empty()            ? "generated"
                                       : short_name(path_)),
      view_suffix_(fmt::format(" of file {}", context.number)),
      visible(declare_visible(common_)),
      opacity(declare_opacity(common_)) {}

TextValues SceneFile::state() const {
  TextValues state = parameters.values();
  state.merge(common_.values());
  save(state);
  return state;
}

DrawOptions SceneFile::view_options(const std::string& part) const {
  return {.name = part + view_suffix_, .logs_notes = false};
}

Parameter<bool> declare_visible(ParameterGroup& group) {
  return group.checkbox("visible", true, {.help = "Whether the file is drawn."});
}

Parameter<float> declare_opacity(ParameterGroup& group) {
  return group.slider("opacity", 1.0f, 0.0f, 1.0f, {.help = "How much the file hides what lies behind it."});
}

std::string count_text(std::uint64_t count) {
  return count < 1000 ? std::to_string(count)
                      : fmt::format("{},{:03}", count_text(count / 1000), count % 1000);
}

}  // namespace tandem::viewer
