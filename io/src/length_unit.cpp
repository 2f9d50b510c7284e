#include <tandem/io/length_unit.hpp>

#include <tandem/io/detail/units.hpp>

namespace tandem {

std::optional<double> metres_in_unit(std::string_view unit) { return io::metres_in(unit); }

}  // namespace tandem
