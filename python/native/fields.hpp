#pragma once

#include "bindings.hpp"

namespace tandem::python {

/// Reads the attributes of a Python dataclass into the fields of the C++ struct of the same name. An
/// attribute that is None leaves its field as it is. A struct says which fields it has in a function
/// `describe`.
class Fields {
 public:
  /// `arrays(value, role, layout)` is the App's `_Staging.resolve`. It is needed only for fields that hold
  /// data.
  explicit Fields(nb::handle object, nb::handle arrays = {}) : object_(object), arrays_(arrays) {}

  template <class T>
  const Fields& operator()(const char* name, T& field) const {
    const nb::object value = get(name);
    try {
      if (!value.is_none()) read(value, field);
    } catch (const nb::cast_error&) {
      refuse(name, value);
    }
    return *this;
  }
  /// Reads an array in one of the roles and layouts that `_Staging.resolve` knows. Returns its size along x,
  /// y and z, which is zero if it is not given.
  glm::ivec3 array(const char* name, Array& field, const char* role, const char* layout) const;
  /// Reads an array whose shape gives `size`, unless the object has a `size` of its own.
  template <class Size>
  void cells(const char* name, Array& field, Size& size, const char* layout,
             const char* role = "values") const {
    if (const glm::ivec3 found = array(name, field, role, get("size").is_none() ? layout : "list"); field)
      size = Size(found);
    (*this)("size", size);
  }
  /// What `arrays` makes of an attribute in this role.
  nb::object resolve(const char* name, const char* role) const { return arrays_(get(name), role); }
  /// The fields of another object.
  Fields of(nb::handle other) const { return Fields(other, arrays_); }
  /// An attribute, or the value of the parameter that it is. Throws nanobind's cast_error if there is none.
  nb::object get(const char* name) const;

  /// Converts a value that is no attribute. `what` names it in an error.
  template <class T>
  static T convert(const char* what, nb::handle value, nb::handle arrays = {}) {
    T converted{};
    try {
      Fields(value, arrays).read(value, converted);
    } catch (const nb::cast_error&) {
      refuse_value(what, value);
    }
    return converted;
  }

 private:
  [[noreturn]] void refuse(const char* name, nb::handle value) const;
  [[noreturn]] static void refuse_value(const std::string& what, nb::handle value);
  static std::vector<nb::object> items_of(nb::handle sequence, std::size_t fewest = 0,
                                          std::size_t most = SIZE_MAX);

  template <class T>
  void read(nb::handle value, T& field) const {
    if constexpr (std::is_enum_v<T>) {
      field = enumerator<T>(nb::cast<std::string_view>(value));
    } else if constexpr (requires { describe(*this, field); }) {
      describe(of(value), field);
    } else {
      field = nb::cast<T>(value);
    }
  }
  template <class T>
  void read(nb::handle value, std::optional<T>& field) const {
    read(value, field.emplace());
  }
  template <class T>
  void read(nb::handle value, std::vector<T>& field) const {
    for (const nb::object& item : items_of(value)) read(item, field.emplace_back());
  }
  /// A z that is left out keeps its default.
  template <glm::length_t Length, class T>
  void read(nb::handle value, glm::vec<Length, T>& field) const {
    for (glm::length_t i = 0; const nb::object& item : items_of(value, Length == 3 ? 2 : Length, Length))
      field[i++] = nb::cast<T>(item);
  }
  static void read(nb::handle value, bool& field);
  static void read(nb::handle value, Color& field);
  static void read(nb::handle value, Scale& field);
  void read(nb::handle value, Colormap& field) const;
  void read(nb::handle value, ValueRange& field) const;
  void read(nb::handle value, Bounds& field) const;
  void read(nb::handle value, Area& field) const;
  static void read(nb::handle value, TransferFunction& field);
  void read(nb::handle value, Array& field) const;
  void read(nb::handle value, Count& field) const;
  void read(nb::handle value, Paint& field) const;
  void read(nb::handle value, Uniforms& field) const;

  nb::handle object_;
  nb::handle arrays_;
};

void describe(const Fields& fields, Category& category);
void describe(const Fields& fields, ColorBy& mapping);
void describe(const Fields& fields, Ticks& ticks);

/// Reads the fields by which several views map values to colours.
template <class Mapped>
void describe_mapping(const Fields& fields, Mapped& view) {
  fields("map", view.map)("range", view.range)("label", view.label)("scale", view.scale);
  fields("categories", view.categories)("group", view.group);
}

using ColorTuple = std::tuple<float, float, float, float>;
inline ColorTuple tuple_of(const Color& color) { return {color.red, color.green, color.blue, color.alpha}; }

}  // namespace tandem::python
