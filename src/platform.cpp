// The precompiled options and platforms.
#include "smpisim/platform/platform.ipp"

#include "smpisim/config/options.ipp"
#include "smpisim/platform/cluster.ipp"
#include "smpisim/platform/crossbar.ipp"
#include "smpisim/platform/host_table.ipp"
#include "smpisim/platform/numbering.ipp"
