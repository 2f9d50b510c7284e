#include "output/failure.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <new>
#include <stdexcept>
#include <system_error>
#include <typeindex>

#include <tandem/core/error.hpp>

namespace tandem::engine {
namespace {

Failure failure_of(const Error& error) {
  return {error.what(), error.redacted(), error.resource(), error.code() == ErrorCode::usage};
}

Failure failure_of(const std::string& message) {
  return failure_of(Error(ErrorCode::invalid_argument, "", message));
}

// A program writes the messages of these types itself, and can mark excerpts in them. Any other type may come
// from a parsing library, whose messages quote its input.
bool is_standard(const std::exception& exception) {
  const std::array<std::type_index, 11> types{typeid(std::runtime_error),
                                              typeid(std::logic_error),
                                              typeid(std::invalid_argument),
                                              typeid(std::domain_error),
                                              typeid(std::length_error),
                                              typeid(std::out_of_range),
                                              typeid(std::range_error),
                                              typeid(std::overflow_error),
                                              typeid(std::underflow_error),
                                              typeid(std::system_error),
                                              typeid(std::filesystem::filesystem_error)};
  return std::ranges::count(types, std::type_index(typeid(exception))) != 0;
}

}  // namespace

Failure describe_failure(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    return failure_of(error);
  } catch (const std::bad_alloc&) {
    return failure_of("the host is out of memory. Use less data, or a lower --host-budget.");
  } catch (const std::exception& error) {
    Failure failure = failure_of(error.what());
    if (!is_standard(error)) failure.redacted = "the program threw an exception: [...]";
    return failure;
  } catch (...) {
    return failure_of("the program threw something that is no std::exception.");
  }
}

std::string redact(std::string text) {
  if (const std::exception_ptr handled = std::current_exception()) {
    const Failure failure = describe_failure(handled);
    if (const std::size_t at = text.find(failure.message);
        !failure.message.empty() && at != std::string::npos)
      text.replace(at, failure.message.size(), failure.redacted);
  }
  return failure_of(text).redacted;
}

}  // namespace tandem::engine
