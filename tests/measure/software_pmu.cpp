// PAPI disables its perf_event component unless libpfm knows a core PMU. Where it knows none, this passes off the
// kernel's generic PMU as one, so that software events can be counted.
#include <dlfcn.h>
#include <perfmon/pfmlib.h>

extern "C" pfm_err_t pfm_get_pmu_info(pfm_pmu_t pmu, pfm_pmu_info_t* output) {
  const auto real = reinterpret_cast<decltype(&pfm_get_pmu_info)>(dlsym(RTLD_NEXT, "pfm_get_pmu_info"));
  const pfm_err_t status = real(pmu, output);
  if (status != PFM_SUCCESS || pmu != PFM_PMU_PERF_EVENT) return status;
  for (int other = PFM_PMU_NONE; other < PFM_PMU_MAX; ++other) {
    pfm_pmu_info_t info{};
    const bool is_known = real(static_cast<pfm_pmu_t>(other), &info) == PFM_SUCCESS;
    if (is_known && info.is_present != 0 && info.type == PFM_PMU_TYPE_CORE) return status;
  }
  output->type = PFM_PMU_TYPE_CORE;
  return status;
}
