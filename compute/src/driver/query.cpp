#include "driver/query.hpp"

#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {

bool is_answered(const std::function<cl_int()>& ask) {
  cl_int status = CL_SUCCESS;
  for (int attempt = 0; attempt < 3; ++attempt) {
    status = ask();
    if (!may_mean_full(status)) return status == CL_SUCCESS;
  }
  throw make_error(ErrorCode::driver, "OpenCL",
                   "the OpenCL driver refuses even to answer a question, with {}. Close other programs that "
                   "use the device, and start again.",
                   cl_status_name(status));
}

}  // namespace tandem::detail
