#include <tandem/engine/checkpoint.hpp>

#include <algorithm>
#include <array>
#include <bit>

#include <tandem/compute/detail/grid_access.hpp>
#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/engine/detail/checkpoint_names.hpp>
#include <tandem/io/detail/scalars.hpp>

#include "app/session.hpp"
#include "output/checkpoint_file.hpp"
#include "output/output_kind.hpp"
#include "util/internals.hpp"

namespace tandem {
namespace {

// A grid's count of steps is stored as an array of one number.
Storable steps_of(const SlabGrid& grid) {
  std::uint64_t example = 0;
  Storable steps(std::span(&example, 1));
  steps.read = [grid](Bytes, std::span<std::byte> bytes) {
    std::ranges::copy(std::bit_cast<std::array<std::byte, sizeof example>>(grid.steps()), bytes.begin());
  };
  steps.write = [grid](Bytes, std::span<const std::byte> bytes) {
    detail::GridAccess::set_steps(grid, io::load<std::uint64_t>(bytes.data()));
  };
  return steps;
}

engine::NamedArrays arrays_of(const std::vector<CheckpointItem>& items) {
  engine::NamedArrays arrays;
  const auto add = [&](const std::string& name, const Storable& data) {
    if (!arrays.emplace(name, data).second)
      throw make_error(ErrorCode::invalid_argument, name, "a checkpoint cannot have two items called '{}'.",
                       name);
  };
  for (const auto& [name, data] : items) {
    if (const auto* grid = std::get_if<SlabGrid>(&data)) {
      add(name, steps_of(*grid));
      for (const DynamicGridArray& array : grid->arrays()) {
        // This throws for a grid that is halfway through a pass, before anything else has been restored.
        detail::GridAccess::arrangement(array);
        add(engine::stored_name(name, array), array);
      }
    } else {
      add(name, std::get<Storable>(data));
    }
  }
  return arrays;
}

}  // namespace

void check_checkpoint_path(const std::filesystem::path& path) {
  engine::require_same_kind(path, engine::OutputKind::checkpoint);
  check_writable(path);
}

void save_checkpoint(App& app, const std::filesystem::path& path, const std::vector<CheckpointItem>& items) {
  engine::Session& session = engine::Internals::session(app);
  check_checkpoint_path(path);
  const engine::RunState state{.time = session.controls().playback.time,
                               .parameters = session.parameters().as_text(),
                               .series = session.graphics().get().renderer.plots().save()};
  write_checkpoint(path, state, arrays_of(items));
}

void restore_checkpoint(App& app, const std::filesystem::path& path,
                        const std::vector<CheckpointItem>& items) {
  engine::Session& session = engine::Internals::session(app);
  const engine::CheckpointFile file(path);
  const engine::NamedArrays arrays = arrays_of(items);
  for (const auto& [name, data] : arrays) file.verify(name, data);
  for (const auto& [name, data] : arrays) file.read(name, data);

  engine::UserControls& controls = session.controls();
  session.graphics().get().renderer.plots().restore(file.state().series, controls.playback.frame);
  controls.playback.time = file.state().time;
  for (const auto& [name, value] : file.state().parameters)
    controls.parameters.restore({name, value, path.string(), true}, session.options().bridge.device.log);
}

}  // namespace tandem
