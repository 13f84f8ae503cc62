// Which observers the flags ask for. Each kind has a file of its own, and a line here.
#include "smpisim/base/error.hpp"
#include "tools/cli/session.hpp"

namespace smpisim::cli {

std::vector<std::unique_ptr<Participant>> make_observers(const SessionFlags& /*flags*/, const Setup& setup) {
  std::vector<std::unique_ptr<Participant>> observers;
  if (setup.config.tracing.enabled) throw InputError{"this build has no writer for that trace format"};
  return observers;
}

}  // namespace smpisim::cli
