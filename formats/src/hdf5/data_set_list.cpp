// Lists the data sets of an HDF5 or NetCDF-4 file. This runs in isolation, and so frees nothing that the
// library allocates for text.

#include <nlohmann/json.hpp>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

#include "hdf5/hdf5_library.hpp"
#include "hdf5/imaris.hpp"

namespace tandem::formats {
namespace {

// Returns nothing for a type that is not a plain number.
std::optional<ArrayMember> number_of_type(hid_t type) {
  const H5T_class_t kind = H5(H5Tget_class)(type);
  if (kind == H5T_ENUM) return number_of_type(Hdf5Handle(H5(H5Tget_super)(type)));
  if (kind != H5T_INTEGER && kind != H5T_FLOAT) return std::nullopt;
  const std::size_t bits = 8 * H5(H5Tget_size)(type);
  const char* const prefix = kind == H5T_FLOAT                       ? "float"
                             : H5(H5Tget_sign)(type) == H5T_SGN_NONE ? "uint"
                                                                     : "int";
  const std::optional<ScalarType> scalar = io::parse_scalar_type(fmt::format("{}{}", prefix, bits));
  // An unsigned integer may leave its highest bits unused. A float of 16 bits may be bfloat16.
  const bool is_usual = H5(H5Tget_offset)(type) == 0 &&
                        (H5(H5Tget_precision)(type) == bits || prefix[0] == 'u') &&
                        (scalar != ScalarType::float16 || H5(H5Tget_ebias)(type) == 15);
  if (!scalar || !is_usual) return std::nullopt;
  return ArrayMember{
      .type = *scalar,
      .order = H5(H5Tget_order)(type) == H5T_ORDER_BE ? std::endian::big : std::endian::little};
}

std::vector<ArrayMember> members_of_type(hid_t type) {
  if (const std::optional<ArrayMember> number = number_of_type(type)) return {*number};
  std::vector<ArrayMember> members;
  const int count = H5(H5Tget_class)(type) == H5T_COMPOUND ? H5(H5Tget_nmembers)(type) : 0;
  for (int index = 0; index < count; ++index) {
    const Hdf5Handle member_type(H5(H5Tget_member_type)(type, index));
    // A member such as "position", of three numbers, becomes "position0" to "position2".
    const bool is_array = H5(H5Tget_class)(member_type) == H5T_ARRAY;
    std::optional<ArrayMember> member =
        is_array ? number_of_type(Hdf5Handle(H5(H5Tget_super)(member_type))) : number_of_type(member_type);
    if (!member) continue;
    const std::string name = H5(H5Tget_member_name)(type, index);
    const Bytes size = size_of(member->type);
    for (Bytes at = 0; at < std::min(H5(H5Tget_size)(member_type), 4 * size); at += size) {
      member->name = is_array ? name + std::to_string(at / size) : name;
      member->offset = H5(H5Tget_member_offset)(type, index) + at;
      if (member->offset + size <= H5(H5Tget_size)(type)) members.push_back(*member);
    }
  }
  return members;
}

// One attribute of a data set. Each call returns nothing if the attribute is of another type.
class Attribute {
 public:
  Attribute(const std::filesystem::path& path, hid_t owner, const char* name)
      : path_(path),
        attribute_(checked(path, H5(H5Aopen)(owner, name, H5P_DEFAULT))),
        type_(H5(H5Aget_type)(attribute_)),
        count_(std::max<hssize_t>(H5(H5Sget_simple_extent_npoints)(Hdf5Handle(H5(H5Aget_space)(attribute_))),
                                  0)) {}

  std::vector<double> numbers() const {
    return number_of_type(type_) ? read<double>(H5(H5T_NATIVE_DOUBLE_g), count_) : std::vector<double>();
  }

  bool is_float() const { return H5(H5Tget_class)(type_) == H5T_FLOAT; }

  std::vector<std::string> texts() const {
    std::vector<std::string> texts;
    if (H5(H5Tget_class)(type_) != H5T_STRING) return texts;
    if (H5(H5Tis_variable_str)(type_) > 0) {
      for (const char* const text : read<const char*>(type_, count_))
        texts.emplace_back(text != nullptr ? text : "");
      return texts;
    }
    const std::size_t size = H5(H5Tget_size)(type_);
    const std::vector<char> all = read<char>(type_, count_ * size);
    for (std::size_t at = 0; at < all.size(); at += size)
      texts.emplace_back(&all[at], strnlen(&all[at], size));
    return texts;
  }

  /// For each axis, the first dimension scale that is attached to it, or 0.
  std::vector<hobj_ref_t> scales() const {
    std::vector<hobj_ref_t> scales;
    if (H5(H5Tget_class)(type_) != H5T_VLEN) return scales;
    for (const hvl_t list : read<hvl_t>(Hdf5Handle(H5(H5Tvlen_create)(H5(H5T_STD_REF_OBJ_g))), count_))
      scales.push_back(list.len > 0 ? *static_cast<const hobj_ref_t*>(list.p) : 0);
    return scales;
  }

 private:
  template <class T>
  std::vector<T> read(hid_t type, std::size_t count) const {
    std::vector<T> values(count);
    if (count > 0) checked(path_, H5(H5Aread)(attribute_, type, values.data()));
    return values;
  }

  const std::filesystem::path& path_;
  Hdf5Handle attribute_;
  Hdf5Handle type_;
  std::size_t count_;
};

struct DataSetNotes {
  CatalogEntry entry;
  std::vector<hobj_ref_t> scales;
};

void read_attributes(const std::filesystem::path& path, hid_t data_set, DataSetNotes& notes) {
  CatalogEntry& entry = notes.entry;
  for (const std::string_view name : split_words(
           "_FillValue missing_value scale_factor add_offset valid_range valid_min valid_max _Unsigned units "
           "axis standard_name positive bounds coordinates flag_values flag_meanings element_size_um "
           "axistags NAME DIMENSION_LABELS DIMENSION_LIST")) {
    const std::string key(name);
    if (checked(path, H5(H5Aexists)(data_set, key.c_str())) == 0) continue;
    const Attribute attribute(path, data_set, key.c_str());
    const std::vector<std::string> texts = attribute.texts();
    if (!texts.empty()) entry.texts[key] = texts[0];
    if (std::vector<double> numbers = attribute.numbers(); !numbers.empty())
      entry.numbers[key] = std::move(numbers);
    if (attribute.is_float()) entry.floats.insert(key);
    if (name == "DIMENSION_LABELS") entry.dimensions = texts;
    if (name == "DIMENSION_LIST") notes.scales = attribute.scales();
  }
  // ilastik names the axes in JSON.
  const auto tags = nlohmann::json::parse(entry.text("axistags"), nullptr, false);
  if (tags.contains("axes") && entry.dimensions.empty()) {
    for (const nlohmann::json& axis : tags["axes"]) entry.dimensions.push_back(axis.value("key", ""));
  }
  if (entry.dimensions.size() != entry.shape.size()) entry.dimensions.assign(entry.shape.size(), "");
}

// NetCDF-4 fills a variable that declares no _FillValue with a default, which then marks what was never
// written.
void note_default_fill(hid_t creation, CatalogEntry& entry) {
  H5D_fill_value_t status{};
  double fill = 0;
  if (entry.is_plain() && entry.element_size > 1 && H5(H5Pfill_value_defined)(creation, &status) >= 0 &&
      status == H5D_FILL_VALUE_USER_DEFINED &&
      H5(H5Pget_fill_value)(creation, H5(H5T_NATIVE_DOUBLE_g), &fill) >= 0 && std::abs(fill) >= 32767)
    entry.numbers.try_emplace("_FillValue", std::vector{fill});
}

DataSetNotes describe_data_set(const std::filesystem::path& path, hid_t data_set, const std::string& name) {
  const Hdf5Handle type(checked(path, H5(H5Dget_type)(data_set)));
  const Hdf5Handle space(checked(path, H5(H5Dget_space)(data_set)));
  const Hdf5Handle creation(checked(path, H5(H5Dget_create_plist)(data_set)));
  std::vector<hsize_t> shape(checked(path, H5(H5Sget_simple_extent_ndims)(space)));
  H5(H5Sget_simple_extent_dims)(space, shape.data(), nullptr);
  DataSetNotes notes{{.name = name,
                      .shape = {shape.begin(), shape.end()},
                      .element_size = H5(H5Tget_size)(type),
                      .members = members_of_type(type)}};
  CatalogEntry& entry = notes.entry;
  read_attributes(path, data_set, notes);
  if (H5(H5Aexists)(data_set, "_Netcdf4Coordinates") > 0 || H5(H5Aexists)(data_set, "_Netcdf4Dimid") > 0)
    note_default_fill(creation, entry);
  entry.offset = H5(H5Dget_offset)(data_set);
  if (H5(H5Pget_layout)(creation) == H5D_CONTIGUOUS && H5(H5Pget_external_count)(creation) == 0 &&
      entry.offset != HADDR_UNDEF && H5(H5Dget_storage_size)(data_set) > 0 && !may_hold_pointers(type) &&
      file_holding(data_set) == path)
    entry.strides = packed_strides(entry.shape, entry.element_size);
  return notes;
}

// Imaris describes a data set in the attributes of three groups, and writes each text as a list of letters.
void add_imaris_attributes(const std::filesystem::path& path, hid_t file, CatalogEntry& entry) {
  const std::string parent = entry.name.substr(0, entry.name.rfind('/'));
  const std::array<std::pair<std::string, std::string_view>, 3> groups = {
      {{parent, "ImageSizeX ImageSizeY ImageSizeZ"},
       {"/DataSetInfo/Image", "ExtMin0 ExtMin1 ExtMin2 ExtMax0 ExtMax1 ExtMax2 Unit"},
       {fmt::format("/DataSetInfo/{}", last_name(parent)), "Name"}}};
  for (const auto& [group_name, keys] : groups) {
    const Hdf5Handle group(H5(H5Oopen)(file, group_name.c_str(), H5P_DEFAULT));
    for (const std::string_view name : split_words(keys)) {
      const std::string key(name);
      if (group < 0 || checked(path, H5(H5Aexists)(group, key.c_str())) == 0) continue;
      const Attribute attribute(path, group, key.c_str());
      for (const std::string& letter : attribute.texts()) entry.texts[key] += letter;
      entry.numbers[key] = attribute.numbers();
    }
  }
}

struct Link {
  std::string name;
  bool is_hard;
};

std::vector<Link> links_in(const std::filesystem::path& path, hid_t file) {
  std::vector<Link> links;
  const H5L_iterate_t collect = [](hid_t, const char* name, const H5L_info_t* link, void* all) -> herr_t {
    static_cast<std::vector<Link>*>(all)->push_back({std::string("/") + name, link->type == H5L_TYPE_HARD});
    return 0;
  };
  checked(path, H5(H5Lvisit)(file, H5_INDEX_NAME, H5_ITER_INC, collect, &links));
  return links;
}

// The file's links, and those within each group of another file that it links to, as NeXus files do.
std::vector<Link> reachable_links(const std::filesystem::path& path, hid_t file) {
  const std::vector<Link> own = links_in(path, file);
  std::vector<Link> all = own;
  for (const Link& link : own) {
    if (link.is_hard) continue;
    const Hdf5Handle object(H5(H5Oopen)(file, link.name.c_str(), H5P_DEFAULT));
    if (object < 0 || H5(H5Iget_type)(object) != H5I_GROUP || file_holding(object) == path) continue;
    for (const Link& inner : links_in(path, object)) all.push_back({link.name + inner.name, false});
  }
  return all;
}

}  // namespace

std::vector<CatalogEntry> list_data_sets(const std::filesystem::path& path) {
  const Hdf5Handle file = open_hdf5_file(path);
  std::vector<DataSetNotes> data_sets;
  std::map<hobj_ref_t, std::string> names;
  std::string broken_link;
  for (const auto& [name, is_hard] : reachable_links(path, file)) {
    const Hdf5Handle object(H5(H5Oopen)(file, name.c_str(), H5P_DEFAULT));
    if (is_hard) checked<hid_t>(path, object);
    if (object < 0) broken_link = name;
    if (object < 0 || H5(H5Iget_type)(object) != H5I_DATASET) continue;
    data_sets.push_back(describe_data_set(path, object, name));
    if (name.starts_with(imaris_prefix) && name.ends_with("/Data"))
      add_imaris_attributes(path, file, data_sets.back().entry);
    hobj_ref_t reference = 0;
    if (is_hard && H5(H5Rcreate)(&reference, file, name.c_str(), H5R_OBJECT, -1) >= 0)
      names[reference] = name;
  }
  std::vector<CatalogEntry> entries;
  for (auto& [entry, scales] : data_sets) {
    for (std::size_t axis = 0; axis < std::min(scales.size(), entry.shape.size()); ++axis) {
      if (names.contains(scales[axis])) entry.dimensions[axis] = names[scales[axis]];
    }
    const bool is_bare_dimension = entry.text("NAME").starts_with("This is a netCDF dimension but not");
    if (!entry.members.empty() && !entry.shape.empty() && element_count(entry.shape) > 0 &&
        !is_bare_dimension)
      entries.push_back(std::move(entry));
  }
  if (entries.empty() && !broken_link.empty()) {
    throw io::format_error(path,
                           "has a link '{}' that leads nowhere. Put the files that it refers to beside it.",
                           io::short_excerpt(broken_link));
  }
  return entries;
}

}  // namespace tandem::formats
