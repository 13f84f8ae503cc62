"""Runs that go wrong say where, and end with a status that a script can use."""
import os
import pty
import signal
import subprocess
import unittest

from tests.runtime.harness import PROGRAMS, UNTIMED, RunTest, build, cluster, line_of


class Failures(RunTest):
    def fail_with(self, way, status, *phrases):
        result = self.scene(4, "fail", way, status=status, flags=["--cfg=contexts/stack-size:8192"])
        self.assertEqual(result.stdout, "last words")
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)
        self.assertNotIn("deadlock", result.stderr)
        self.assertNotIn("predicted time", result.stderr)

    def test_a_crash_names_the_rank_and_the_line(self):
        self.fail_with("null", 139, "rank 2 crashed: Segmentation fault", line_of("scenes.c", "/* crash */"))
        self.fail_with("abort", 134, "rank 2 crashed: Aborted", line_of("scenes.c", '"abort"'))
        self.fail_with("buffer", 139, "rank 2 crashed inside an MPI call", line_of("scenes.c", '"buffer"'))

    def test_stack_overflow_is_caught_even_in_one_leap(self):
        self.fail_with("recursion", 139, "rank 2 overflowed its stack", "in recurse")
        self.fail_with("frame", 139, "rank 2 overflowed its stack")

    def test_stacks_are_guarded_on_a_kernel_without_guard_markers(self):
        self.expect("cc", "-shared", "-fPIC", PROGRAMS / "old_kernel.c", "-o", "old_kernel.so")
        flags = ["-wrapper", "env LD_PRELOAD=./old_kernel.so"]
        for ranks in (4, 34000):  # the second is more than the system has mappings for
            report = self.scene(ranks, "fail", "recursion", flags=flags, status=139).stderr
            self.assertIn("no guard markers", report)
            self.assertIn(f"rank {ranks - 2} overflowed its stack", report)

    def test_the_code_of_abort_or_exit_is_the_status(self):
        self.fail_with("MPI_Abort", 17, "rank 2")
        self.fail_with("exit", 9, "rank 2 exited with status 9")
        self.fail_with("errx", 6, "no good", "rank 2")

    def test_after_finalize_a_failure_lets_the_others_finish(self):
        result = self.scene(3, "late", status=5)
        self.assertEqual(result.stdout, "0 done\n1 done\n2 done\n")
        self.assertIn("rank 1 exited with status 5", result.stderr)

    def test_more_ranks_than_memory_can_hold_are_refused(self):
        self.assertIn("for their stacks alone", self.scene(2_000_000_000, "hosts", status=2).stderr)

    def test_threads_are_reported_and_may_not_call_mpi(self):
        self.assertIn("warning: rank 0 has started a thread", self.scene(2, "thread", flags=["-quiet"]).stderr)
        self.assertIn("MPI_THREAD_FUNNELED", self.scene(2, "thread", "calls", status=2).stderr)


class Deadlocks(RunTest):
    def test_sends_that_rely_on_buffering(self):
        platform = ["-platform", self.write("platform.xml", cluster())]
        self.scene(2, "send-first", 65535, flags=platform)
        for size, flags in ((65536, []), (8, ["--cfg=smpi/send-is-detached-thresh:0"])):
            report = self.scene(2, "send-first", size, flags=platform + flags, status=3).stderr
            self.assertIn(line_of("scenes.c", "/* both send */"), report)
            self.assertRegex(report, f"rank 0 .*{size} bytes to rank 1, tag 3")
            self.assertRegex(report, f"rank 1 .*{size} bytes to rank 0, tag 3")

    def test_polling_that_can_never_succeed(self):
        self.assertIn(line_of("scenes.c", "/* in vain */"), self.scene(2, "poll", status=3).stderr)


class Interruption(RunTest):
    def start(self, *arguments, **options):
        # In the linear barrier, all ranks but the first are alike whenever the signal comes.
        command = ["smpisim", "run", "-np", "20", UNTIMED, "--cfg=smpi/barrier:default",
                   build("scenes.c", "-pthread"), "endless", *arguments]
        run = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
        self.addCleanup(run.kill)
        self.assertEqual(run.stdout.readline(), "started\n")
        return run

    def interrupt(self, *arguments):
        run = self.start(*arguments, stderr=subprocess.PIPE,
                         preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        run.send_signal(signal.SIGINT)
        report = run.communicate(timeout=60)[1]
        self.assertEqual(run.returncode, 130, report)
        return report

    def test_ctrl_c_says_where_the_ranks_were(self):
        self.assertRegex(self.interrupt(), f"ranks [01]-19 in .*{line_of('scenes.c', '/* for ever */')}")

    def test_ctrl_c_reaches_a_rank_that_never_calls_mpi(self):
        self.assertRegex(self.interrupt("spin"), r"rank 0 was running its own code\n  at .*scenes.c")

    def test_what_was_printed_survives_a_time_limit(self):
        run = self.start("spin")
        run.terminate()
        self.assertEqual((run.communicate(timeout=60)[0], run.returncode), ("unfinished", -signal.SIGTERM))

    def test_a_long_run_shows_progress_on_a_terminal(self):
        screen, terminal = pty.openpty()
        run = self.start(stderr=terminal)
        os.close(terminal)
        self.assertRegex(os.read(screen, 200).decode(), r"\rsmpisim: .* simulated, \d+ messages")
        run.kill()
        run.communicate()
        os.close(screen)


if __name__ == "__main__":
    unittest.main()
