// Every algorithm moves the right data, and takes the same time whether or not there is any.
#include <doctest/doctest.h>

#include <cstdint>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "smpisim/coll/catalog.hpp"
#include "smpisim/data/derived.hpp"
#include "smpisim/smpisim.hpp"

namespace smpisim::coll_data_test {

using Word = std::uint32_t;
constexpr Word untouched = 0xdeadbeef;

/// Composes maps x -> a x + b over 16 bits: associative, and not commutative.
constexpr Word compose(Word first, Word second) {
  return (first >> 16) * (second >> 16) << 16 | (((second >> 16) * first + second) & 0xffff);
}

/// Element `index` of what rank `from` has for rank `to`.
constexpr Word word(int from, int to, std::size_t index) {
  return (static_cast<Word>(from * 1009 + to * 31) + static_cast<Word>(index) * 7919) * 2654435761U | 0x10000;
}

struct Case {
  int ranks = 1;
  int hosts = 1;
  int root = 0;
  int count = 0;
  bool commutes = true;
  bool is_in_place = false;
  bool is_non_blocking = false;
  bool has_gaps = false;  // the datatype leaves out every other word; in calls that only move data, on odd ranks alone
  bool has_payload = true;
};

doctest::String toString(const Case& c) {
  return concat(c.ranks, " ranks on ", c.hosts, " hosts, root ", c.root, ", count ", c.count, ", commutes ", c.commutes,
                ", in place ", c.is_in_place, ", non-blocking ", c.is_non_blocking, ", gaps ", c.has_gaps)
      .c_str();
}

const Datatype& spaced_word() {
  static const SharedType type = types::resized(datatype_of<Word>(), 0, 2 * sizeof(Word));
  return type;
}

void compose_all(void* /*state*/, ConstBuffer in, Buffer inout) {
  const std::size_t step = in.type().is_derived() ? 2 : 1;
  auto* right = static_cast<Word*>(inout.data());
  for (std::size_t i = 0; i < in.count() * step; i += step) {
    right[i] = compose(static_cast<const Word*>(in.data())[i], right[i]);
  }
}

/// A buffer, and what it should hold in the end.
class Memory {
 public:
  Memory(const Case& c, bool has_gaps, std::size_t count)
      : step_{has_gaps ? 2U : 1U}, count_{count}, words_(c.has_payload ? count * step_ : 0, untouched) {
    expected_ = words_;
  }

  Buffer buffer() { return {words_.data(), count_, step_ == 2 ? spaced_word() : datatype_of<Word>()}; }
  [[nodiscard]] bool is_right() const { return words_ == expected_; }

  void expect(std::size_t first, std::size_t count, auto value) { write(expected_, first, count, value); }
  void fill(std::size_t first, std::size_t count, auto value) {
    write(words_, first, count, value);
    expect(first, count, value);
  }

 private:
  void write(std::vector<Word>& words, std::size_t first, std::size_t count, auto value) const {
    Word* data = words.data();
    for (std::size_t i = 0; data != nullptr && i < count; ++i) data[(first + i) * step_] = value(i);
  }

  std::size_t step_;
  std::size_t count_;
  std::vector<Word> words_;
  std::vector<Word> expected_;
};

/// Equal blocks, or unequal ones (some empty) in reverse order with room between them.
struct Shape {
  Shape(const Case& c, bool is_equal, int salt = 0) : counts(c.ranks, c.count), places(c.ranks) {
    for (int i = 0; i < c.ranks; ++i) {
      const int rank = is_equal ? i : c.ranks - 1 - i;
      if (!is_equal) counts[rank] = c.count * ((rank + salt + c.root) % 3) + (c.count > 0 ? (rank + salt) % 2 : 0);
      places[rank] = static_cast<int>(length);
      length += counts[rank] + (is_equal ? 0 : 1);
    }
  }
  std::vector<int> counts;
  std::vector<int> places;
  std::size_t length = 0;
};

auto words_of(int from, int to = 0) {
  return [=](std::size_t index) { return word(from, to, index); };
}

/// One rank's part in one call.
class Trial {
 public:
  Trial(Rank& self, const Case& c, std::vector<Word>& totals)
      : world_{self.world()}, c_{c}, me_{world_.rank()}, totals_{totals} {}

  Task<bool> run(std::string operation) {
    const bool is_equal = !operation.ends_with("v") && !operation.ends_with("w");
    Task<> call;
    if (operation == "bcast") call = bcast();
    if (operation == "reduce" || operation == "allreduce" || operation.ends_with("scan")) call = reduction(operation);
    if (operation.starts_with("reduce_scatter")) call = reduce_scatter(operation.ends_with("block"));
    if (operation.find("gather") != std::string::npos) call = gather(is_equal, operation.starts_with("all"));
    if (operation.starts_with("scatter")) call = scatter(is_equal);
    if (operation.starts_with("alltoall")) call = alltoall(is_equal, operation.ends_with("w"));
    co_await std::move(call);
    co_return in_.is_right() && out_.is_right();
  }

 private:
  static Task<> finish(Task<Request> start) {
    Request request = co_await std::move(start);
    co_await request;
  }

#define CALL(name, ...) (c_.is_non_blocking ? finish(world_.i##name(__VA_ARGS__)) : world_.name(__VA_ARGS__))

  void allocate(std::size_t in, std::size_t out, bool same_type) {
    in_ = {c_, c_.has_gaps && (same_type || me_ % 2 == 1), in};
    out_ = {c_, c_.has_gaps && (same_type || me_ % 3 == 1), out};
  }
  Buffer source(bool is_in_place) { return is_in_place ? Buffer{in_place} : in_.buffer(); }
  [[nodiscard]] Op op() const { return c_.commutes ? ops::sum : Op::user<compose_all>(nullptr, Commutes::no); }

  /// The reduction over the first `ranks` ranks, from element `first`. That over all ranks is computed once.
  auto total(int ranks, std::size_t first = 0) {
    return [=, this](std::size_t index) {
      if (ranks == c_.ranks && totals_.size() <= first + index) totals_.resize(2 * (first + index + 1));
      if (ranks == c_.ranks && totals_[first + index] != 0) return totals_[first + index];
      Word result = word(0, 0, first + index);
      for (int rank = 1; rank < ranks; ++rank) {
        result = c_.commutes ? result + word(rank, 0, first + index) : compose(result, word(rank, 0, first + index));
      }
      if (ranks == c_.ranks) totals_[first + index] = result;
      return result;
    };
  }

  Task<> bcast() {
    allocate(0, c_.count, false);
    if (me_ == c_.root) out_.fill(0, c_.count, words_of(me_));
    out_.expect(0, c_.count, words_of(c_.root));
    return CALL(bcast, out_.buffer(), c_.root);
  }

  Task<> reduction(const std::string& name) {
    const bool has_result = name != "reduce" || me_ == c_.root;
    const bool is_in_place = c_.is_in_place && has_result;
    const int operands = name == "scan" ? me_ + 1 : name == "exscan" ? me_ : c_.ranks;
    allocate(c_.count, has_result ? c_.count : 0, true);
    (is_in_place ? out_ : in_).fill(0, c_.count, words_of(me_));
    if (has_result && operands > 0) out_.expect(0, c_.count, total(operands));
    if (name == "reduce") return CALL(reduce, source(is_in_place), out_.buffer(), op(), c_.root);
    if (name == "scan") return CALL(scan, source(is_in_place), out_.buffer(), op());
    if (name == "exscan") return CALL(exscan, source(is_in_place), out_.buffer(), op());
    return CALL(allreduce, source(is_in_place), out_.buffer(), op());
  }

  Task<> reduce_scatter(bool is_block) {
    shape_ = {c_, is_block || c_.root % 2 == 0};
    const std::vector<int>& counts = shape_.counts;
    const int length = std::reduce(counts.begin(), counts.end());
    allocate(length, c_.is_in_place ? length : counts[me_], true);
    (c_.is_in_place ? out_ : in_).fill(0, length, words_of(me_));
    out_.expect(0, counts[me_], total(c_.ranks, std::reduce(counts.begin(), counts.begin() + me_)));
    if (is_block) return CALL(reduce_scatter_block, source(c_.is_in_place), out_.buffer(), op());
    return CALL(reduce_scatter, source(c_.is_in_place), out_.buffer(), counts, op());
  }

  Task<> gather(bool is_equal, bool to_all) {
    shape_ = {c_, is_equal};
    const bool collects = to_all || me_ == c_.root;
    const bool is_in_place = c_.is_in_place && collects;
    allocate(shape_.counts[me_], collects ? shape_.length : 0, false);
    (is_in_place ? out_ : in_).fill(is_in_place ? shape_.places[me_] : 0, shape_.counts[me_], words_of(me_));
    for (int r = 0; collects && r < c_.ranks; ++r) out_.expect(shape_.places[r], shape_.counts[r], words_of(r));
    const Blocks blocks{out_.buffer(), shape_.counts, shape_.places};
    const Buffer own = source(is_in_place);
    if (to_all) return is_equal ? CALL(allgather, own, out_.buffer()) : CALL(allgatherv, own, blocks);
    return is_equal ? CALL(gather, own, out_.buffer(), c_.root) : CALL(gatherv, own, blocks, c_.root);
  }

  Task<> scatter(bool is_equal) {
    shape_ = {c_, is_equal};
    const bool is_in_place = c_.is_in_place && me_ == c_.root;
    allocate(me_ == c_.root ? shape_.length : 0, shape_.counts[me_], false);
    for (int r = 0; me_ == c_.root && r < c_.ranks; ++r) in_.fill(shape_.places[r], shape_.counts[r], words_of(me_, r));
    if (!is_in_place) out_.expect(0, shape_.counts[me_], words_of(c_.root, me_));
    const Buffer own = is_in_place ? Buffer{in_place} : out_.buffer();
    const ConstBlocks blocks{in_.buffer(), shape_.counts, shape_.places};
    return is_equal ? CALL(scatter, in_.buffer(), own, c_.root) : CALL(scatterv, blocks, own, c_.root);
  }

  Task<> alltoall(bool is_equal, bool is_typed) {
    shape_ = {c_, is_equal, me_};  // symmetric, as an exchange in place must be
    allocate(shape_.length, shape_.length, is_typed);
    for (int r = 0; r < c_.ranks; ++r) {
      (c_.is_in_place ? out_ : in_).fill(shape_.places[r], shape_.counts[r], words_of(me_, r));
      out_.expect(shape_.places[r], shape_.counts[r], words_of(r, me_));
      offsets_.push_back(shape_.places[r] * in_.buffer().type().extent());
      types_.push_back(&in_.buffer().type());
    }
    if (is_equal) return CALL(alltoall, source(c_.is_in_place), out_.buffer());
    const auto blocks = [&](Buffer all) {
      return is_typed ? Blocks{all.data(), shape_.counts, offsets_, types_} : Blocks{all, shape_.counts, shape_.places};
    };
    const Blocks in = c_.is_in_place ? in_place : blocks(in_.buffer());
    return is_typed ? CALL(alltoallw, in, blocks(out_.buffer())) : CALL(alltoallv, in, blocks(out_.buffer()));
  }

#undef CALL

  Comm world_;
  const Case& c_;
  int me_;
  std::vector<Word>& totals_;
  Memory in_{c_, false, 0};
  Memory out_{c_, false, 0};
  Shape shape_{{}, true};
  std::vector<std::ptrdiff_t> offsets_;
  std::vector<const Datatype*> types_;
};

std::vector<double> simulate(const std::string& operation, const Algorithms& algorithms, const Case& c) {
  Simulation sim{make_platform(Crossbar{.hosts = c.hosts})};
  sim.algorithms() = algorithms;
  std::vector<Word> totals;
  int wrong_ranks = 0;
  sim.launch(c.ranks, [&](Rank& self) -> Task<> {
    Trial trial{self, c, totals};
    const bool is_right = co_await trial.run(operation);
    wrong_ranks += is_right ? 0 : 1;
  });
  const Report report = sim.run();
  REQUIRE(wrong_ranks == 0);
  return report.finish_times;
}

/// The rule by which an algorithm may refuse a case, or nothing.
std::string broken_rule(const std::string& operation, const std::string& name, const Case& c) {
  const std::string unordered =
      " reduce:mvapich2_knomial reduce:ompi_binomial reduce:ompi_binary reduce:ompi_pipeline reduce:ompi_chain "
      "reduce:openmpi_chain reduce:openmpi_binary reduce:openmpi_binomial allreduce:openmpi_ring "
      "allreduce:lr reduce_scatter:mpich_pair reduce_scatter:ompi_ring reduce_scatter:ompi_basic_recursivehalving ";
  if ((name == "pair" || name == "mpich_noncomm") && !coll::is_power_of_two(c.ranks)) return "power of two";
  if (name == "mpich_noncomm" && c.root % 2 == 1 && c.count > 0) return "same count";
  return !c.commutes && unordered.find(" " + operation + ":" + name + " ") != std::string::npos ? "commutative" : "";
}

Case random_case(std::mt19937& random, int ranks, bool has_blocks) {
  const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
  // Large messages are for few ranks, so that the suite stays quick. They reach the rendezvous and segmented paths.
  const int largest = ranks <= 5 ? 60000 / (has_blocks ? ranks : 1) : ranks <= 12 && !has_blocks ? 5000 : 40;
  const std::array counts{0, 1, below(ranks + 2), ranks + below(40), largest / 2 + below(largest / 2)};
  return {.ranks = ranks,
          .hosts = below(2) == 0 ? ranks : 1 + below(ranks),
          .root = below(ranks),
          .count = counts.at(ranks <= 5 && below(2) == 0 ? 4 : below(5)),
          .commutes = below(3) != 0,
          .is_in_place = below(3) == 0,
          .has_gaps = below(4) == 0};
}

void check_algorithm(const std::string& operation, const std::string& name, const Algorithms& algorithms,
                     bool is_non_blocking) {
  CAPTURE(operation);
  CAPTURE(name);
  const std::string label = operation + name;
  std::seed_seq seed(label.begin(), label.end());
  std::mt19937 random{seed};
  const bool has_blocks = operation != "bcast" && !operation.ends_with("reduce");
  for (int ranks = 1; ranks <= 33; ++ranks) {
    Case c = random_case(random, ranks, has_blocks);
    c.is_non_blocking = is_non_blocking;
    CAPTURE(c);
    const std::string rule = broken_rule(operation, name, c);
    if (!rule.empty()) {
      CHECK_THROWS_WITH_AS(simulate(operation, algorithms, c), doctest::Contains(rule.c_str()), InputError);
      continue;
    }
    const std::vector<double> with_payload = simulate(operation, algorithms, c);
    c.has_payload = false;
    if (ranks <= 12) REQUIRE(simulate(operation, algorithms, c) == with_payload);
  }
}

TEST_CASE("every named algorithm and selector gives the right data on 1 to 33 ranks") {
  for (const auto& [operation, names] : algorithm_names()) {
    if (operation.starts_with("coll-") || operation == "barrier") continue;
    for (const std::string& name : names) {
      Algorithms algorithms;
      select_algorithms(algorithms, {{operation, name}});
      check_algorithm(operation, name, algorithms, false);
    }
  }
}

Algorithms selected(const std::map<std::string, std::string>& choices) {
  Algorithms algorithms;
  select_algorithms(algorithms, choices);
  return algorithms;
}

TEST_CASE("so do the collectives whose algorithm only a selector chooses") {
  for (const char* operation : {"scan", "exscan", "gatherv", "scatterv", "alltoallw", "reduce_scatter_block"}) {
    for (const char* name : {"default", "openmpi"}) {
      check_algorithm(operation, name, selected({{"coll-selector", name}}), false);
    }
  }
}

TEST_CASE("so do the non-blocking collectives") {
  for (const char* operation :
       {"bcast", "reduce", "allreduce", "scan", "exscan", "reduce_scatter", "reduce_scatter_block", "gather", "gatherv",
        "scatter", "scatterv", "allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw"}) {
    check_algorithm(operation, "selected", {}, true);
    check_algorithm(operation, "flat", selected({{"coll-nonblocking", "flat"}}), true);
  }
  for (const char* operation : {"bcast", "allreduce", "reduce_scatter", "alltoall"}) {
    check_algorithm(operation, "mpich", selected({{"coll-selector", "mpich"}}), true);
  }
}

}  // namespace smpisim::coll_data_test
