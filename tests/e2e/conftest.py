"""Runs the built program as a user would. NORMA names the binary; the default is build/norma."""

import json
import math
import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("NORMA", ROOT / "build" / "norma")).resolve()


class Norma:
    """The program, in a scratch folder of its own."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return path

    def run(self, *args, **options):
        return self.execute([BINARY, *map(str, args)], **options)

    def execute(self, command, status=0, env=None, **options):
        """Returns the finished process. `status` is the exit status it must have, or None for any."""
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("GITHUB_")}
        done = subprocess.run(
            command,
            cwd=self.folder,
            env={**inherited, **(env or {})},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=300,
            **options,
        )
        assert "Sanitizer" not in done.stderr and "runtime error:" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def report(self, *args, **options):
        """The JSON report, with no pictures unless `--images` is among the arguments."""
        pictures = [] if "--images" in args else ["--images", "none"]
        return json.loads(self.run(*args, "--json", *pictures, **options).stdout)

    def variants(self, *args, **options):
        """The first result's variants, by name."""
        return {variant["name"]: variant for variant in self.report(*args, **options)["results"][0]["variants"]}

    def measure(self, scene, *args, **options):
        """The variants, in order, of a scene given as text."""
        return list(self.variants("check", self.write("scene.yaml", scene).name, *args, **options).values())


def pytest_addoption(parser):
    parser.addoption("--most-cases", type=int, help="run only so many cases of each test, but all that give bad input")


def pytest_collection_modifyitems(config, items):
    """A test's cases mostly take one path through the code, so a few of them show a sanitizer nearly all that all do."""
    most = config.getoption("--most-cases")
    if not most:
        return
    by_test = {}
    for item in items:
        by_test.setdefault((item.path, item.originalname), []).append(item)
    items.clear()
    for (_, name), cases in by_test.items():
        quick = [case for case in cases if not case.get_closest_marker("slow")]
        gives_bad_input = re.search("bad|refus|damage|truncat|is_an_error", name)
        items.extend(quick if gives_bad_input else quick[:: math.ceil(len(quick) / most) or 1])


@pytest.fixture
def norma(tmp_path):
    return Norma(tmp_path)


def output(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture
def make(tmp_path):
    """Runs make on a copy of the binaries, which it takes as up to date."""
    (tmp_path / "build").mkdir()
    binary = shutil.copy(BINARY, tmp_path / "build/norma")
    library = shutil.copy(BINARY.parent / "libnorma-capture.so", tmp_path / "build")
    shutil.copytree(BINARY.parent / "vulkan", tmp_path / "build/vulkan")
    return lambda *args: output("make", "-s", "-C", ROOT, "-o", binary, "-o", library, f"BUILD={tmp_path}/build", *args)
