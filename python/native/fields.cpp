#include "fields.hpp"

#include <charconv>

namespace tandem::python {
namespace {

nb::object value_of(nb::object given) {
  return nb::hasattr(given, "_parameter") ? nb::getattr(given, "value") : std::move(given);
}

bool is_plain_sequence(nb::handle value) {
  return nb::isinstance<nb::tuple>(value) || nb::isinstance<nb::list>(value);
}

bool is_number(nb::handle value) {
  double number = 0;
  return !nb::hasattr(value, "__len__") && nb::try_cast(value, number);
}

Color hex_color(std::string_view text) {
  std::uint32_t bits = 0;
  const char* const end = text.data() + text.size();
  if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9) ||
      std::from_chars(text.data() + 1, end, bits, 16).ptr != end)
    throw nb::cast_error();
  if (text.size() == 7) return Color::hex(bits);
  Color color = Color::hex(bits >> 8);
  color.alpha = static_cast<float>(bits & 0xFFU) / 255.0f;
  return color;
}

}  // namespace

nb::object Fields::get(const char* name) const {
  nb::object value = nb::getattr(object_, name, nb::handle());
  if (!value.is_valid()) throw nb::cast_error();
  return value_of(std::move(value));
}

void Fields::refuse(const char* name, nb::handle value) const {
  refuse_value(fmt::format("{}.{}", nb::cast<std::string>(object_.type().attr("__name__")), name), value);
}

void Fields::refuse_value(const std::string& what, nb::handle value) {
  const nb::object shown = nb::module_::import_("reprlib").attr("repr")(value);
  throw Error(
      ErrorCode::invalid_argument, what,
      fmt::format("{} cannot be {}. Its help says what it takes.", what, nb::cast<std::string>(shown)));
}

std::vector<nb::object> Fields::items_of(nb::handle sequence, std::size_t fewest, std::size_t most) {
  std::vector<nb::object> items;
  if (nb::isinstance<nb::str>(sequence) || !nb::isinstance<nb::iterable>(sequence)) throw nb::cast_error();
  for (const nb::handle item : sequence) {
    if (items.size() == most) throw nb::cast_error();
    items.push_back(value_of(nb::borrow(item)));
  }
  if (items.size() < fewest) throw nb::cast_error();
  return items;
}

glm::ivec3 Fields::array(const char* name, Array& field, const char* role, const char* layout) const {
  if (get(name).is_none()) return glm::ivec3(0);
  const nb::object found = arrays_(get(name), role, layout);
  field = *nb::cast<const Owned<Array>&>(found[0]);
  return nb::cast<glm::ivec3>(found[1]);
}

void Fields::read(nb::handle value, bool& field) {
  if (!is_number(value)) throw nb::cast_error();
  field = nb::cast<double>(value) != 0.0;
}

void Fields::read(nb::handle value, Color& field) {
  if (nb::isinstance<nb::str>(value)) {
    field = hex_color(nb::cast<std::string_view>(value));
    return;
  }
  std::array channels{0.0f, 0.0f, 0.0f, 1.0f};
  std::ranges::transform(items_of(value, 3, 4), channels.begin(),
                         [](nb::handle item) { return nb::cast<float>(item); });
  // This also catches channels that count to 255.
  if (!std::ranges::all_of(channels, [](float channel) { return channel >= 0.0f && channel <= 1.0f; }))
    throw nb::cast_error();
  field = {channels[0], channels[1], channels[2], channels[3]};
}

void Fields::read(nb::handle value, Scale& field) {
  if (nb::isinstance<nb::str>(value)) {
    field = find_named<Scale>({{"linear", Scale::linear}, {"log", Scale::log}},
                              nb::cast<std::string_view>(value));
  } else {
    field = Scale::symlog(nb::cast<double>(Fields(value).get("threshold")));
  }
}

void Fields::read(nb::handle value, Colormap& field) const {
  if (nb::isinstance<nb::str>(value)) {
    Names<int> names;
    for (const std::string_view name : colormap_names())
      names.emplace_back(name, static_cast<int>(names.size()));
    field = Colormap(find_named(names, nb::cast<std::string_view>(value)));
  } else if (nb::hasattr(value, "diverging")) {
    bool is_diverging = false;
    std::optional<Color> under, over, nan;
    of(value)("colors", field)("diverging", is_diverging)("under", under)("over", over)("nan", nan);
    if (is_diverging) field = field.diverging();
    if (under) field = field.with_under(*under);
    if (over) field = field.with_over(*over);
    if (nan) field = field.with_nan(*nan);
  } else {
    std::vector<Color> colors;
    read(value, colors);
    field = Colormap(colors);
  }
}

void Fields::read(nb::handle value, ValueRange& field) const {
  glm::dvec2 ends;
  read(value, ends);
  field = {ends.x, ends.y};
}

void Fields::read(nb::handle value, Bounds& field) const {
  const std::vector<nb::object> corners = items_of(value, 2, 2);
  read(corners[0], field.min);
  read(corners[1], field.max);
}

void Fields::read(nb::handle value, Area& field) const {
  glm::vec4 numbers;
  read(value, numbers);
  field = {numbers.x, numbers.y, numbers.z, numbers.w};
}

void Fields::read(nb::handle value, TransferFunction& field) {
  if (nb::isinstance<nb::str>(value)) {
    field = TransferFunction::parse(nb::cast<std::string_view>(value));
    return;
  }
  for (const nb::object& stop : items_of(value)) {
    const std::vector<nb::object> parts = items_of(stop, 2, 2);
    read(parts[1], field.stops.emplace_back(TransferStop{nb::cast<double>(parts[0])}).color);
  }
}

void Fields::read(nb::handle value, Array& field) const {
  const nb::object found = arrays_(value, "values");
  field = *nb::cast<const Owned<Array>&>(found[0]);
}

void Fields::read(nb::handle value, Count& field) const {
  if (std::size_t count = 0; !nb::hasattr(value, "__len__") && nb::try_cast(value, count)) {
    field = count;
    return;
  }
  const nb::object counter = arrays_(value, "count");
  const auto& memory = *nb::cast<const Memory&>(counter);
  if (const auto* const shared = std::get_if<UntypedSharedBuffer>(&memory)) {
    field = SharedBuffer<std::uint32_t>(*shared);
  } else {
    field = Buffer<std::uint32_t>(std::get<UntypedBuffer>(memory));
  }
}

void Fields::read(nb::handle value, Paint& field) const {
  const auto as = [&](auto content) {
    read(value, content);
    field = content;
  };
  if (nb::isinstance<nb::str>(value) ||
      (is_plain_sequence(value) && nb::len(value) > 0 && is_number(value[0])))
    return as(Color());
  if (nb::hasattr(value, "categories")) return as(ColorBy());
  const nb::object found = arrays_(value, "colors");
  field = *nb::cast<const Owned<Array>&>(found[0]);
}

void Fields::read(nb::handle value, Uniforms& field) const {
  for (const auto& [name, given] : nb::cast<nb::dict>(value)) {
    const nb::object typed = arrays_(given, "uniform");
    const nb::object numbers = typed[1];
    const auto as = [&](auto content) -> Uniform {
      read(numbers, content);
      return content;
    };
    using Reader = std::function<Uniform()>;
    const auto matrix = [&] {
      const auto columns = nb::cast<std::array<glm::vec4, 4>>(numbers);
      return glm::mat4(columns[0], columns[1], columns[2], columns[3]);
    };
    const Names<Reader> readers{{"int", [&] { return as(0); }},
                                {"uint", [&] { return as(0U); }},
                                {"float", [&] { return as(0.0f); }},
                                {"vec2", [&] { return as(glm::vec2()); }},
                                {"vec3", [&] { return as(glm::vec3()); }},
                                {"vec4", [&] { return as(glm::vec4()); }},
                                {"ivec2", [&] { return as(glm::ivec2()); }},
                                {"ivec3", [&] { return as(glm::ivec3()); }},
                                {"mat4", matrix},
                                {"color", [&] { return as(Color()); }}};
    field.emplace_back(nb::cast<std::string>(name), find_named(readers, nb::cast<std::string>(typed[0]))());
  }
}

void describe(const Fields& fields, Category& category) {
  fields("value", category.value)("name", category.name)("color", category.color);
}

void describe(const Fields& fields, ColorBy& mapping) {
  describe_mapping(fields("values", mapping.values)("opacity", mapping.opacity), mapping);
}

void describe(const Fields& fields, Ticks& ticks) {
  fields("values", ticks.values)("texts", ticks.texts)("count", ticks.count);
}

}  // namespace tandem::python
