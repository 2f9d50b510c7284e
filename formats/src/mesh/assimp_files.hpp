#pragma once

#include <assimp/cfileio.h>

#include <filesystem>
#include <map>
#include <string>

namespace tandem::formats {

/// The files that Assimp sees while it imports one, in isolation. They are regular, local files only, so a
/// name in a mesh can lead to no device, pipe or server.
class AssimpFiles : public aiFileIO {
 public:
  AssimpFiles(const std::filesystem::path& path, std::string_view extension);

  /// The name to import. Assimp chooses its reader by extension, so this has the one that suits the contents.
  const std::string& alias() const { return alias_; }

 private:
  static aiFile* open(aiFileIO* files, const char* name, const char* mode);

  std::string alias_;
  /// The contents of each file that has been opened, by its name.
  std::map<std::string, std::string> contents_;
};

}  // namespace tandem::formats
