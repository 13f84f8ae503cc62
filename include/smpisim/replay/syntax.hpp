// The actions of a time-independent trace, with their fields, and the KEY=VALUE fields that smpisim adds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "smpisim/base/text.hpp"
#include "smpisim/p2p/envelope.hpp"

namespace smpisim::detail::ti {

/// A recording starts with this comment and the version of the additions that it uses.
inline constexpr std::string_view version_comment = "# smpisim trace, version ";
inline constexpr int version = 1;

/// What SimGrid writes both for MPI_ANY_SOURCE and for MPI_PROC_NULL.
inline constexpr int undefined_rank = -333;

/// The bytes of each datatype code, from 0.
// clang-format off
inline constexpr std::array<std::uint8_t, 60> type_sizes{
    8, 4, 1, 2, 8, 4, 1, 8, 1, 1, 2, 4, 8, 8, 16, 4, 1, 1, 2, 4, 8, 1, 2, 4, 8, 8, 16, 32, 8, 8,
    8, 16, 16, 8, 8, 8, 16, 16, 4, 4, 8, 16, 8, 16, 16, 4, 2, 4, 8, 16, 32, 1, 8, 16, 32, 0, 0, 1, 8, 8};
// clang-format on
inline constexpr int byte_code = 6;
inline constexpr int derived_code = -1;

// clang-format off

enum class Verb : std::uint8_t {
  // Local
  init, ignored, compute, sleep, location, migrate, file_call,
  // Point to point
  send, recv, sendrecv, probe, iprobe, mprobe, mrecv, start, start_all,
  // Completion
  wait, test, wait_all, wait_any, wait_some, test_all, test_any, test_some, cancel, free,
  // Collectives
  barrier, bcast, reduce, allreduce, scan, exscan, reduce_scatter, reduce_scatter_block, gather, scatter, allgather,
  alltoall, gatherv, scatterv, allgatherv, alltoallv, neighbors,
  // Communicators
  comm_dup, comm_split, comm_split_type, comm_create, comm_create_group, intercomm_create, intercomm_merge, comm_self,
  comm_free,
  // One-sided
  put, get, accumulate, get_accumulate, compare_and_swap, win_fence, win_lock, win_unlock, win_lock_all,
  win_unlock_all, win_flush, win_flush_local, win_flush_all, win_flush_local_all, win_post, win_start, win_complete,
  win_test, win_wait, win_sync, win_free, win_create
};

enum class Key : std::uint8_t {
  req, more, source, tag, room, cancelled, persistent, exact, wtime, host, comm, made, element, relement, derived,
  inplace, ordered, typed, peer, win, shared, reads, values, listed
};

inline constexpr auto key_names = std::to_array<std::string_view>({
    "req", "more", "source", "tag", "room", "cancelled", "persistent", "exact", "wtime", "host", "comm", "made",
    "element", "relement", "derived", "inplace", "ordered", "typed", "peer", "win", "shared", "reads", "values", "listed"});

// clang-format on

enum class Form : bool { blocking, immediate };

struct Syntax {
  static constexpr std::size_t unlimited = SIZE_MAX;

  /// In `usage`, the optional fields are in brackets, "x*" is a field for each rank, and "..." is anything.
  constexpr Syntax(std::string_view action, Verb meaning, std::string_view usage, Form call_form = Form::blocking,
                   SendMode send_mode = SendMode::standard)
      : name{action}, fields{usage}, verb{meaning}, form{call_form}, mode{send_mode} {
    bool optional = false;
    while (!usage.empty()) {
      const std::string_view field = take_field(usage, ' ');
      const bool many = field.find_first_of("*.") != std::string_view::npos;
      optional = optional || field.front() == '[';
      if (!optional && !many) ++least;
      most = many || most == unlimited ? unlimited : most + 1;
    }
  }

  [[nodiscard]] constexpr bool is_immediate() const { return form == Form::immediate; }
  [[nodiscard]] constexpr bool starts_with_word() const { return verb == Verb::location || verb == Verb::migrate; }
  [[nodiscard]] constexpr bool takes_anything() const { return least == 0 && fields.ends_with("..."); }

  std::string_view name;
  std::string_view fields;
  Verb verb;
  Form form;
  SendMode mode;
  std::size_t least = 0;
  std::size_t most = 0;
};

namespace usage {
inline constexpr std::string_view send = "dst tag count [type]";
inline constexpr std::string_view recv = "src tag count [type]";
inline constexpr std::string_view bcast = "count [root type]";
inline constexpr std::string_view reduce = "count flops [root type]";
inline constexpr std::string_view allreduce = "count flops [type]";
inline constexpr std::string_view reduce_scatter = "rcount* flops [type]";
inline constexpr std::string_view gather = "scount rcount [root stype rtype]";
inline constexpr std::string_view allgather = "scount rcount [stype rtype]";
inline constexpr std::string_view gatherv = "scount rcount* [root stype rtype]";
inline constexpr std::string_view scatterv = "scount* rcount [root stype rtype]";
inline constexpr std::string_view allgatherv = "scount rcount* [stype rtype] [displ*]";
inline constexpr std::string_view alltoallv = "stotal scount* rtotal rcount* [stype rtype]";
inline constexpr std::string_view neighbors = "sources [src bytes]* [dst bytes]*";
inline constexpr std::string_view group = "[first count stride]*";
inline constexpr std::string_view access = "target displ count [type]";
}  // namespace usage

inline constexpr auto syntaxes = std::to_array<Syntax>({
    {"init", Verb::init, "..."},
    {"finalize", Verb::ignored, "..."},
    {"comm_size", Verb::ignored, "..."},
    {"compute", Verb::compute, "flops"},
    {"sleep", Verb::sleep, "seconds"},
    {"location", Verb::location, "file line"},
    {"migrate", Verb::migrate, "host"},
    {"IO", Verb::file_call, "..."},

    {"send", Verb::send, usage::send},
    {"Ssend", Verb::send, usage::send, Form::blocking, SendMode::synchronous},
    {"bsend", Verb::send, usage::send, Form::blocking, SendMode::buffered},
    {"isend", Verb::send, usage::send, Form::immediate},
    {"ISsend", Verb::send, usage::send, Form::immediate, SendMode::synchronous},
    {"ibsend", Verb::send, usage::send, Form::immediate, SendMode::buffered},
    {"recv", Verb::recv, usage::recv},
    {"irecv", Verb::recv, usage::recv, Form::immediate},
    {"sendRecv", Verb::sendrecv, "scount dst rcount src [stype rtype]"},
    {"probe", Verb::probe, "src tag"},
    {"iprobe", Verb::iprobe, "src tag"},
    {"mprobe", Verb::mprobe, "src tag"},
    {"mrecv", Verb::mrecv, "src tag bytes"},
    {"imrecv", Verb::mrecv, "src tag bytes", Form::immediate},
    {"Start", Verb::start, "dst tag bytes [type]", Form::immediate},
    {"Startall", Verb::start_all, "..."},

    {"wait", Verb::wait, "src dst tag"},
    {"test", Verb::test, "src dst tag"},
    {"waitall", Verb::wait_all, "..."},
    {"waitAny", Verb::wait_any, "..."},
    {"waitsome", Verb::wait_some, "[request*]"},
    {"testall", Verb::test_all, "[request*]"},
    {"testany", Verb::test_any, "[request*]"},
    {"testsome", Verb::test_some, "[request*]"},
    {"cancel", Verb::cancel, "request"},
    {"free", Verb::free, "request"},

    {"barrier", Verb::barrier, ""},
    {"ibarrier", Verb::barrier, "", Form::immediate},
    {"bcast", Verb::bcast, usage::bcast},
    {"ibcast", Verb::bcast, usage::bcast, Form::immediate},
    {"reduce", Verb::reduce, usage::reduce},
    {"ireduce", Verb::reduce, usage::reduce, Form::immediate},
    {"allreduce", Verb::allreduce, usage::allreduce},
    {"iallreduce", Verb::allreduce, usage::allreduce, Form::immediate},
    {"scan", Verb::scan, usage::allreduce},
    {"iscan", Verb::scan, usage::allreduce, Form::immediate},
    {"exscan", Verb::exscan, usage::allreduce},
    {"iexscan", Verb::exscan, usage::allreduce, Form::immediate},
    {"reducescatter", Verb::reduce_scatter, usage::reduce_scatter},
    {"ireducescatter", Verb::reduce_scatter, usage::reduce_scatter, Form::immediate},
    {"reducescatterblock", Verb::reduce_scatter_block, usage::allreduce},
    {"ireducescatterblock", Verb::reduce_scatter_block, usage::allreduce, Form::immediate},
    {"gather", Verb::gather, usage::gather},
    {"igather", Verb::gather, usage::gather, Form::immediate},
    {"scatter", Verb::scatter, usage::gather},
    {"iscatter", Verb::scatter, usage::gather, Form::immediate},
    {"allgather", Verb::allgather, usage::allgather},
    {"iallgather", Verb::allgather, usage::allgather, Form::immediate},
    {"alltoall", Verb::alltoall, usage::allgather},
    {"ialltoall", Verb::alltoall, usage::allgather, Form::immediate},
    {"gatherv", Verb::gatherv, usage::gatherv},
    {"igatherv", Verb::gatherv, usage::gatherv, Form::immediate},
    {"scatterv", Verb::scatterv, usage::scatterv},
    {"iscatterv", Verb::scatterv, usage::scatterv, Form::immediate},
    {"allgatherv", Verb::allgatherv, usage::allgatherv},
    {"iallgatherv", Verb::allgatherv, usage::allgatherv, Form::immediate},
    {"alltoallv", Verb::alltoallv, usage::alltoallv},
    {"ialltoallv", Verb::alltoallv, usage::alltoallv, Form::immediate},
    {"neighbors", Verb::neighbors, usage::neighbors},
    {"ineighbors", Verb::neighbors, usage::neighbors, Form::immediate},

    {"comm_dup", Verb::comm_dup, "..."},
    {"comm_idup", Verb::comm_dup, "", Form::immediate},
    {"comm_split", Verb::comm_split, "..."},
    {"comm_split_type", Verb::comm_split_type, "color key"},
    {"comm_create", Verb::comm_create, usage::group},
    {"comm_create_group", Verb::comm_create_group, usage::group},
    {"intercomm_create", Verb::intercomm_create, "leader remote_leader tag"},
    {"intercomm_merge", Verb::intercomm_merge, "high"},
    {"comm_self", Verb::comm_self, ""},
    {"comm_free", Verb::comm_free, ""},

    {"Put", Verb::put, usage::access},
    {"Rput", Verb::put, usage::access, Form::immediate},
    {"Get", Verb::get, usage::access},
    {"Rget", Verb::get, usage::access, Form::immediate},
    {"Accumulate", Verb::accumulate, usage::access},
    {"Raccumulate", Verb::accumulate, usage::access, Form::immediate},
    {"Get_accumulate", Verb::get_accumulate, usage::access},
    {"Rget_accumulate", Verb::get_accumulate, usage::access, Form::immediate},
    {"Compare_and_swap", Verb::compare_and_swap, usage::access},
    {"Win_fence", Verb::win_fence, "[assertions]"},
    {"Win_lock", Verb::win_lock, "[target exclusive]"},
    {"Win_unlock", Verb::win_unlock, "[target]"},
    {"Win_lock_all", Verb::win_lock_all, ""},
    {"Win_unlock_all", Verb::win_unlock_all, ""},
    {"Win_flush", Verb::win_flush, "[target]"},
    {"Win_flush_local", Verb::win_flush_local, "[target]"},
    {"Win_flush_all", Verb::win_flush_all, ""},
    {"Win_flush_local_all", Verb::win_flush_local_all, ""},
    {"Win_post", Verb::win_post, usage::group},
    {"Win_start", Verb::win_start, usage::group},
    {"Win_complete", Verb::win_complete, ""},
    {"Win_test", Verb::win_test, ""},
    {"Win_wait", Verb::win_wait, ""},
    {"Win_sync", Verb::win_sync, ""},
    {"Win_free", Verb::win_free, ""},
    {"Win_create", Verb::win_create, ""},
});

/// A hash table over `syntaxes`, which ignores letter case.
class SyntaxIndex {
 public:
  static constexpr std::size_t none = 255;
  static_assert(syntaxes.size() < none);

  constexpr SyntaxIndex() {
    rows_.fill(none);
    for (std::size_t row = 0; row < syntaxes.size(); ++row) {
      std::size_t slot = hash(syntaxes[row].name);
      while (rows_[slot] != none) slot = (slot + 1) % rows_.size();
      rows_[slot] = static_cast<std::uint8_t>(row);
    }
  }

  /// The row of `name`, which is not empty, or `none`.
  [[nodiscard]] constexpr std::size_t find(std::string_view name) const {
    std::size_t slot = hash(name);
    while (rows_[slot] != none && !is_named(syntaxes[rows_[slot]], name)) {
      slot = (slot + 1) % rows_.size();
    }
    return rows_[slot];
  }

 private:
  static constexpr std::size_t slots = 512;

  static constexpr bool is_named(const Syntax& syntax, std::string_view name) {
    if (name.size() != syntax.name.size()) return false;
    std::size_t same = 0;
    while (same < name.size() && name[same] == syntax.name[same]) ++same;
    return same == name.size() || equal_ignoring_case(name, syntax.name);
  }

  static constexpr std::size_t hash(std::string_view name) {
    const auto letter = [name](std::size_t at) { return static_cast<unsigned char>(name[at]) | 0x20U; };
    return (letter(0) * 61 + letter(name.size() / 2) * 17 + letter(name.size() - 1) * 5 + name.size() * 131) % slots;
  }

  std::array<std::uint8_t, slots> rows_{};
};

inline constexpr SyntaxIndex syntax_index;

}  // namespace smpisim::detail::ti
