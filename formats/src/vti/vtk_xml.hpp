#pragma once

#include <pugixml.hpp>

#include <tandem/io/detail/file.hpp>

namespace tandem::formats {

/// A stretch of a file.
struct ByteRange {
  Bytes begin = 0;
  Bytes end = 0;
};

/// The tags of a VTK XML file. The data between and after them may be of any size, and stay in the file.
class VtkXml {
 public:
  /// Throws if the XML is cut short or faulty.
  explicit VtkXml(const std::filesystem::path& path);

  const io::SharedFile& file() const { return file_; }
  pugi::xml_node root() const { return document_.child("VTKFile"); }

  /// Where the text within `element` lies. It is empty if there is none.
  static ByteRange text_of(pugi::xml_node element);
  /// What follows the underscore that starts the appended data. It is empty if there is none.
  ByteRange appended() const { return appended_; }

  /// Returns nothing if the attribute is absent. Throws unless it is `count` numbers.
  std::vector<double> numbers(pugi::xml_node element, const char* attribute, std::size_t count) const;

 private:
  io::SharedFile file_;
  pugi::xml_document document_;
  ByteRange appended_;
};

}  // namespace tandem::formats
