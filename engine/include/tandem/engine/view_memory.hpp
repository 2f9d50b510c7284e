#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <typeindex>
#include <utility>

#include <tandem/interop/bridge.hpp>

namespace tandem {

/// What a view keeps from one frame to the next.
class ViewMemory {
 public:
  /// The T of this name. It is default-constructed when it is first asked for.
  template <class T>
  T& get(const std::string& name = {}) {
    std::shared_ptr<void>& object = objects_[{typeid(T), name}];
    if (!object) object = std::make_shared<T>();
    return *static_cast<T*>(object.get());
  }

  /// The shared buffer of this name. When `count` changes it is replaced, and the old one is freed first to
  /// make room.
  template <class T>
  SharedBuffer<T> shared_buffer(Bridge& bridge, const std::string& name, std::size_t count) {
    SharedBuffer<T>& buffer = get<SharedBuffer<T>>(name);
    if (!buffer || buffer.size() != count) {
      buffer = {};
      buffer = bridge.shared_buffer<T>(name, count);
    }
    return buffer;
  }

 private:
  std::map<std::pair<std::type_index, std::string>, std::shared_ptr<void>> objects_;
};

}  // namespace tandem
