// The fields of the line of each kind of call. Optional ones are in brackets, "x*" is a field for each rank, and "..."
// is anything.
#pragma once

#include <string_view>

#include "smpisim/replay/format/codes.hpp"

namespace smpisim::detail::ti {

constexpr std::string_view fields_of(Local kind) {
  using enum Local;
  switch (kind) {
    case compute:
      return "flops";
    case sleep:
      return "seconds";
    case migrate:
      return "host";
    case init:
    case finalize:
    case wtime:
    case spin:
    case other:
      break;
  }
  return "...";
}

constexpr std::string_view fields_of(PointToPoint kind, bool is_immediate) {
  using enum PointToPoint;
  switch (kind) {
    case send:
      return "dst tag count [type]";
    case recv:
      return "src tag count [type]";
    case sendrecv:
      return is_immediate ? "scount dst rcount src [stype rtype stag rtag]" : "scount dst rcount src [stype rtype]";
    case mrecv:
      return "src tag bytes";
    case prepare:
    case start:
      break;
  }
  return "";
}

constexpr std::string_view fields_of(Completion kind) {
  using enum Completion;
  switch (kind) {
    case wait:
    case test:
      return "src dst tag";
    case wait_all:
    case wait_any:
      return "...";
    case wait_some:
    case test_all:
    case test_any:
    case test_some:
      return "[request*]";
    case get_status:
    case cancel:
      break;
  }
  return "request";
}

constexpr std::string_view fields_of(Collective kind) {
  using enum Collective;
  switch (kind) {
    case barrier:
      break;
    case bcast:
      return "count [root type]";
    case reduce:
      return "count flops [root type]";
    case allreduce:
    case scan:
    case exscan:
    case reduce_scatter_block:
      return "count flops [type]";
    case reduce_scatter:
      return "rcount* flops [type]";
    case gather:
    case scatter:
      return "scount rcount [root stype rtype]";
    case allgather:
    case alltoall:
      return "scount rcount [stype rtype]";
    case gatherv:
      return "scount rcount* [root stype rtype]";
    case scatterv:
      return "scount* rcount [root stype rtype]";
    case allgatherv:
      return "scount rcount* [stype rtype] [displ*]";
    case alltoallv:
    case alltoallw:
      return "stotal scount* rtotal rcount* [stype rtype]";
    case neighbors:
      return "sources [src bytes]* [dst bytes]*";
  }
  return "";
}

inline constexpr std::string_view group_fields = "[first count stride]*";

constexpr std::string_view fields_of(Communicator kind, bool is_immediate) {
  using enum Communicator;
  switch (kind) {
    case dup:
    case dup_and_barrier:
    case split:
      return is_immediate ? "" : "...";  // SimGrid's have any fields
    case split_type:
      return "color key";
    case create:
    case create_group:
      return group_fields;
    case create_inter:
      return "leader remote_leader tag";
    case merge:
      return "high";
    case free:
      break;
  }
  return "";
}

constexpr std::string_view fields_of(WindowControl kind) {
  using enum WindowControl;
  switch (kind) {
    case fence:
      return "[assertions]";
    case lock:
      return "[target exclusive]";
    case unlock:
    case flush:
    case flush_local:
      return "[target]";
    case post:
    case start:
      return group_fields;
    case create:
    case create_shared:
    case free:
    case complete:
    case wait:
    case test:
    case lock_all:
    case unlock_all:
    case flush_all:
    case flush_local_all:
    case sync:
      break;
  }
  return "";
}

constexpr std::string_view fields_of(const CallType& type) {
  switch (type.family()) {
    case CallFamily::local:
      return fields_of(type.kind.as<Local>());
    case CallFamily::point_to_point:
      return fields_of(type.kind.as<PointToPoint>(), type.is_immediate());
    case CallFamily::probe:
      return "src tag";
    case CallFamily::completion:
      return fields_of(type.kind.as<Completion>());
    case CallFamily::collective:
      return fields_of(type.kind.as<Collective>());
    case CallFamily::communicator:
      return fields_of(type.kind.as<Communicator>(), type.is_immediate());
    case CallFamily::one_sided:
      return "target displ count [type]";
    case CallFamily::window:
      return fields_of(type.kind.as<WindowControl>());
    case CallFamily::shmem:
      break;
  }
  return "";
}

}  // namespace smpisim::detail::ti
