#pragma once

// All of tandem::cluster but mpi.hpp, which needs MPI's own header.

#include <tandem/cluster/checkpoint.hpp>
#include <tandem/cluster/ranks.hpp>
#include <tandem/cluster/slab_grid.hpp>
#include <tandem/tandem.hpp>
