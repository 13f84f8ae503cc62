#include "smpisim/replay/recorder.hpp"

#include <doctest/doctest.h>

#include <array>
#include <filesystem>
#include <string>

#include "smpisim/base/text_file.hpp"
#include "smpisim/replay/recording_files.hpp"
#include "tests/replay/scratch.hpp"

namespace replay_test {

Times record(Recorder& recorder, int ranks, const SimulationBase::Program& program) {
  Simulation simulation{round_platform(ranks), round_config()};
  simulation.observe(recorder);
  simulation.launch(ranks, program);
  return simulation.run().finish_times;
}

Buffer bytes(std::size_t count) { return phantom<std::byte>(count); }

Task<> wait_for_the_send_alone(Rank& self) {
  const Comm world = self.world();
  const int peer = 1 - world.rank();
  std::array<Request, 3> outgoing;
  Request incoming = co_await world.irecv(phantom<int>(1), peer, 6);
  outgoing[1] = co_await world.isend(phantom<int>(1), peer, 6);
  co_await self.wait_all(outgoing);
  co_await self.compute(1.0 / 3);
  co_await incoming;
}

TEST_CASE("a waitall of some requests leaves the others under way in the replay") {
  Recorder recorder;
  const Times live = record(recorder, 2, wait_for_the_send_alone);
  CHECK(live == Times{1.004, 1.004});
  CHECK(replayed(recorder.recording().trace()).times == live);
  CHECK(recorder.timing_dependence().empty());
  CHECK(recorder.recording().text().starts_with(
      "# smpisim trace, version 1\n0 init\n0 irecv 1 6 4 6 req=0\n0 isend 1 6 4 6 req=1\n0 wait 0 1 6 req=1\n"
      "0 compute 0.3333333333333333\n0 wait 1 0 6 req=0\n0 finalize\n1 init\n"));
}

TEST_CASE("a wildcard keeps its message when other timing would give it another") {
  Recorder recorder;
  record(recorder, 3, [](Rank& self) -> Task<> {
    const Comm world = self.world();
    if (world.rank() == 1) co_await self.compute(5);
    if (world.rank() == 2) co_await self.sleep(10);
    if (world.rank() != 0) co_await world.ssend(bytes(0), 0);
    if (world.rank() != 0) co_return;
    const Status first = co_await world.recv(bytes(0), any_source);
    co_await world.recv(bytes(0), 3 - first.source);
  });
  REQUIRE(recorder.timing_dependence().size() == 1);
  CHECK(recorder.timing_dependence().front().ends_with("takes any source"));
  Config slow = round_config();
  slow.speed_scale = 0.25;
  CHECK(replayed(recorder.recording().trace(), slow).times == Times{22, 21, 22});
}

TEST_CASE("a receive that is never matched does not hold up the replay") {
  Recorder recorder;
  const Times live = record(recorder, 1, [](Rank& self) -> Task<> {
    Request idle = co_await self.world().irecv(bytes(0), any_source);
    idle.detach();
    co_await self.block(self.Actor::sleep(2));
  });
  CHECK(replayed(recorder.recording().trace()).times == live);
  CHECK(mentions(recorder.recording().text(), "req=0 cancelled=1\n0 free 0\n0 sleep 2 exact=1\n"));
}

TEST_CASE("a run that deadlocks leaves a recording that deadlocks in the same calls") {
  Recorder recorder;
  CHECK_THROWS_AS(record(recorder, 3,
                         [](Rank& self) -> Task<> {
                           const Comm world = self.world();
                           if (world.rank() == 0) co_await world.ssend(bytes(8), 1, 7);
                           if (world.rank() == 1) co_await world.probe(0, 8);
                           if (world.rank() == 2) co_await world.barrier();
                         }),
                  Deadlock);
  const std::string report = failure([&] { replayed(recorder.recording().trace()); });
  for (const char* call : {"rank 0 in ssend", "rank 1 in probe", "rank 2 in barrier"}) CHECK(mentions(report, call));
}

TEST_CASE("a recording replays from its files wherever they are moved, and replaces an earlier one whole") {
  const Folder folder;
  Recorder wide;
  record(wide, 4, [](Rank& self) { return self.world().barrier(); });
  RecordingFiles{folder / "rec"}.write(wide.recording());
  folder.write("rec_files/notes.txt", "mine");
  {
    const RecordingFiles abandoned{folder / "rec"};
  }
  CHECK(load_trace(folder / "rec").ranks() == 4);

  Recorder recorder;
  const Times live = record(recorder, 2, wait_for_the_send_alone);
  for (const bool in_one_file : {true, false}) {
    RecordingFiles{folder / "rec", in_one_file, "first\r1 compute 9"}.write(recorder.recording());
    CHECK(replayed(load_trace(folder / "rec")).times == live);
  }
  CHECK(std::distance(std::filesystem::directory_iterator{folder / "rec_files"}, {}) == 3);
  CHECK(std::distance(std::filesystem::directory_iterator{folder / "."}, {}) == 2);

  const Folder other;
  for (const char* name : {"rec", "rec_files"}) std::filesystem::rename(folder / name, other / name);
  CHECK(replayed(load_trace(other / "rec")).times == live);
  CHECK_THROWS_AS(RecordingFiles{folder / "absent/rec"}, OutputError);
}

TEST_CASE("an output file appears only when committed, through a link too, and a full disk is an error") {
  const Folder folder;
  const std::string path = folder.write("out", "old");
  std::filesystem::create_symlink("out", folder / "link");
  const std::string large(3 * OutputFile::buffer_bytes, 'x');
  OutputFile file{folder / "link"};
  file.write("new");
  file.write(large);
  CHECK(detail::read_text_file(path) == "old");
  file.commit();
  CHECK(detail::read_text_file(path) == "new" + large);
  CHECK(failure([] { write_file("/dev/full", "text"); }) == "cannot write '/dev/full': No space left on device");
  CHECK(mentions(failure([&] { write_file(folder / ".", "text"); }), "Is a directory"));
}

}  // namespace replay_test
