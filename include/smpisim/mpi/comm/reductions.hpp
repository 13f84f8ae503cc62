// The reductions among the collective calls: their arguments are checked, and then an algorithm starts.
// `Result` is void for a blocking call and Request for a non-blocking one.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "smpisim/coll/allreduce.hpp"
#include "smpisim/coll/inter.hpp"
#include "smpisim/coll/reduce.hpp"
#include "smpisim/coll/reduce_scatter.hpp"
#include "smpisim/coll/scan.hpp"
#include "smpisim/mpi/comm/collective_call.hpp"

namespace smpisim::detail {

/// Checks a reduction whose result is as long as its operand, and gives the operand.
inline ConstBuffer checked_operand(CollectiveCall& call, ConstBuffer in, Buffer out, Op op) {
  call.note(in, out, op);
  in = call.resolve(in, out);
  call.require_op(in);
  call.require_result(in, out, in.count());
  return in;
}

template <class Result>
Task<Result> reduce(CollectiveCall call, ConstBuffer in, Buffer out, Op op, int root) {
  call.set_root(root);
  call.note(in, out, op);
  if (call.is_inter()) {
    const ConstBuffer used = call.is_root() ? ConstBuffer{out} : call.contributes() ? in : ConstBuffer{};
    call.require_op(used);
    return call.run<Result>(coll::post_reduce_across(call.join(used.bytes()), in, out, op, root));
  }
  if (call.is_root()) in = checked_operand(call, in, out, op);
  call.require_op(in);
  return call.run_either<Result, coll::reduce, coll::post_reduce>(call.join(in.bytes()), in, out, op, root);
}

template <class Result>
Task<Result> allreduce(CollectiveCall call, ConstBuffer in, Buffer out, Op op) {
  in = checked_operand(call, in, out, op);
  const Team team = call.join(in.bytes());
  if (call.is_inter()) return call.run<Result>(coll::allreduce_across(team, in, out, op));
  return call.run_either<Result, coll::allreduce, coll::post_allreduce>(team, in, out, op);
}

template <class Result>
Task<Result> scan(CollectiveCall call, ConstBuffer in, Buffer out, Op op) {
  const auto prefix = call.kind() == call_kinds::Collective::scan ? coll::Prefix::inclusive : coll::Prefix::exclusive;
  call.require(!call.is_inter(), Misuse::comm, "there is no scan on an inter-communicator");
  if (prefix == coll::Prefix::exclusive && call.rank() == 0 && !is_in_place(in)) out = in.with_data(nullptr);
  in = checked_operand(call, in, out, op);
  return call.run_either<Result, coll::scan, coll::post_scan>(call.join(in.bytes()), in, out, op, prefix);
}

/// Without `counts`, the blocks are equal.
template <class Result>
Task<Result> reduce_scatter(CollectiveCall call, ConstBuffer in, Buffer out, std::optional<coll::Counts> given, Op op) {
  const coll::Counts counts = given.value_or(coll::Counts{});
  call.note(in, out, op, counts);
  const bool is_whole = is_in_place(in);
  in = call.resolve(in, out);
  call.require_op(in);
  std::size_t total = 0;
  for (const int count : counts) {
    call.require(count >= 0, Misuse::count, "a count is negative");
    total += static_cast<std::size_t>(count);
    call.agree_on(total);
  }
  call.require(!given || std::cmp_equal(counts.size(), call.size()), Misuse::count, "each rank needs a count");
  call.require(!given || total == in.count(), Misuse::count, "the counts do not add up to the length of the operand");
  const std::size_t own = given ? static_cast<std::size_t>(counts[static_cast<std::size_t>(call.rank())])
                                : call.split(in, call.size())[0].count();
  if (is_whole) out = out.slice(0, own);
  call.require_result(in, out, own);
  const Team team = call.join(in.bytes());
  if (call.is_inter()) return call.run<Result>(coll::reduce_scatter_across(team, in, out, counts, op));
  return call.run_either<Result, coll::reduce_scatter, coll::post_reduce_scatter>(team, in, out, counts, op);
}

}  // namespace smpisim::detail
