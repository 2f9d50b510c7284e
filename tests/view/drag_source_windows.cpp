#include "drag_source.hpp"

namespace tandem::test {

bool drop_on_window(const std::string& /*uri_list*/, const std::function<void()>& /*let_target_run*/) {
  skip_test("lists of URIs are how X drops files. The suite windows drops them as Explorer does");
}

}  // namespace tandem::test
