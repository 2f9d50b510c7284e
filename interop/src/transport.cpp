#include <tandem/interop/transport.hpp>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem {

std::string_view to_string(TransportKind transport) {
  switch (transport) {
    case TransportKind::gl_sharing: return "gl-sharing";
    case TransportKind::external_memory: return "external-memory";
    case TransportKind::host_copy: return "host-copy";
  }
  return "unknown";
}

std::optional<TransportKind> parse_transport(std::string_view name) {
  const std::string wanted = to_lower(trim(name));
  if (wanted == "auto") return std::nullopt;
  for (const TransportKind transport : all_transports) {
    if (wanted == to_string(transport)) return transport;
  }
  throw make_error(ErrorCode::usage, name,
                   "'{}' is not a transport. Use auto, gl-sharing, external-memory or host-copy.", name);
}

}  // namespace tandem
