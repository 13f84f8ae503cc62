// What the Paje and Chrome writers share: which states, arrows and values a trace shows, and that each one is closed.
//
// Events are written as they happen, so memory follows only the ranks and the messages under way.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "smpisim/base/text_file.hpp"
#include "smpisim/mpi/rank.hpp"
#include "smpisim/trace/output_file.hpp"
#include "smpisim/trace/sites.hpp"
#include "smpisim/trace/slots.hpp"
#include "smpisim/trace/trace_text.hpp"
#include "smpisim/trace/utilisation.hpp"

namespace smpisim::detail {

/// A message as it is drawn.
struct Arrow {
  std::uint64_t number = 0;  ///< from 1; 0 if it is not drawn, or not any more
  std::size_t bytes = 0;
  RankId from = 0;
  RankId to = 0;
  int tag = 0;  ///< negative inside a collective
  bool ends_on_arrival = false;
};

/// What is the same in each event that opens one state: the text before its size, and the text after.
struct StateText {
  std::string head;
  std::string tail;
};

class TimelineWriter : public Observer {
 public:
  void on_run_begin(World& world) final {
    world_ = &world;
    depths_.assign(world.endpoint_count(), 0);
    write_opening();
    if (!options_.utilisation) return;
    utilisation_.emplace(world);
    world.at_each_instant([this] {
      utilisation_->report([this](LinkId link, double used) { write_link_use(link, used); },
                           [this](HostId host, double used) { write_host_use(host, used); });
    });
  }

  /// Whatever is under way ends now, so that a run that failed leaves a valid trace too.
  void on_run_end(World& /*world*/, bool /*completed*/) final {
    if (world_ == nullptr) return;
    if (utilisation_) utilisation_->detach();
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

  /// Each message takes a slot, drawn or not, so that all the writers of a run agree on the serial.
  void on_send_posted(Transfer& transfer) final {
    Arrow& arrow = arrows_[transfer.receive().serial = arrows_.add()];
    const bool is_in_collective = transfer.envelope.is_internal() && !transfer.is_one_sided();
    if (is_in_collective && !options_.internals) return;
    arrow = {
        .number = ++arrows_drawn_,
        .bytes = transfer.bytes,
        .from = transfer.send().owner->id(),
        .to = transfer.destination->id(),
        .tag = is_in_collective ? std::min(transfer.envelope.tag, -1 - transfer.envelope.tag) : transfer.envelope.tag,
        .ends_on_arrival = transfer.is_one_sided()};
    write_arrow_start(arrow);
  }

  void on_transfer_end(Transfer& transfer) final {
    Arrow& arrow = arrows_[transfer.receive().serial];
    const bool is_last_event = transfer.holders == 1 && (transfer.is_matched || transfer.is_cancelled);
    if (arrow.ends_on_arrival || is_last_event) end_arrow(arrow);
    if (is_last_event) arrows_.free(transfer.receive().serial);
  }

  void on_release(Pending& side) final {
    if (side.kind == Pending::Kind::background) return;
    const Transfer& transfer = Transfer::of(side);
    const std::uint32_t slot = transfer.receive().serial;
    if (slot == 0) return;
    try {
      if (transfer.holders == 1 || (side.kind == Pending::Kind::receive && side.done)) end_arrow(arrows_[slot]);
    } catch (const OutputError&) {
      world_->fail(std::current_exception());  // a destructor may be releasing the request
    }
    if (transfer.holders == 1) arrows_.free(slot);
  }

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
  virtual void write_link_use(LinkId link, double bytes_per_second) = 0;
  virtual void write_host_use(HostId host, double flops_per_second) = 0;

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
    if (options.comment_file.empty()) return options;
    const std::string text = read_text_file(options.comment_file);
    if (!options.comment.empty()) options.comment += '\n';
    options.comment += plain_text(text, options.comment_file);
    return options;
  }

  /// Computing is shown when it happens, which may be between calls.
  [[nodiscard]] bool is_shown(const CallInfo& call) const {
    if (call.type->family != CallFamily::local) return true;
    if (call.is(calls::sleep)) return options_.sleeping;
    return call.is(calls::init) || call.is(calls::finalize) || call.is(calls::migrate);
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
  Slots<Arrow> arrows_;
  std::uint64_t arrows_drawn_ = 0;
  std::optional<Utilisation> utilisation_;
};

}  // namespace smpisim::detail
