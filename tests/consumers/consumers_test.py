"""Follows each recipe of docs/installing.md as written, and runs a simulation with the checkout gone.

The recipes that fetch the sources get a clone or an archive, which is deleted once fetched. An installation is moved
before it is used. Deleting the checkout that built it would cost a second build, so commands run in a mount namespace
where that checkout and Bazel's outputs are empty directories.
"""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.project.fenced_blocks import blocks_of

CHECKOUT = Path.cwd()
RECIPES = {block.marks["file"]: block.text for block in blocks_of(Path("docs/installing.md")) if "file" in block.marks}
PREDICTION = "1.5 s\n"  # 0.5 s of latency, then 1 MB at 1 MB/s


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if result.returncode != 0:
        raise AssertionError(f"{command} ended with status {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def hiding(*directories):
    """The start of a command line that runs the rest with `directories` empty."""
    unshare = ["unshare", "--mount", "--map-root-user"]
    if not os.environ.get("CI") and subprocess.run([*unshare, "true"]).returncode != 0:
        print("This system allows no mount namespace, so the checkout stays visible to the installations under test.")
        return []
    script = 'while [ "$1" != -- ]; do mount -t tmpfs empty "$1" || exit; shift; done; shift; exec "$@"'
    return [*unshare, "sh", "-c", script, "sh", *directories, "--"]


class InParallel(unittest.BaseTestSuite):
    def run(self, result):
        Consumers.setUpClass()
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(lambda test: test(result), self))
        Consumers.doClassCleanups()
        return result


def load_tests(loader, tests, pattern):
    return InParallel(loader.loadTestsFromTestCase(Consumers))


class Consumers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.release = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.release)
        cls.sources, cls.binaries, cls.deb = run("tools/package", cls.release).splitlines()
        cls.without_checkout = hiding(run("bazel", "info", "output_base").strip(), CHECKOUT)

    def setUp(self):
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        self.project = self.root / "project"
        self.project.mkdir()
        self.write("main.cpp")

    def write(self, *recipes):
        for recipe in recipes:
            with open(self.project / Path(recipe).name, "a") as file:
                file.write(RECIPES[recipe].replace("/path/to", str(self.root)))

    def run_in_project(self, *command):
        return run(*self.without_checkout, *command, cwd=self.project)

    def unpack(self, archive, name):
        directory = self.root / name
        directory.mkdir()
        run("tar", "--extract", "--strip-components=1", "--file", archive, cwd=directory)
        return directory

    def make_clone(self):
        clone = self.unpack(self.sources, "smpisim")
        run("git", "init", "--initial-branch=main", cwd=clone)
        run("git", "add", "--all", cwd=clone)
        author = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        run("git", *author, "commit", "--message=Import", cwd=clone)
        return clone

    def install(self):
        run("tools/install", self.root / "first place")
        return (self.root / "first place").rename(self.root / "prefix")

    def check_with_cmake(self):
        self.run_in_project("cmake", "--build", "build")
        self.assertEqual(self.run_in_project("build/main"), PREDICTION)

    def check_with_bazel(self, workspace, delete_origin):
        self.write("bazel/BUILD", workspace, "offline/WORKSPACE")
        shutil.copytree("tools/offline", self.project / "tools/offline")
        bazel = ["bazel", "--nohome_rc", f"--output_base={self.root}/bazel"]
        self.addCleanup(run, *bazel, "clean", "--expunge", cwd=self.project)
        run(*bazel, "build", "--nobuild", "--cxxopt=-std=c++20", "//:main", cwd=self.project)
        delete_origin()
        self.assertEqual(run(*bazel, "run", "--cxxopt=-std=c++20", "//:main", cwd=self.project), PREDICTION)

    def check_the_command(self, prefix):
        shutil.copy("tests/consumers/ring.c", self.project)
        self.run_in_project(prefix / "bin/smpisim-cc", "ring.c", "-o", "ring")
        printed = self.run_in_project(prefix / "bin/smpisim", "run", "-np", "3", "--json", "result.json", "./ring")
        self.assertEqual(printed, "3 ranks\n")
        self.assertEqual(json.loads((self.project / "result.json").read_text())["messages"], 3)
        self.assertTrue(os.access(prefix / "bin/smpisim-c++", os.X_OK))
        self.assertTrue((prefix / "include/smpisim/smpisim.hpp").is_file())

    def test_bazel_from_git(self):
        clone = self.make_clone()
        self.check_with_bazel("git/WORKSPACE", lambda: shutil.rmtree(clone))

    def test_bazel_from_the_source_archive(self):
        archive = shutil.copy(self.sources, self.root)
        self.check_with_bazel("archive/WORKSPACE", lambda: os.remove(archive))

    def test_cmake_fetch_content(self):
        clone = self.make_clone()
        self.write("fetch_content/CMakeLists.txt")
        self.run_in_project("cmake", "-B", "build")
        shutil.rmtree(clone)
        self.check_with_cmake()

    def test_cmake_find_package(self):
        self.write("find_package/CMakeLists.txt")
        self.run_in_project("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.check_with_cmake()

    def test_pkg_config(self):
        self.unpack(self.binaries, "prefix")
        self.write("pkg-config/build.sh")
        self.run_in_project("sh", "-e", "build.sh")
        self.assertEqual(self.run_in_project("./main"), PREDICTION)

    def test_the_precompiled_library(self):
        self.unpack(self.binaries, "prefix")
        self.write("precompiled/build.sh")
        self.run_in_project("sh", "-e", "build.sh")
        self.assertEqual(self.run_in_project("./main"), PREDICTION)

    def test_the_command_from_a_moved_installation(self):
        self.check_the_command(self.install())

    def test_the_command_from_the_binary_archive(self):
        self.check_the_command(self.unpack(self.binaries, "a folder with blanks"))

    def test_the_command_from_the_debian_package(self):
        self.assertIn("Inst smpisim ", run("apt-get", "install", "--simulate", "--reinstall", self.deb))
        run("dpkg-deb", "--extract", self.deb, self.root / "system")
        self.check_the_command(self.root / "system/usr")
