// A seeded MPI program that uses every family of calls, and cannot deadlock under any timing.
//
// It is a series of steps. All ranks draw a step's shape from equal generators, and each its own manner from another.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <random>
#include <vector>

#include "smpisim/data/derived.hpp"
#include "smpisim/mpi/window.hpp"
#include "smpisim/smpisim.hpp"

namespace replay_test {

using namespace smpisim;

class RandomRank {
 public:
  static Task<> run(Rank& self, unsigned seed, int steps) {
    RandomRank program{self, seed};
    for (int step = 0; step < steps; ++step) {
      program.begin_step(seed, step);
      co_await program.dawdle();
      co_await program.take_step();
    }
    co_await self.wait_all(program.background_);
  }

 private:
  RandomRank(Rank& self, unsigned seed) : self_{self}, own_{seed * 1000 + self.id()}, comms_{self.world()} {}

  static int draw(std::minstd_rand& from, int choices) {
    return static_cast<int>((from() >> 8) % static_cast<unsigned>(choices));
  }
  int shared(int choices) { return draw(shared_, choices); }
  int own(int choices) { return draw(own_, choices); }

  void begin_step(unsigned seed, int step) {
    std::seed_seq sequence{seed, static_cast<unsigned>(step)};
    shared_.seed(sequence);
    comm_ = comms_[static_cast<std::size_t>(shared(static_cast<int>(comms_.size())))];
    tag_ = step;
    const int shift = 1 + shared(4);
    to_ = (comm_.rank() + shift) % comm_.size();
    from_ = (comm_.rank() + 4 * comm_.size() - shift) % comm_.size();
  }

  Buffer some_data() {
    constexpr std::array<std::size_t, 5> counts{0, 1, 37, 2000, 30000};
    const std::array<const Datatype*, 4> types{&datatype_of<std::byte>(), &datatype_of<double>(),
                                               &datatype_of<ValueIndex<double>>(), strided_.get()};
    const std::size_t count = counts[static_cast<std::size_t>(shared(5))];
    return {nullptr, count, *types[static_cast<std::size_t>(shared(4))]};
  }

  Task<> dawdle() {
    const int manner = own(8);
    if (manner < 3) co_await self_.compute(own(1000) * 1234.56789);
    if (manner == 3) co_await self_.sleep(own(1000) / 7e6);
    if (manner == 4) co_await self_.wtime();
    const Platform& platform = self_.simulation().platform();
    const auto host = static_cast<HostId>(own(static_cast<int>(platform.host_count())));
    if (manner == 5 && host % 2 == 0) co_await self_.migrate(platform.host(host));
  }

  Task<> take_step() {
    constexpr std::array steps{&RandomRank::exchange,   &RandomRank::exchange,   &RandomRank::blocking_pair,
                               &RandomRank::any_order,  &RandomRank::persistent, &RandomRank::probing,
                               &RandomRank::cancelling, &RandomRank::collective, &RandomRank::collective,
                               &RandomRank::listed,     &RandomRank::overlapped, &RandomRank::derive,
                               &RandomRank::neighbors,  &RandomRank::across,     &RandomRank::one_sided};
    return (this->*steps[static_cast<std::size_t>(shared(steps.size()))])();
  }

  Task<> complete(std::vector<Request>& requests) {
    std::vector<Completed> completed;
    while (std::ranges::any_of(requests, &Request::is_active)) {
      const int manner = own(10);
      Request& one = requests[static_cast<std::size_t>(own(static_cast<int>(requests.size())))];
      if (manner == 0) co_await self_.wait_all(requests);
      if (manner == 1) co_await self_.wait_all(std::span{requests}.subspan(requests.size() / 2));
      if (manner == 2) co_await self_.wait(one);
      if (manner == 3) co_await self_.wait_any(requests);
      if (manner == 4) co_await self_.wait_some(requests, completed);
      if (manner == 5) co_await self_.test(one);
      if (manner == 6) co_await self_.test_all(requests);
      if (manner == 7) co_await self_.test_any(requests);
      if (manner == 8) co_await self_.test_some(requests, completed);
      if (manner == 9) co_await self_.is_done(one);
    }
  }

  Task<Request> isend(Buffer data, int to, int tag) {
    const int mode = own(4);
    if (mode == 0) return comm_.issend(data, to, tag);
    return mode == 1 ? comm_.ibsend(data, to, tag) : comm_.isend(data, to, tag);
  }

  /// Several requests have the same source, destination and tag.
  Task<> exchange() {
    std::vector<Request> requests;
    for (int messages = 1 + shared(3); messages > 0; --messages) {
      const Buffer data = some_data();
      Request in = co_await comm_.irecv(data, from_, tag_);
      requests.push_back(std::move(in));
      Request out = co_await isend(data, to_, tag_);
      if (own(8) == 0) out.detach();
      requests.push_back(std::move(out));
    }
    Request nowhere = co_await comm_.isend(Buffer{}, proc_null);
    requests.push_back(std::move(nowhere));
    co_await complete(requests);
  }

  Task<> blocking_pair() {
    const Buffer data = some_data();
    const int tag = shared(2) * tag_;
    const int rank = comm_.rank();
    co_await comm_.sendrecv(data, to_, tag, data, from_, own(2) == 0 ? tag : any_tag);
    co_await comm_.sendrecv_replace(data, rank + 1 < comm_.size() ? rank + 1 : proc_null, tag,
                                    rank > 0 ? rank - 1 : proc_null, tag);
    Request pair = co_await comm_.isendrecv(data, to_, tag, data, from_, tag);
    co_await dawdle();
    co_await self_.wait(pair);
    if ((rank ^ 1) >= comm_.size()) co_return;
    const int mode = rank % 2 == 0 ? own(3) : 3;
    if (mode == 0) co_await comm_.send(data, rank + 1, tag_);
    if (mode == 1) co_await comm_.ssend(data, rank + 1, tag_);
    if (mode == 2) co_await comm_.bsend(data, rank + 1, tag_);
    if (mode == 3) co_await comm_.recv(data, rank - 1, tag_);
  }

  /// Rank 0 answers the others in the order in which they ask, so its calls depend on timing.
  Task<> any_order() {
    const Buffer room = phantom<std::byte>(100'000);
    if (comm_.rank() != 0) {
      co_await comm_.send(room.slice(0, static_cast<std::size_t>(own(100'000))), 0, tag_ + 1000);
      co_await comm_.recv(room, 0, any_tag);
      co_return;
    }
    for (int served = 1; served < comm_.size(); ++served) {
      Request request = co_await comm_.irecv(room, any_source, tag_ + 1000);
      co_await dawdle();
      const Status asked = co_await request;
      co_await comm_.ssend(room.slice(0, asked.bytes / 2), asked.source, served);
    }
  }

  Task<> persistent() {
    const Buffer data = some_data();
    std::vector<Request> requests;
    requests.push_back(comm_.recv_init(data, own(2) == 0 ? from_ : any_source, tag_ + 2000));
    requests.push_back(comm_.send_init(data, to_, tag_ + 2000, static_cast<SendMode>(own(3))));
    for (int round = 0; round < 2; ++round) {
      co_await self_.start_all(requests);
      co_await complete(requests);
    }
  }

  Task<> probing() {
    const Buffer data = some_data();
    const int tag = tag_ + 3000;
    Request out = co_await isend(data, to_, tag);
    const int manner = own(5);
    if (manner == 0) co_await comm_.probe(any_source, tag);
    for (std::optional<Status> seen; manner == 1 && !seen;) seen = co_await comm_.iprobe(from_, tag);
    std::optional<Message> message;
    if (manner == 2) message = co_await comm_.mprobe(any_source, tag);
    while (manner > 2 && !message) message = co_await comm_.improbe(from_, tag);
    if (manner < 2) co_await comm_.recv(data, any_source, tag);
    if (manner == 2 || manner == 3) co_await message->recv(data);
    if (manner == 4) {
      Request in = co_await message->irecv(data);
      co_await in;
    }
    co_await out;
  }

  /// The message is sent only after the first receive for it has been cancelled.
  Task<> cancelling() {
    const Buffer data = some_data();
    std::vector<Request> requests(2);
    requests[0] = co_await comm_.irecv(data, any_source, tag_ + 4000);
    requests[1] = co_await comm_.issend(data, to_, tag_ + 5000);
    co_await dawdle();
    for (Request& request : requests) co_await self_.cancel(request);
    co_await complete(requests);
    co_await comm_.barrier();
    co_await comm_.sendrecv(data, to_, tag_ + 4000, data, from_, tag_ + 4000);
  }

  Buffer for_each_rank(Buffer block) const {
    return block.slice(0, block.count() * static_cast<std::size_t>(comm_.size()));
  }

  Task<> collective() {
    const Buffer data = some_data();
    const Buffer all = for_each_rank(data);
    const int root = shared(comm_.size());
    const Op op = Op::user<detail::apply_nothing>(nullptr, static_cast<Commutes>(shared(2)));
    const bool is_in_place = shared(2) == 0;
    const Buffer at_root = is_in_place && comm_.rank() == root ? Buffer{in_place} : data;
    const int kind = shared(11);
    if (kind == 0) return comm_.barrier();
    if (kind == 1) return comm_.bcast(data, root);
    if (kind == 2) return comm_.reduce(at_root, data, op, root);
    if (kind == 3) return comm_.allreduce(is_in_place ? Buffer{in_place} : data, data, op);
    if (kind == 4) return comm_.scan(data, data, op);
    if (kind == 5) return comm_.exscan(data, data, op);
    if (kind == 6) return comm_.reduce_scatter_block(all, data, op);
    if (kind == 7) return comm_.gather(at_root, all, root);
    if (kind == 8) return comm_.scatter(all, at_root, root);
    if (kind == 9) return comm_.allgather(is_in_place ? Buffer{in_place} : data, all);
    return comm_.alltoall(is_in_place ? Buffer{in_place} : all, all);
  }

  Task<> listed() {
    const Buffer element = some_data().slice(0, 1);
    const auto ranks = static_cast<std::size_t>(comm_.size());
    std::vector<int> counts(ranks);
    for (int& count : counts) count = shared(3) * shared(9000);
    const Blocks blocks{element, counts, {}};
    const Buffer mine = blocks[comm_.rank()];
    const std::vector<int> same(ranks, static_cast<int>(mine.count()));
    const std::vector<std::ptrdiff_t> offsets(ranks);
    const std::vector<const Datatype*> types(ranks, &element.type());
    const Buffer whole = element.slice(0, static_cast<std::size_t>(std::reduce(counts.begin(), counts.end())));
    const int root = shared(comm_.size());
    const int kind = shared(8);
    std::vector<Request> requests(2);
    if (kind == 0) co_await comm_.gatherv(mine, blocks, root);
    if (kind == 1) co_await comm_.scatterv(blocks, mine, root);
    if (kind == 2) co_await comm_.allgatherv(in_place, blocks);
    if (kind == 3) co_await comm_.alltoallv(blocks, Blocks{element, same, {}});
    if (kind == 4)
      co_await comm_.alltoallw(Blocks{nullptr, counts, offsets, types}, Blocks{nullptr, same, offsets, types});
    if (kind == 5) co_await comm_.reduce_scatter(whole, mine, counts, ops::sum);
    if (kind < 6) co_return;
    requests[0] = co_await comm_.ialltoallv(blocks, Blocks{element, same, {}});
    requests[1] = co_await comm_.ireduce_scatter(whole, mine, counts, ops::sum);
    co_await complete(requests);
  }

  /// The barrier stays under way for the rest of the run.
  Task<> overlapped() {
    const Buffer data = some_data();
    std::vector<Request> requests(3);
    requests[0] = co_await comm_.iallreduce(data, data, ops::sum);
    requests[1] = co_await comm_.ibcast(data, shared(comm_.size()));
    requests[2] = co_await comm_.iallgather(data, for_each_rank(data));
    Request barrier = co_await comm_.ibarrier();
    background_.push_back(std::move(barrier));
    co_await dawdle();
    co_await complete(requests);
  }

  Task<> derive() {
    const int kind = shared(7);
    const int half = (comm_.size() + 1) / 2;
    const Group part =
        comm_.rank() % 2 == 0 ? comm_.group().slice(0, half, 2) : comm_.group().slice(1, comm_.size() - half, 2);
    Comm made = self_.comm_self();
    if (kind == 0) made = co_await comm_.dup();
    if (kind == 1) made = co_await comm_.split(own(2), own(5));
    if (kind == 2) made = co_await comm_.split_by_host();
    if (kind == 3) made = co_await comm_.create(part);
    if (kind == 4) made = co_await comm_.create_group(part, tag_);
    if (kind == 5) {
      Request request = co_await comm_.idup(made);
      co_await request;
    }
    comms_.push_back(made);
    comms_.push_back(self_.world());
  }

  Task<> neighbors() {
    const std::array dims{(comm_.size() + 1) / 2, comm_.size() > 2 && comm_.size() % 2 == 0 ? 2 : 1};
    const std::array periods{0, 1};
    const Buffer data = some_data();
    const Comm grid = co_await comm_.cart_create(dims, periods);
    if (grid.is_null()) co_return;
    co_await grid.neighbor_alltoall(data.slice(0, 4 * data.count()), data.slice(0, 4 * data.count()));
    const Comm row = co_await grid.cart_sub(periods);
    Request request = co_await row.ineighbor_allgather(data, data.slice(0, 2 * data.count()));
    co_await request;
    const std::array edges{Edge{grid.rank(), 0}};
    const Comm star = co_await grid.dist_graph_create(edges);
    for (const Comm& made : {star, row, grid}) co_await made.free();
  }

  Task<> across() {
    if (comm_.size() < 2) co_return;
    const Buffer data = some_data();
    const int side = comm_.rank() % 2;
    const Comm local = co_await comm_.split(side);
    const Comm both = co_await local.create_inter(0, comm_, 1 - side, tag_ + 6000);
    const int root = side == 1 ? 0 : local.rank() == 0 ? inter_root : proc_null;
    const Buffer all = data.slice(0, data.count() * static_cast<std::size_t>(both.remote_size()));
    co_await both.bcast(data, root);
    co_await both.gather(data, all, root);
    co_await both.reduce(data, data, ops::sum, root);
    co_await both.allgather(data, all);
    const Comm merged = co_await both.merge(side == 0);
    co_await merged.barrier();
  }

  Task<> one_sided() {
    std::array<int, 512> memory{};
    std::array<int, 200> data{};
    const int one = 1;
    const int zero = 0;
    int old = 0;
    const Window window = co_await Window::create(comm_, memory);
    co_await window.fence(assertions::no_precede);
    co_await window.put(data, {to_, 10});
    co_await window.get(data, {from_, 300});
    co_await window.fence(assertions::no_succeed);
    co_await window.lock(own(2) == 0 ? LockType::shared : LockType::exclusive, 0);
    co_await window.compare_and_swap(one, zero, old, {0, 0});
    co_await window.fetch_and_op(one, old, {0, 1}, own(2) == 0 ? Op{ops::sum} : ops::no_op);
    co_await window.unlock(0);
    co_await window.lock_all();
    std::vector<Request> requests(2);
    requests[0] = co_await window.rget(data, {to_, 300});
    requests[1] = co_await window.raccumulate(one, {to_, 2}, ops::sum);
    co_await complete(requests);
    co_await window.flush(to_);
    co_await window.unlock_all();
    const Group origin = comm_.group().slice(from_, 1);
    const Group target = comm_.group().slice(to_, 1);
    co_await window.post(origin);
    co_await window.start(target);
    co_await window.accumulate(data, {to_, 10}, ops::sum);
    co_await window.complete();
    const bool polls = own(2) == 0;
    if (!polls) co_await window.wait();
    for (bool has_ended = !polls; !has_ended;) has_ended = co_await window.test();
    co_await window.free();
  }

  Rank& self_;
  std::minstd_rand shared_;
  std::minstd_rand own_;
  std::vector<Comm> comms_;
  std::vector<Request> background_;
  SharedType strided_ = types::vector(3, 1, 2, datatype_of<double>());
  Comm comm_;
  int tag_ = 0;
  int to_ = 0;
  int from_ = 0;
};

}  // namespace replay_test
