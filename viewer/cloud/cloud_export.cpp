#include "cloud/cloud_export.hpp"

#include <fmt/format.h>

#include <utility>

#include <tandem/core/stop_scope.hpp>
#include <tandem/engine/widgets.hpp>

namespace tandem::viewer {

CloudExporter::CloudExporter(App& app, std::shared_ptr<const PointSource> source, std::filesystem::path input)
    : app_(app),
      log_(app.options().bridge.device.log),
      source_(std::move(source)),
      input_(std::move(input)) {}

CloudExporter::~CloudExporter() {
  if (!written_.valid()) return;
  is_cancelled_ = true;
  try {
    if (!written_.get())
      log_.warning("'" + output_.string() + "' is not written, because its cloud was closed first.");
  } catch (const std::exception& error) {
    log_.warning(error.what());
  }
}

// It lies beside the input, and so outside a folder of tiles.
std::filesystem::path CloudExporter::proposed_name() const {
  if (input_.empty()) return "points.ply";
  bool is_las = false;
  source_->visit_las_records([&](const auto& /*records*/) { is_las = true; });
  std::filesystem::path whole = std::filesystem::absolute(input_).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).replace_extension() +=
         is_las ? "-part.las" : "-part.ply";
}

void CloudExporter::start(std::filesystem::path path, const PointFilter& filter) {
  // The dialog has not asked whether a file of the longer name may be replaced.
  std::error_code absent;
  const std::filesystem::path longer = std::filesystem::path(path) += proposed_name().extension();
  if (!path.has_extension() && !std::filesystem::exists(longer, absent)) path = longer;
  output_ = std::move(path);
  progress_ = 0.0f;
  is_cancelled_ = false;
  written_ = std::async(std::launch::async, [this, filter]() -> std::optional<std::uint64_t> {
    const StopScope scope([this] { return is_cancelled_.load(); });
    try {
      return export_points(*source_, output_,
                           {.filter = filter, .on_progress = [this](float share) { progress_ = share; }});
    } catch (const Error&) {
      if (!is_cancelled_) throw;
      return std::nullopt;
    }
  });
}

void CloudExporter::advance(const PointFilter& filter) {
  // A dialog that has failed is dropped too.
  if (std::unique_ptr<FileDialog> dialog = std::move(dialog_)) {
    const std::optional<std::vector<std::filesystem::path>> answer = dialog->answer();
    if (!answer) dialog_ = std::move(dialog);
    if (answer && !answer->empty()) start(answer->front(), filter);
  }
  if (!written_.valid() || written_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  if (const std::optional<std::uint64_t> count = written_.get())
    app_.notify(fmt::format("wrote {} point{} to '{}'", count_text(*count), *count == 1 ? "" : "s",
                            output_.string()));
}

void CloudExporter::draw_panel() {
  widgets::row(
      "export",
      "Writes the points that are left, as PLY, or from LAS and LAZ as LAS with the file's own records.");
  const float width = widgets::share_of_row(1);
  if (written_.valid()) {
    if (widgets::button(fmt::format("Cancel at {:.0f}%", 100 * progress_.load()), width, "Cancel export"))
      is_cancelled_ = true;
  } else if (widgets::button("Save points...", width, "Save points") && !dialog_) {
    dialog_ = std::make_unique<FileDialog>(
        FileDialogOptions{.title = "Save the points that are left, as .las or .ply",
                          .wants = FileDialogOptions::Wants::new_file,
                          .start = proposed_name()});
  }
}

}  // namespace tandem::viewer
