#pragma once

#include <support/posix.hpp>
