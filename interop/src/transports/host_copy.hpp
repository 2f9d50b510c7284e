#pragma once

#include "transports/transport.hpp"

namespace tandem::detail {

/// Its links throw Error, not TransportFailure: there is nothing left to fall back on.
std::unique_ptr<Transport> make_host_copy(const ClSide& cl, const HostCopyOptions& options);

}  // namespace tandem::detail
