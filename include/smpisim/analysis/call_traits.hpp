// What the analysis has to know of a kind of call.
#pragma once

#include <string_view>

#include "smpisim/analysis/parts.hpp"
#include "smpisim/mpi/rank.hpp"

namespace smpisim::detail {

struct CallTraits {
  explicit CallTraits(const CallType& type) {
    const bool is_wait = &type == &calls::wait || &type == &calls::wait_all;
    const bool is_completion = type.family == CallFamily::completion;
    // By name, as windows and OpenSHMEM are opt-in.
    const std::string_view name = type.name;
    const bool is_one_sided_poll = name == "win_test" || name == "win_sync" || name == "shmem_test";
    const bool is_test = (is_completion && !is_wait && &type != &calls::wait_any) || is_one_sided_poll;
    if (is_test || type.family == CallFamily::probe) delay_part = Part::polling;
    if (&type == &calls::sleep || &type == &calls::block) delay_part = Part::sleep;
    needs_all = is_wait || !is_completion;
  }

  Part delay_part = Part::overhead;  ///< what a plain delay inside it is
  bool needs_all;                    ///< whether it could not have returned without each request that it completes
};

}  // namespace smpisim::detail
