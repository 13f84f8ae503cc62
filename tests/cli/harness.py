"""Runs the installed commands in a folder of each test's own."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path


class FolderTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def command(self, *words, status=0, **more):
        run = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, timeout=200, **more)
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def smpisim(self, *words, **more):
        return self.command("smpisim", *words, **more)

    def results(self, *words):
        self.smpisim(words[0], "--json", "r.json", *words[1:])
        return json.loads(self.read("r.json"))

    def refusal(self, *words):
        return self.smpisim(*words, status=2).stderr
