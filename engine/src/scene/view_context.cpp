#include <tandem/engine/view.hpp>

namespace tandem {

const ViewContext& ViewContext::child(const std::string& name) const {
  struct Child {
    ViewMemory memory;
    std::optional<ViewContext> context;
  };
  Child& kept = memory.get<Child>(name);
  return kept.context.emplace(ViewContext{ViewServices(*this), bridge, device, kept.memory, projection, scene,
                                          up, scale, exact, may_be_saved, unrefined, scene_bounds});
}

}  // namespace tandem
