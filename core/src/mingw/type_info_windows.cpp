// Under MinGW, libstdc++ 12 compares a type of an unnamed namespace with others now by address and now by
// name. That is no order, so a std::map of std::type_index loses entries. The linker puts this in place of
// `std::type_info::before`.

#include <cstring>
#include <functional>
#include <typeinfo>

extern "C" bool __wrap__ZNKSt9type_info6beforeERKS_(const std::type_info& a, const std::type_info& b) {
  const int order = std::strcmp(a.name(), b.name());
  // Types that are private to two files may have the same name.
  return order != 0 ? order < 0 : a != b && std::less<>()(a.name(), b.name());
}
