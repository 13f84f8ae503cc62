"""--explain, --report, the trace flags and `smpisim explain`, from the installed command; the report in a browser."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.analysis.browser import CONTROL, SHIFT, Browser

FOLDER = tempfile.TemporaryDirectory()
HERE = Path(FOLDER.name)
HOSTILE = "</script><img src=x onerror=console.error(1)><!--"
WIRE = """<platform version="4.1"><zone id="z" routing="Full"><host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>
<link id="{0}" bandwidth="1GBps" latency="10us"/><route src="a" dst="b"><link_ctn id="{0}"/></route>
</zone></platform>"""
UNTIMED = "--cfg=smpi/simulate-computation:no"


def setUpModule():
    for source in (Path("examples/stencil.c"), Path("tests/analysis/unsafe.c")):
        subprocess.run(["smpisim-cc", source, "-o", HERE / source.stem], check=True)
    (HERE / "wire.xml").write_text(WIRE.format("wire"))
    (HERE / "hostile.xml").write_text(WIRE.format(HOSTILE.replace("<", "&lt;")))


def tearDownModule():
    FOLDER.cleanup()


def smpisim(*words, status=0):
    result = subprocess.run(["smpisim", *words], cwd=HERE, capture_output=True, text=True)
    assert result.returncode == status, f"status {result.returncode}: {result.stderr}"
    return result


def result_of(*words):
    smpisim(words[0], "--json", "result.json", *words[1:])
    return json.loads((HERE / "result.json").read_text())


def ring_trace(name, ranks, rounds):
    steps = "{0} compute {1}\n{0} irecv {2} 0 1000\n{0} send {3} 0 1000\n{0} waitall\n"
    lines = (steps.format(rank, 1e4 * (1 + rank % 7), (rank - 1) % ranks, (rank + 1) % ranks) * rounds
             for rank in range(ranks))
    (HERE / name).write_text("".join(lines))
    return name


class Explain(unittest.TestCase):
    def test_the_parts_sum_to_the_makespan_of_a_program_and_of_a_replay(self):
        for words in (["run", "-np", "6", "./stencil"], ["replay", ring_trace("ring.txt", 5, 3)]):
            result = result_of(words[0], "--explain", *words[1:])
            parts = result["critical_path"]
            self.assertLessEqual({"compute", "overhead", "latency", "transfer", "contention"}, parts.keys())
            self.assertAlmostEqual(sum(parts.values()) / result["makespan"], 1, places=11)
            self.assertNotIn("critical_path", result_of(*words))

    def test_it_names_the_lines_of_a_c_program_and_leaves_standard_output_alone(self):
        result = smpisim("run", "-np", "6", "--explain", UNTIMED, "./stencil")
        self.assertEqual(result.stdout, "")
        self.assertIn("The run is bound by computation", result.stderr)
        self.assertRegex(result.stderr, r"waitall at stencil\.c:\d+ \(waiting")
        self.assertRegex(result.stderr, r"allreduce at stencil\.c:\d+: \w+")
        self.assertNotIn("buffered", result.stderr)

    def test_it_warns_of_sends_that_rely_on_buffering(self):
        warning = smpisim("run", "-np", "2", "--explain", "./unsafe").stderr
        self.assertRegex(warning, r"only because its sends were buffered.*send at unsafe\.c:9 \(800 bytes to rank 1")
        smpisim("run", "-np", "2", re.findall(r"--cfg=\S+", warning)[-1], "./unsafe", status=3)

    def test_one_message_is_itemised(self):
        words = ["explain", "-platform", "wire.xml", "--from", "a", "--to", "b", "--size", "100MB",
                 "--cfg=smpisim/defaults:simgrid"]
        result = result_of(*words)
        self.assertAlmostEqual(result["makespan"], 0.111736173, places=9)  # as under SimGrid 3.32
        self.assertAlmostEqual(sum(result["items"].values()), result["makespan"], places=12)
        self.assertEqual(list(result["items"]),
                         ["latency", "latency factor", "payload", "envelope", "cross-traffic", "bandwidth factor"])
        self.assertRegex(smpisim(*words).stdout, r"cross-traffic +5 ms .*network/crosstraffic")

    def test_a_bad_message_is_refused(self):
        for words, complaint in [(["--size", "8", "--to", "c"], "no host named 'c'"), (["--size", "1.5"], "whole"),
                                 (["--size", "-1"], "-1"), ([], "--size")]:
            self.assertIn(complaint, smpisim("explain", "-platform", "wire.xml", *words, status=2).stderr)


class Outputs(unittest.TestCase):
    def test_an_unwritable_one_is_reported_before_the_run_and_a_full_disk_is_an_error(self):
        for flags in (["--report"], ["-trace", "-trace-file"], ["-trace-chrome", "-trace-file"]):
            early = smpisim("run", "-np", "2", *flags, "missing/out", "./unsafe", "abort", status=2)
            self.assertIn("cannot write 'missing/out'", early.stderr)
            late = smpisim("run", "-np", "2", *flags, "/dev/full", "./stencil", status=2)
            self.assertIn("No space left", late.stderr)
        same = smpisim("run", "--json", "out", "--report", "./out", "-np", "2", "./stencil", status=2)
        self.assertIn("two outputs", same.stderr)

    def test_a_deadlock_and_an_abort_leave_valid_traces(self):
        every = [f"--cfg={name}:yes" for name in ("tracing/smpi/computing", "smpi/trace-call-location")]
        every += [UNTIMED, "--cfg=smpi/init:1us"]  # pj_dump leaves out states of a trace that ends at time 0
        for arguments, status in (([], 3), (["abort"], 7)):
            threshold = f"--cfg=smpi/send-is-detached-thresh:{0 if status == 3 else 1000}"
            for flag, name in (("-trace", "smpi_simgrid.trace"), ("-trace-chrome", "smpi_simgrid.json")):
                (HERE / name).unlink(missing_ok=True)
                smpisim("run", "-np", "2", flag, "-trace-resource", *every, threshold, "./unsafe", *arguments,
                        status=status)
            dump = subprocess.run(["pj_dump", "-u", HERE / "smpi_simgrid.trace"], capture_output=True, check=True)
            self.assertRegex(dump.stdout.decode(), r"PMPI_Send, \"?unsafe\.c")
            self.assertIn("MPI_Send", json.dumps(json.loads((HERE / "smpi_simgrid.json").read_text())))

    def test_a_comment_file_stays_a_comment(self):
        (HERE / "comment.txt").write_bytes(b"\xef\xbb\xbffirst\r\n\r\n6 0 9 1 0 intruder\rlast")
        smpisim("run", "-np", "2", "-trace", "-trace-comment", "a\nb", "-trace-comment-file", "comment.txt", "./unsafe")
        lines = (HERE / "smpi_simgrid.trace").read_text().split("\n")
        self.assertEqual(lines[1:6], ["# a", "# b", "# first", "# ", "# 6 0 9 1 0 intruder last"])
        self.assertIn("absent", smpisim("run", "-np", "2", "-trace", "-trace-comment-file", "absent", "./stencil",
                                        status=2).stderr)


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, command, *words, status=0):
        page = HERE / f"{self.id()}.{self.browser.calls}.html"
        smpisim(command, "--report", page.name, *words, status=status)
        self.browser.open(page)
        return page

    def tearDown(self):
        self.assertEqual(self.browser.problems(), [])

    def hover(self, selector, across, down):
        self.browser.mouse("mouseMoved", self.browser.point(selector, across, down))
        return self.browser.text("#tip")

    def picture(self, canvas):
        return self.browser.evaluate(f"document.getElementById('{canvas}').toDataURL()")

    def operate_timeline(self):
        browser = self.browser
        whole = browser.text("#view")
        views = [whole]
        start, end = browser.point("#timeline", 0.3, 0.2), browser.point("#timeline", 0.6, 0.6)
        for act in (lambda: browser.drag(start, end), lambda: browser.drag(end, start, SHIFT),
                    lambda: browser.click("#earlier"), lambda: browser.click("#zoom-out"),
                    lambda: browser.mouse("mouseWheel", start, deltaX=0, deltaY=-100, modifiers=CONTROL),
                    lambda: browser.click("#zoom-in"), lambda: browser.click("#later")):
            act()
            browser.evaluate("new Promise(requestAnimationFrame)")
            self.assertNotEqual(browser.text("#view"), views[-1], f"step {len(views)}")
            views.append(browser.text("#view"))
        browser.click("#reset")
        self.assertEqual(browser.text("#view"), whole)
        with_path = self.picture("timeline")
        browser.click("#show-path")
        self.assertNotEqual(self.picture("timeline"), with_path)

    def test_a_small_run_is_shown_in_full_and_every_control_works(self):
        self.show("run", "-np", "8", UNTIMED, "./stencil")
        browser = self.browser
        self.assertIn("The run is bound by computation", browser.text("#verdict"))
        self.assertRegex(self.hover("#timeline", 0.07, 0.05), r"rank 0 at .*\ncompute at stencil\.c:\d+\ncompute: ")
        self.operate_timeline()
        for control, canvas in (("#show-arrows", "timeline"), ("#by-messages", "matrix")):
            before = self.picture(canvas)
            browser.click(control)
            self.assertNotEqual(self.picture(canvas), before)
        self.assertNotIn("stencil.c", browser.text("#profile"))
        browser.click("#by-line")
        self.assertIn("stencil.c", browser.text("#profile"))
        browser.click("#path-links .more")
        self.assertRegex(self.hover("#matrix", 0.25, 0.06), r"from rank 0\nto rank 1\n3\.\d+ MB in \d+ messages")
        self.assertIn("compute", self.hover("#by-rank", 0.5, 0.5))
        self.assertIn("% at", self.hover("#links canvas", 0.5, 0.5))
        browser.resize(420, 900)
        self.addCleanup(browser.resize, 1120, 900)
        self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), 420)

    def test_a_run_of_16384_ranks_stays_under_10_megabytes(self):
        for rounds, is_binned in ((2, False), (8, True)):
            page = self.show("replay", ring_trace("large.txt", 16384, rounds))
            self.assertLess(page.stat().st_size, 10e6)
            self.assertEqual("groups of 64 ranks" in self.browser.text("#view"), is_binned)
            self.assertIn("compute", self.hover("#timeline", 0.06, 0.5))
            self.operate_timeline()
            self.assertEqual(self.browser.problems(), [])

    def test_counters_are_drawn(self):
        driver = os.environ.get("TRACED_PROGRAMS", "tests/trace/traced_programs")
        subprocess.run([driver, "every_family", HERE / "counted.html", ""], check=True)
        self.browser.open(HERE / "counted.html")
        self.assertRegex(self.browser.text("#counters"), r"PAPI_FP_OPS\s+6,000 in all")
        self.assertEqual(self.hover("#counters canvas", 0.9, 0.5), "rank 2\n3,000")

    def test_names_stay_text(self):
        trace = ring_trace("<b>ring&amp;.txt", 2, 1)
        self.show("replay", "-platform", "hostile.xml", trace)
        self.assertEqual(self.browser.text("h1"), trace)
        self.assertIn(HOSTILE, self.browser.text("#links"))
        self.assertEqual(self.browser.evaluate("document.querySelectorAll('img, b').length"), 0)

    def test_a_deadlock_and_an_empty_run_have_pages_too(self):
        (HERE / "stuck.txt").write_text("0 compute 1e6\n0 recv 1 0 8\n1 recv 0 0 8\n")
        self.show("replay", "stuck.txt", status=3)
        self.assertIn("did not finish", self.browser.text("#verdict"))
        self.assertEqual(self.browser.problems(), [])
        (HERE / "empty.txt").write_text("0 init\n0 finalize\n")
        self.show("replay", "empty.txt")
        self.assertIn("no simulated time", self.browser.text("#verdict"))


if __name__ == "__main__":
    unittest.main()
