// Slab grids, and checkpoints.

#include "bindings.hpp"

namespace tandem::python {
namespace {

using HeldGrid = Owned<SlabGrid>;
using LentSlab = Lent<const Slab>;
using NamedMemory = std::tuple<std::string, const Memory*, ValueType>;
using NamedGrid = std::pair<std::string, const HeldGrid*>;

std::vector<CheckpointItem> checkpoint_items(const std::vector<NamedMemory>& memories,
                                             const std::vector<NamedGrid>& grids) {
  std::vector<CheckpointItem> items;
  items.reserve(memories.size() + grids.size());
  for (const auto& [name, memory, element] : memories) items.push_back({name, storable_of(*memory, element)});
  for (const auto& [name, grid] : grids) items.push_back({name, **grid});
  return items;
}

Memory add_array(HeldGrid& grid, const std::string& name, ValueType element, nb::handle source,
                 bool is_constant) {
  const ChunkSource<std::byte> fill = chunk_source(source, element.bytes);
  const GilRelease released;
  return Memory(is_constant ? grid->add_constant(name, element, fill) : grid->add(name, element, fill));
}

void advance_grid(const HeldGrid& grid, std::uint64_t count, nb::handle step) {
  const GilRelease released;
  grid->advance(count, [step](const Slab& slab) { call_python([&] { LentSlab::call(step, slab); }); });
}

}  // namespace

void bind_grids(nb::module_& module, AppClass& app) {
  nb::class_<LentSlab>(module, "Slab")
      .def("size",
           [](const LentSlab& slab) {
             return std::tuple(slab->size.width, slab->size.height, slab->size.depth);
           })
      .def("first", [](const LentSlab& slab) { return slab->first; })
      .def("step", [](const LentSlab& slab) { return slab->step; })
      .def(
          "buffer",
          [](const LentSlab& slab, const Memory& memory, bool is_next) {
            const auto& array = std::get<DynamicGridArray>(*memory);
            return Memory((is_next ? slab->next(array) : slab->operator[](array)).untyped());
          },
          WithoutGil());

  nb::class_<HeldGrid>(module, "SlabGrid")
      .def("add", add_array, "name"_a, "element"_a, "source"_a.none(), "is_constant"_a)
      .def("advance", advance_grid)
      .def("steps", [](const HeldGrid& grid) { return grid->steps(); }, WithoutGil());

  using Path = const std::filesystem::path&;
  app.def(
         "slab_grid",
         [](const HostedApp& self, std::array<std::size_t, 3> size, std::size_t halo, std::string_view edges,
            std::size_t most_steps, bool is_repeatable) {
           return HeldGrid(SlabGrid(
               self->device(),
               {{size[0], size[1], size[2]}, halo, enumerator<GridEdges>(edges), most_steps, is_repeatable}));
         },
         WithoutGil())
      .def(
          "save_checkpoint",
          [](const HostedApp& self, Path path, const std::vector<NamedMemory>& memories,
             const std::vector<NamedGrid>& grids) {
            save_checkpoint(*self, path, checkpoint_items(memories, grids));
          },
          WithoutGil())
      .def(
          "restore_checkpoint",
          [](const HostedApp& self, Path path, const std::vector<NamedMemory>& memories,
             const std::vector<NamedGrid>& grids) {
            restore_checkpoint(*self, path, checkpoint_items(memories, grids));
          },
          WithoutGil());
}

}  // namespace tandem::python
