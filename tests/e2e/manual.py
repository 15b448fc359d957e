"""Reads the manual's pages, and runs their commands as they are written.

A command is a line of an `sh` block, a step of a CI job in a `yaml` block, or code in a sentence that starts with a
program's name and has arguments. test_guides.py runs each one, unless NOT_RUN says why it cannot.
"""

import os
import re
from fnmatch import fnmatchcase

import yaml
from conftest import BINARY, ROOT

PAGES = {path.name: path for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]}

NOT_RUN = {
    "scripts/quickstart": "installs packages",
    "scripts/install-packages *": "installs packages",
    "sudo apt-get install *": "installs packages",
    "apt-get update *": "installs packages",
    "(cd tools/norma && scripts/install-packages *": "installs packages",
    "*make *install": "writes to /usr/local; test_install.py runs it with another prefix",
    "make deb": "writes to the build folder; test_install.py runs it on a copy",
    "make npm": "writes to the build folder; test_adopting.py runs it on a copy",
    "npm install *": "needs norma in /usr/local; test_adopting.py installs the same package",
    "docker *": "needs Docker, and installs packages",
    "blender *": "needs Blender; test_blender.py runs it where that is installed",
    "scripts/test*": "runs these tests",
    "make CPPFLAGS=*": "builds norma again",
    "make gallery": "rewrites files of the project",
    "make manual-figures": "rewrites files of the project",
    "make reference": "rewrites files of the project",
    "make fuzz": "takes ten minutes for each target; .ci/run makes fuzz-quick",
    "make pairs": "takes minutes; test_verdicts.py runs a sample",
    "make programs": "takes minutes; test_programs.py runs a sample",
    "make bench*": "is a benchmark",
    "scripts/bench/*": "is a benchmark",
    "python3 tests/e2e/oversized.py": "is a benchmark",
    "norma run -- vkcube": "is part of a benchmark",
}

PROGRAMS = r"norma|make|patch|python3|npm|docker|sudo|scripts/\S+|\.ci/\S+"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text(), re.M | re.S)


def shell_commands(script):
    """A command goes on after a backslash, and inside quotes."""
    commands = re.findall(r"""(?:'[^']*'|"[^"]*"|\\\n|#.*|[^\n'"#])+""", script)
    return [bare for command in commands if (bare := re.sub(r"(^|\s+)# .*", "", command))]


def job_steps(node):
    """The commands of a GitHub or a GitLab job."""
    if isinstance(node, list):
        return [step for item in node for step in job_steps(item)]
    steps = []
    for key, value in node.items() if isinstance(node, dict) else ():
        if key == "run":
            steps += shell_commands(value)
        elif key in ("script", "before_script"):
            steps += value
        else:
            steps += job_steps(value)
    return steps


def in_sentences(page):
    prose = re.sub(r"^```.*?^```", "", PAGES[page].read_text(), flags=re.M | re.S)
    spans = (" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose))
    return [span for span in spans if re.match(rf"({PROGRAMS}) ", span)]


def is_synopsis(command):
    """Such as `norma check` or `norma compare GOT WANT`, which name a command and cannot be typed as they stand."""
    return re.fullmatch(r"norma (COMMAND|[a-z]+)( (-[a-z-]*|[A-Z]+(\.\.\.)?))*", command) is not None


def commands(page):
    found = [command for block in blocks(page, "sh") for command in shell_commands(block)]
    found += [step for block in blocks(page, "yaml") for step in job_steps(yaml.safe_load(block))]
    return found + [command for command in in_sentences(page) if not is_synopsis(command)]


def excuses(command):
    """The patterns of NOT_RUN that it matches."""
    return {pattern for pattern in NOT_RUN if fnmatchcase(command, pattern)}


def to_run(page):
    return [command for command in commands(page) if not excuses(command)]


def without_numbers(text):
    """Last digits, and which of several equal samples is the worst, depend on the processor."""
    return " ".join(re.sub(r"[-<]?\d[\d.e-]*", "N", text).split())


class Reader:
    """Follows one page in a scratch folder, and remembers which of its commands have yet to be run."""

    def __init__(self, norma, page):
        self.norma = norma
        self.page = page
        self.commands = to_run(page)
        self.left = set(self.commands)

    def blocks(self, language):
        return blocks(self.page, language)

    def run(self, command, status=0, shows="", env=None):
        """Returns what the command printed, which must hold each line of `shows` but `...`."""
        self.left.discard(command)
        script = re.sub(r"\$\{\{ matrix\.(\w+) \}\}", r"$\1", command)  # GitHub would put the value in
        path = {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
        printed = self.norma.execute(["sh", "-c", script], status=status, env={**path, **(env or {})}).stdout
        for line in shows.splitlines():
            assert line == "..." or without_numbers(line) in without_numbers(printed)
        return printed

    def run_the_rest(self, **options):
        for command in [command for command in self.commands if command in self.left]:
            self.run(command, **options)
