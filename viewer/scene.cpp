#include "scene.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace tandem::viewer {

void Scene::add(Entry entry) {
  const FileFacts facts = entry.file->facts();
  if (unit_.name.empty() && (files_.empty() || !facts.unit.empty()))
    unit_ = {facts.unit, facts.per_world_unit};
  if (!unit_.latitude) unit_.latitude = facts.latitude;
  selected_ = entry.file.get();
  files_.push_back(selected_);
  entries_.push_back(std::move(entry));
  print_new_notes();
}

void Scene::close(const SceneFile* file) {
  std::erase(files_, file);
  if (selected_ == file) selected_ = files_.empty() ? nullptr : files_.back();
  std::erase_if(entries_, [&](const Entry& entry) { return entry.file.get() == file; });
  if (files_.empty()) unit_ = {};
}

void Scene::clear() {
  while (!files_.empty()) close(files_.back());
  unit_ = {};
}

void Scene::note_progress(const SceneFile& file) {
  for (Entry& entry : entries_) {
    if (entry.file.get() == &file) entry.progress = file.progress();
  }
}

bool Scene::is_loaded() const {
  return std::ranges::all_of(
      entries_, [](const Entry& entry) { return !entry.file->visible || entry.progress >= 1.0f; });
}

std::vector<std::string> Scene::notes_of(const SceneFile& file) const {
  FileFacts facts = file.facts();
  if (facts.unit.empty() && !unit_.name.empty())
    facts.notes.push_back("The file names no unit, so its lengths are taken to be in " + unit_.name + '.');
  return std::move(facts.notes);
}

void Scene::print_new_notes() {
  for (Entry& entry : entries_) {
    for (const std::string& note : notes_of(*entry.file)) {
      if (entry.printed_notes.insert(note).second)
        print_notes(std::array{entries_.size() > 1 ? entry.file->name() + ": " + note : note});
    }
  }
}

Stage Scene::make_stage(Frame& frame) const {
  std::vector<std::string> names;
  for (const SceneFile* file : files_) {
    if (!file->visible) continue;
    for (const std::string& name : file->panes()) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  if (names.empty()) return {.frame = frame, .main = frame, .files = files_, .selected = selected_};

  // Three panes make a square with the 3D view, as in other viewers of scans. Any other number share a column
  // beside it.
  const bool is_square = names.size() == 3;
  constexpr float column = 0.4f;
  const Area main_area = is_square ? Area{0.5f, 0.0f, 0.5f, 0.5f} : Area{0.0f, 0.0f, 1.0f - column, 1.0f};
  Stage stage{.frame = frame,
              .main = frame.viewport({.name = "3D", .area = main_area, .camera = ""}),
              .files = files_,
              .selected = selected_};
  constexpr std::array<Area, 3> quarters{
      {{0.0f, 0.0f, 0.5f, 0.5f}, {0.0f, 0.5f, 0.5f, 0.5f}, {0.5f, 0.5f, 0.5f, 0.5f}}};
  const float height = 1.0f / static_cast<float>(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Area area =
        is_square ? quarters.at(i) : Area{1.0f - column, static_cast<float>(i) * height, column, height};
    stage.panes.emplace(names[i], frame.viewport({.name = names[i], .area = area}));
  }
  return stage;
}

}  // namespace tandem::viewer
