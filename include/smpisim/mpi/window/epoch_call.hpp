// The checks that the calls which open and close epochs come in the right order.
#pragma once

#include "smpisim/coll/collective_check.hpp"
#include "smpisim/data/groups.hpp"
#include "smpisim/mpi/window/call_on_window.hpp"

namespace smpisim::detail {

class EpochCall : public CallOnWindow {
 public:
  using CallOnWindow::CallOnWindow;

  /// For the calls that all members must make at this point.
  void agree(bool has_no_precede = false) const {
    join_collective(place_.port, call_, {.has_no_precede = has_no_precede});
  }

  void require_no_epoch() const {
    const rma::Epochs* epochs = own().lazy_epochs.get();
    if (epochs == nullptr) return;
    require(!epochs->is_passive(), Misuse::rma_sync, "a lock is still held");
    require(!epochs->is_started, Misuse::rma_sync, "start has not been followed by complete");
    require(!epochs->is_posted, Misuse::rma_sync, "post has not been followed by wait");
  }

  void require_members(const Group& ranks) const {
    require(groups::is_subset(ranks, call_.context->group), Misuse::group,
            "the group has a member that is not in the window");
  }

  /// Checks that an access epoch may begin.
  [[nodiscard]] rma::Epochs& opening() const {
    require(!own().has_fenced_access, Misuse::rma_sync, "the accesses since the last fence need another fence");
    require(!own().epochs().is_started, Misuse::rma_sync, "start has not been followed by complete");
    return own().epochs();
  }

  void require_posted() const { require(own().epochs().is_posted, Misuse::rma_sync, "no post precedes it"); }
  void require_passive() const { require(own().epochs().is_passive(), Misuse::rma_sync, "no lock is held"); }

  void require_locked() const {
    if (call_.peer == proc_null) return;
    require_target();
    require_lock(own().epochs());
  }
};

}  // namespace smpisim::detail
