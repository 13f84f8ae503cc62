#include <doctest/doctest.h>
#include <sys/resource.h>

#include <random>
#include <string>
#include <vector>

#include "tests/replay/scratch.hpp"

namespace replay_test {

TEST_CASE("a trace reads the same as people save or type it") {
  const Times clean{3, 3};
  CHECK(replayed("0 send 1 0 2000\n1 recv 0 0 2000\n").times == clean);
  CHECK(replayed("0 send 1 0 2000\n1 recv 0 0 2000").times == clean);
  CHECK(replayed("\xef\xbb\xbf# note\r\n\r\n0\tSEND  1 0 2e3 \r\n  1 recv 0 0 +2000.9 # note\r\n").times == clean);
  CHECK(replayed("0 send 1 0 2000\r1 recv 0 0 2000\r").times == clean);
  CHECK(replayed("0 init 1\n1 init 1\n0 send 1 0 250\n1 recv 0 0 500 1\n").times == clean);
  CHECK(mentions(replayed("0 compute 1 000\n").remarks, "t:1: fields beyond"));
}

TEST_CASE("a malformed line is refused with its file and number") {
  CHECK(refusal("0 init\r\n\r\n0 sned 1 0 1") == "t:3: unknown action 'sned'; the nearest is 'send'");
  CHECK(refusal("0 send 1 0") == "t:1: send has too few fields; they are: dst tag count [type]");
  CHECK(refusal("0 compute 1,5") == "t:1: '1,5' is not a number; the fields of compute are: flops");
  CHECK(refusal("0 compute nan").starts_with("t:1: 'nan' is not a number"));
  CHECK(refusal("0 sleep -1") == "t:1: sleep: -1 is negative");
  CHECK(refusal("0 init\np1 init").starts_with("t:2: a line starts with a rank"));
  CHECK(mentions(refusal("0\xc2\xa0init"), R"('0\xC2\xA0init')"));
  CHECK(refusal("0 send 0 0 1 60").starts_with("t:1: send: 60 is no datatype code"));
  CHECK(refusal("0 send 0.5 0 1").starts_with("t:1: send: 0.5 is not a 32-bit integer"));
  CHECK(refusal("0 send 0 0 1e30").starts_with("t:1: send: the count 1e+30 is not from 0 to 2^48"));
  CHECK(refusal("0 send 0 0 1 rq=1") == "t:1: unknown key 'rq'; the nearest is 'req'");
  CHECK(refusal("0 barrier comm=4") == "t:1: barrier: this rank has made no communicator 4");
  CHECK(refusal("0 init\n0 wait 1 0 0") == "t:2: wait: this rank has no request under way");
  CHECK(mentions(refusal("0 send 7 0 1"), "send (t:1): destination 7 is not a rank"));
  CHECK(refusal("0 allgatherv 1 1\n1 init\n2 init").starts_with("t:1: allgatherv: 2 fields do not fit 3 ranks"));
  CHECK(refusal("# smpisim trace, version 2\n0 init").starts_with("t:1: this trace is of version '2'"));
  CHECK(refusal("# nothing\n") == "t holds no action");
  CHECK(refusal("67108864 init") == "t:1: a trace has at most 67108864 ranks");
  CHECK(refusal("60000000 init") == "t has a line for rank 60000000, but lines for only 1 ranks");
}

TEST_CASE("a deadlock names the lines of the trace") {
  const std::string report = refusal("0 init\n0 recv 1 0 8\n1 recv 0 0 8\n");
  CHECK(mentions(report, "rank 0 in recv (t:2)"));
  CHECK(mentions(report, "rank 1 in recv (t:3)"));
  CHECK(mentions(refusal("0 mprobe 1 2\n1 init"), "rank 0 in mprobe (t:1)"));
}

TEST_CASE("the spool gives each rank its records in order, however little it may hold") {
  std::minstd_rand random{1};
  for (const std::size_t budget : {std::size_t{1}, std::size_t{5000}, detail::RankSpool::default_budget}) {
    detail::RankSpool spool{budget};
    std::vector<std::vector<std::string>> expected(300);
    for (int i = 0; i < 6000; ++i) {
      const std::size_t rank = random() % 3 == 0 ? 299 : random() % 7 * 40;
      const std::size_t padding = random() % 50 == 0 ? random() % 3000 : random() % 9;
      spool.append(rank, expected[rank].emplace_back(std::to_string(i) + std::string(padding, 'x')));
    }
    spool.finish();
    CHECK(spool.ranks() == 300);
    CHECK(spool.ranks_with_records() == 8);
    for (std::size_t rank = 0; rank < expected.size(); ++rank) {
      std::vector<std::string> records;
      detail::RankSpool::Reader reader{spool, rank};
      for (std::string_view record = reader.next(); !record.empty(); record = reader.next())
        records.emplace_back(record);
      REQUIRE(records == expected[rank]);
    }
  }
}

TEST_CASE("every layout of files gives the same times, with more ranks than descriptors") {
  constexpr int ranks = 200;
  constexpr int rounds = 30;
  const auto round_of = [](int rank, int round) {
    return concat(rank, " compute ", rank * round % 7, "\r\n", rank, " sendRecv 500 ", (rank + 1) % ranks, " 500 ",
                  (rank + ranks - 1) % ranks, " 6 6\r\n");
  };
  const Folder folder;
  std::string blocks;
  std::string interleaved;
  std::string index;
  for (int rank = 0; rank < ranks; ++rank) {
    std::string own;
    for (int round = 0; round < rounds; ++round) own += round_of(rank, round);
    blocks += own;
    folder.write(std::to_string(rank), own);
    index += std::to_string(rank) + '\n';
  }
  for (int line = 0; line < ranks * rounds; ++line) interleaved += round_of(line % ranks, line / ranks);
  const Times expected = replayed(blocks).times;
  CHECK(expected.front() > rounds * 1.5);

  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  const rlimit few{64, descriptors.rlim_max};
  setrlimit(RLIMIT_NOFILE, &few);
  for (const std::string& path :
       {folder.write("blocks", blocks), folder.write("interleaved", interleaved), folder.write("index", index),
        folder.write("one", "# all\n\ninterleaved"), folder.write("repeated", "blocks\nblocks\n")}) {
    CHECK(replayed(load_trace(path)).times == expected);
    CHECK(replayed(load_trace(path, 1)).times == expected);
  }
  setrlimit(RLIMIT_NOFILE, &descriptors);
  CHECK(
      mentions(failure([&] { load_trace(folder.write("late", blocks + "0 oops\n")); }), "late:12001: unknown action"));
}

TEST_CASE("a bad file or index is refused with the cause") {
  const Folder folder;
  const auto refusal_of = [&](std::string_view text) { return failure([&] { load_trace(folder.write("f", text)); }); };
  folder.write("a", "0 init\n");
  folder.write("b", "1 init\n");
  CHECK(mentions(refusal_of("a\n\nc\n"), "f:3: 'c' is neither an action"));
  CHECK(mentions(refusal_of("b\na\n"), "b has no line for rank 0"));
  CHECK(mentions(refusal_of("Title\n0 init\n"), "f:1: 'Title' is neither an action"));
  CHECK(mentions(refusal_of("\x1f\x8b..."), "is compressed"));
  CHECK(mentions(refusal_of("\xff\xfe"
                            "0"),
                 "UTF-16"));
  CHECK(mentions(refusal_of(""), "holds no action"));
  CHECK(mentions(failure([&] { load_trace(folder / "absent"); }), "No such file"));
  CHECK(mentions(failure([&] { load_trace(folder / "."); }), "Is a directory"));
}

}  // namespace replay_test
