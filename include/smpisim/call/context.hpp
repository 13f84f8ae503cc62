// What all members of one communicator, or of one window, share.
#pragma once

#include <cstdint>
#include <utility>

#include "smpisim/base/attachments.hpp"
#include "smpisim/data/group.hpp"

namespace smpisim {

struct Context {
  Context(std::uint32_t number, Group members, Group addressed)
      : id{number}, group{std::move(members)}, peers{std::move(addressed)} {}

  [[nodiscard]] bool is_inter() const { return group[0] != peers[0]; }

  std::uint32_t id;  ///< the two sides of an inter-communicator have a Context each, with one id
  /// Messages, persistent requests and ContextHolds that refer to it. A freed communicator is kept until there is none.
  std::uint32_t holds = 0;
  Group group;
  Group peers;               ///< whom a source or destination names: `group` again, or the remote group
  Context* local = nullptr;  ///< of an inter-communicator only: a private intra-communicator of `group`
  Attachments attachments;
};

/// Lets a task go on using a communicator that the program frees meanwhile.
class ContextHold {
 public:
  explicit ContextHold(Context& context) : context_{context} { ++context_.holds; }
  ContextHold(const ContextHold&) = delete;
  ContextHold& operator=(const ContextHold&) = delete;
  ~ContextHold() { --context_.holds; }

 private:
  Context& context_;
};

}  // namespace smpisim
