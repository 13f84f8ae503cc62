// What the Paje and Chrome writers share: which states, arrows and values a trace shows, and that each one is closed.
//
// Events are written as they happen, so memory follows only the ranks and the messages under way.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/base/slots.hpp"
#include "smpisim/call/observer.hpp"
#include "smpisim/io/comment.hpp"
#include "smpisim/io/output_file.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/trace/sites.hpp"
#include "smpisim/trace/trace_text.hpp"

namespace smpisim::detail {

/// A message as it is drawn.
struct Arrow {
  std::uint64_t number = 0;  ///< from 1; 0 if it is not drawn, or not any more
  std::size_t bytes = 0;
  RankId from = 0;
  RankId to = 0;
  int tag = 0;  ///< negative inside a collective
};

/// What is the same in each event that opens one state: the text before its size, and the text after.
struct StateText {
  std::string head;
  std::string tail;
};

class TimelineWriter : public Observer {
 public:
  [[nodiscard]] Interests interests() const final { return {.routes = false, .utilisation = options_.utilisation}; }

  void on_run_begin(World& world) final {
    world_ = &world;
    depths_.assign(world.rank_count(), 0);
    write_opening();
  }

  /// Whatever is under way ends now, so that a run that failed leaves a valid trace too.
  void on_run_end(World& /*world*/, bool /*completed*/) final {
    if (world_ == nullptr) return;

    for (Arrow& arrow : arrows_.all()) end_arrow(arrow);
    for (RankId rank = 0; rank < depths_.size(); ++rank) {
      while (depths_[rank] > 0) pop(rank);
    }
    write_closing();
    file_.commit();
  }

  void on_call_begin(const Rank& rank, const CallInfo& call) final {
    if (is_shown(call)) push(rank.id(), *call.type, call.where, call.bytes);
  }
  void on_call_end(const Rank& rank, const CallInfo& call) final {
    if (is_shown(call)) pop(rank.id());
  }

  void on_compute_begin(const Rank& rank, double /*flops*/) final {
    if (options_.computing) push(rank.id(), calls::compute, rank.last_call().where, 0);
  }
  void on_compute(const Rank& rank, double /*begin*/, double /*end*/) final {
    if (options_.computing) pop(rank.id());
  }

  void on_counters(const Rank& rank, std::span<const std::int64_t> totals) final {
    for (std::size_t event = 0; event < totals.size(); ++event) write_counter(rank.id(), event, totals[event]);
  }

  void on_send_posted(Transfer& transfer) final {
    const bool is_in_collective = transfer.envelope.is_internal() && !transfer.is_one_sided;
    if (is_in_collective && !options_.internals) return;
    write_arrow_start(arrows_[transfer.slot] = {.number = ++arrows_drawn_,
                                                .bytes = transfer.bytes,
                                                .from = transfer.sender->id(),
                                                .to = transfer.destination->id(),
                                                .tag = is_in_collective
                                                           ? std::min(transfer.envelope.tag, -1 - transfer.envelope.tag)
                                                           : transfer.envelope.tag});
  }

  // An arrow ends where its receive is completed. Where nobody completes one, it ends with the message.

  void on_release(const RequestInfo& request) final {
    if (request.kind == RequestInfo::Kind::receive && request.is_done && request.transfer != nullptr)
      end_arrow(arrows_[request.transfer->slot]);
  }
  void on_transfer_end(Transfer& transfer) final {
    if (transfer.is_one_sided) end_arrow(arrows_[transfer.slot]);
  }
  void on_message_end(Transfer& transfer) final { end_arrow(arrows_[transfer.slot]); }

 protected:
  static constexpr std::size_t default_decimals = 9;

  /// Throws InputError if the comment file cannot be read, and OutputError if the trace cannot be written.
  TimelineWriter(std::string path, TracingConfig options)
      : options_{with_comment_file(std::move(options))}, file_{std::move(path)} {}

  virtual void write_opening() = 0;
  virtual void write_closing() = 0;
  virtual StateText define_state(const CallType& type, Location where) = 0;
  virtual void write_push(RankId rank, const StateText& state, std::size_t bytes) = 0;
  virtual void write_pop(RankId rank) = 0;
  virtual void write_arrow_start(const Arrow& arrow) = 0;
  virtual void write_arrow_end(const Arrow& arrow) = 0;
  virtual void write_counter(RankId rank, std::size_t event, std::int64_t total) = 0;

  template <class... Pieces>
  void put(const Pieces&... pieces) {
    detail::put(file_, pieces...);
  }

  [[nodiscard]] const TracingConfig& options() const { return options_; }
  [[nodiscard]] int decimals() const { return static_cast<int>(options_.precision.value_or(default_decimals)); }
  [[nodiscard]] OutputFile& file() { return file_; }
  [[nodiscard]] World& world() const { return *world_; }
  [[nodiscard]] bool is_in_state(RankId rank) const { return depths_[rank] > 0; }

 private:
  static TracingConfig with_comment_file(TracingConfig options) {
    options.comment = comment_of(options);
    return options;
  }

  /// Computing is shown when it happens, which may be between calls.
  [[nodiscard]] bool is_shown(const CallInfo& call) const {
    return call.is(calls::sleep) ? options_.sleeping : !call.type->has(call_traits::hidden);
  }

  void push(RankId rank, const CallType& type, Location where, std::size_t bytes) {
    ++depths_[rank];
    if (!options_.call_location) where = {};
    const SiteId site = sites_.find(&type, where);
    // A replayed trace can have more lines than the table has room for.
    if (site == states_.size()) states_.push_back(define_state(type, sites_[site].where));
    if (sites_[site].where != where) return write_push(rank, define_state(type, where), bytes);
    write_push(rank, states_[site], bytes);
  }

  void pop(RankId rank) {
    --depths_[rank];
    write_pop(rank);
  }

  void end_arrow(Arrow& arrow) {
    if (arrow.number != 0) write_arrow_end(arrow);
    arrow.number = 0;
  }

  TracingConfig options_;
  OutputFile file_;
  World* world_ = nullptr;
  std::vector<std::uint16_t> depths_;
  SiteTable sites_;
  std::vector<StateText> states_;
  BySlot<Arrow> arrows_;
  std::uint64_t arrows_drawn_ = 0;
};

}  // namespace smpisim::detail
