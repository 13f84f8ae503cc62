#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <string>

#include "tests/replay/scratch.hpp"

namespace replay_test {

TEST_CASE("compute lines are skipped when computation is off, but a reduction's flops and exact ones are not") {
  Config config = round_config();
  const std::string_view trace = "0 compute 1\n0 sleep 2\n0 allreduce 0 4\n0 compute 8 exact=1";
  CHECK(replayed(trace, config).times == Times{15});
  config.simulate_computation = false;
  CHECK(replayed(trace, config).times == Times{14});
}

TEST_CASE("a wait takes the oldest request of its name, and the end of a trace waits for the rest") {
  const std::string sender = "1 send 0 0 1000\n1 sleep 10\n1 send 0 0 1000\n";  // they arrive at 2 s and 14 s
  const std::string posted = "0 irecv 1 0 1000\n0 irecv 1 0 1000\n";
  CHECK(replayed(sender + posted + "0 wait 1 0 0\n0 sleep 20").times[0] == 22);
  CHECK(replayed(sender + posted).times[0] == 14);
  CHECK(replayed(sender + posted + "0 sleep 3\n0 test 1 0 0\n0 wait 1 0 0\n0 sleep 20\n0 wait 1 0 0").times[0] == 34);
  CHECK(mentions(replayed(sender + posted + "0 wait 1 0 5").remarks, "t:6: no request under way has this"));
}

TEST_CASE("many requests are found in any order") {
  std::vector<int> tags(500);
  std::iota(tags.begin(), tags.end(), 0);
  std::string trace;
  const auto post = [&trace](int tag) { trace += concat("0 irecv 1 ", tag, " 0\n1 ssend 0 ", tag, " 0\n"); };
  for (int copy = 0; copy < 2; ++copy) std::ranges::for_each(tags, post);
  std::minstd_rand random{2};
  for (int round = 0; round < 6; ++round) {
    std::ranges::shuffle(tags, random);
    for (const int tag : tags) {
      trace += concat("0 wait 1 0 ", tag, '\n');
      if (round < 4) post(tag);
    }
  }
  const Replayed result = replayed(trace);
  CHECK(result.times == Times{3000, 3000});
  CHECK(result.remarks.empty());
  CHECK(mentions(refusal(trace + "0 wait 1 0 7"), "this rank has no request under way"));
}

TEST_CASE("a negative count probes first, and receives the size found") {
  CHECK(replayed("0 send 1 3 4000\n1 recv -555 -444 -1").times == Times{6, 6});
}

TEST_CASE("SimGrid's waitall takes every request, and the wait that it leaves idle is reported") {
  const Replayed result = replayed(
      "0 irecv 1 6 250 1\n0 isend 1 6 250 1\n0 waitall 3\n0 wait 1 0 6\n"
      "1 irecv 0 6 250 1\n1 isend 0 6 250 1\n1 waitall 3\n1 wait 0 1 6\n");
  CHECK(result.times == Times{2, 2});
  CHECK(mentions(result.remarks, "an earlier line such as waitall"));
}

TEST_CASE("SimGrid's -333 is any source where a message is left for it, and otherwise no rank") {
  const Replayed result = replayed(
      "0 irecv -333 0 1000\n0 isend 1 0 1000\n0 wait -333 0 0\n"
      "1 irecv -333 0 1000\n1 send -333 0 1000\n1 wait -333 1 0\n1 sleep 1");
  CHECK(result.times == Times{2, 3});
  CHECK(mentions(result.remarks, "t:1: SimGrid writes -333"));
  CHECK(mentions(result.remarks, "t:4: SimGrid writes -333"));
  CHECK(replayed("0 send 1 5 1000\n1 irecv -333 4 1000\n1 irecv -333 5 1000").times == Times{2, 2});
}

TEST_CASE("the other lines of SimGrid's writer replay") {
  const auto on_both = [](std::string_view first, std::string_view second) {
    return replayed(concat("0 ", first, "\n1 ", second));
  };
  CHECK(on_both("Ssend 1 0 0 6", "recv -333 -444 0 6").times == Times{1, 1});
  CHECK(on_both("bsend 1 0 2000 6", "recv 0 0 2000 6").times == Times{0, 3});
  CHECK(on_both("ISsend 1 0 0 6\n0 waitAny 1\n0 sleep 1", "recv 0 0 0 6").times == Times{2, 1});
  CHECK(on_both("Start 1 6 2000 0", "Start 1 6 2000 0\n1 wait 0 1 6\n1 sleep 1").times == Times{3, 4});
  CHECK(on_both("ibcast 2000 0 6 \n0 wait -333 -333 -3335\n0 sleep 1", "ibcast 2000 0 6\n1 testall").times ==
        Times{4, 3});
  CHECK(on_both("gather 250 250 0 0 0", "gather 250 0 0 -1").times == Times{3, 3});
  CHECK(on_both("gather 0 1 1 1", "gather 0 1 1 1").times == Times{0, 1});
  CHECK(on_both("reducescatter 0 0 0 0 0 0", "reducescatter 0 0 0 0 0 0").times ==
        on_both("reducescatter 5 5 0 0", "reducescatter 5 5 0 0").times);
  CHECK(mentions(on_both("send 1 0 9 -1", "recv 0 0 9 -1").remarks, "derived datatype"));
  CHECK(mentions(on_both("Startall", "IO - read 8").remarks, "those messages are missing"));

  const Replayed idle = on_both("Win_lock\n0 Win_unlock", "init");
  const Replayed busy = on_both("Win_lock\n0 Put 1 0 250 0\n0 Win_unlock", "init");
  CHECK(busy.times[0] - idle.times[0] == doctest::Approx(3));
  CHECK(mentions(busy.remarks, "timed roughly"));
}

TEST_CASE("ranks that create an inter-communicator from different communicators get an error") {
  CHECK(mentions(refusal("0 comm_self made=1\n0 intercomm_create 0 1 5 made=2 comm=1\n1 intercomm_create 0 0 5 made=1"),
                 "intercomm_create (t:3): the local leader calls it on another communicator"));
}

TEST_CASE("allgatherv takes its displacements with or without the types") {
  const auto times_of = [](std::string_view rest) {
    return replayed(concat("0 allgatherv 1000 1000 2000 0", rest, "\n1 allgatherv 2000 1000 2000 0", rest,
                           "\n2 allgatherv 0 1000 2000 0", rest))
        .times;
  };
  CHECK(times_of(" 6 6") == times_of(""));
  CHECK(times_of(" 0 1000 3000") == times_of(""));
  CHECK(times_of(" 6 6 0 1000 3000") == times_of(""));
  CHECK(times_of(" 0 0") != times_of(""));
}

}  // namespace replay_test
