#include "views/points/las_classes.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace tandem::engine {
namespace {

struct LasClass {
  std::string_view name;
  std::uint32_t rgb;
};

constexpr std::array<LasClass, 19> las_classes = {{{"never classified", 0x9A9A9A},
                                                   {"unclassified", 0xC4C8CC},
                                                   {"ground", 0xB08454},
                                                   {"low vegetation", 0xB5D96A},
                                                   {"medium vegetation", 0x6DBB4F},
                                                   {"high vegetation", 0x2F8F4A},
                                                   {"building", 0xE8604A},
                                                   {"low noise", 0xE040C8},
                                                   {"key point", 0xF2E04A},
                                                   {"water", 0x3F8FE0},
                                                   {"rail", 0x9060C0},
                                                   {"road", 0x62666E},
                                                   {"overlap", 0xE0C8A0},
                                                   {"guard wire", 0xF0D060},
                                                   {"conductor", 0xF0B030},
                                                   {"tower", 0xC87820},
                                                   {"insulator", 0xF0F0A0},
                                                   {"bridge deck", 0x70C8C8},
                                                   {"high noise", 0xF060A0}}};

}  // namespace

Color class_color(std::size_t classification) {
  if (classification < las_classes.size()) return Color::hex(las_classes[classification].rgb);
  // Steps of the golden ratio keep neighbouring numbers apart.
  return sample(Colormap::plasma,
                0.2f + 0.8f * std::fmod(static_cast<float>(classification) * 0.618034f, 1.0f));
}

std::vector<Category> customary_classes() {
  std::vector<Category> classes(256);
  for (std::size_t i = 0; i < classes.size(); ++i)
    classes[i] = {static_cast<std::int64_t>(i), {}, class_color(i)};
  return classes;
}

}  // namespace tandem::engine

std::string tandem::classification_name(std::uint8_t classification) {
  using engine::las_classes;
  return classification < las_classes.size() ? std::string(las_classes[classification].name)
                                             : fmt::format("class {}", classification);
}
