#!/usr/bin/env python3
"""How often norma points at the line of a planted slip, and proves a patch. docs/mending.md has the figures.

    mutate.py NORMA CLONES [MUTANTS_PER_SHADER [SEED [PART_OF_A_NAME]]]

mutation/shaders.txt lists right shaders. The public ones are read from CLONES/OWNER+NAME. A mutant is one regular
expression's substitution on one line; it counts if it compiles, draws the same surface and fails. Nothing here knows
which edits norma tries.
"""

import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent / "mutation"
NAME = r"(?<![\w.])[A-Za-z_]\w*"
NUMBER = r"(?<![\w.])\d*\.\d+|(?<![\w.])\d+\."
OPERAND = rf"(?:{NAME}(?:\.\w+)?(?![\w.]*\s*[(\[])|{NUMBER})"
CONFUSED = {"sin": "cos", "cos": "sin", "min": "max", "max": "min", "inverse": "transpose", "transpose": "inverse"}

# Each takes the match, the names that the shader has declared so far, and a source of chance.
Rewrite = Callable[[re.Match[str], list[str], random.Random], str]
SLIPS: dict[str, tuple[str, Rewrite]] = {
    "operator": (r"(?<=[\w)\]]) ?[-+*/](?=[ \w(=])", lambda m, _, r: " " + r.choice("-+*/".replace(m[0][-1], ""))),
    "minus lost": (r"(?<=[(,=]) ?-", lambda *_: ""),
    "minus added": (r"(?<=[(,=]) ?(?=[\w(])", lambda *_: " -"),
    "number": (NUMBER, lambda m, _, r: f"{float(m[0]) * r.choice([0.1, 0.5, 2, 3]) or 1.0:.6f}"),
    "name": (rf"{NAME}\b(?!\s*[(=])", lambda _, names, r: r.choice(names)),
    "component": (r"\.[xyz]{1,3}\b", lambda m, _, r: "." + "".join(r.sample("xyz", len(m[0]) - 1))),
    "function": (r"\b(?:" + "|".join(CONFUSED) + r")(?=\s*\()", lambda m, *_: CONFUSED[m[0]]),
    "call lost": (r"\b(?:normalize|sin|cos|sqrt|exp|abs|inverse|transpose)(?=\s*\()", lambda *_: ""),
    "operand lost": (rf"{OPERAND}\s*[-+*]\s*(?!=)|\s*[-+*/]\s*{OPERAND}", lambda *_: ""),
    "operands swapped": (rf"({OPERAND})(\s*[-*/,]\s*)({OPERAND})", lambda m, *_: m[3] + m[2] + m[1]),
    "factor added": (r"(?<=[(,=]) ?(?=[\w(])", lambda _, names, r: f" {r.choice(names)} * "),
    "sum restarted": (r"[-+*]=", lambda *_: "="),
}


@dataclass
class Mutant:
    shader: str
    slip: str
    line: int
    text: str
    rank: int = 0  # of the true line among the suspects; 0 if it is not there
    patch: str = ""  # "small" or "exact"
    sound: bool = True  # the patch applies, passes and moves nothing


def slips_in(lines: list[str], chance: random.Random) -> list[tuple[str, int, str]]:
    """Every slip of every line that computes something, with each kind as likely to come next as any other."""
    by_kind: dict[str, list[tuple[str, int, str]]] = {kind: [] for kind in SLIPS}
    names = ["position"]
    for index, line in enumerate(lines):
        code = line.split("//")[0]
        if re.search(r"=|return|,\s*$", code) and not re.search(r"uniform|layout|#|gl_Position|\bfor\b", code):
            for kind, (pattern, rewrite) in SLIPS.items():
                for match in re.finditer(pattern, code):
                    changed = line[: match.start()] + rewrite(match, names, chance) + line[match.end() :]
                    by_kind[kind].append((kind, index, changed))
        names += re.findall(r"\b(?:float|vec[234]|mat[34])\s+(\w+)\s*[=;,)]", code)
    for found in by_kind.values():
        chance.shuffle(found)
    turns = [(turn, chance.random(), slip) for found in by_kind.values() for turn, slip in enumerate(found)]
    return [slip for _, _, slip in sorted(turns)]


class Bench:
    """One shader in a scratch folder, with its neighbours in reach of #include."""

    def __init__(self, norma: Path, source: Path, flags: list[str], folder: Path) -> None:
        self.norma, self.folder = norma, folder
        self.file = folder / "shader.vert"
        self.flags = [*flags, "-I", str(source.parent), "--set", "image={size: [96, 96], antialias: 1}"]

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.norma), *arguments, self.file.name, *self.flags]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def check(self) -> Any:
        return json.loads(self.run("check", "--json", "--images", "none").stdout)["results"][0]

    def surface(self) -> list[bytes] | None:
        """Pictures of the exact normals, which change with the surface and with nothing else."""
        done = self.run("render", "--images", "reference", "-o", "drawn")
        return None if done.returncode else [file.read_bytes() for file in sorted(self.folder.glob("drawn/*/*.png"))]


def judge(bench: Bench, mutant: Mutant, result: Any, surface: list[bytes]) -> Mutant:
    lines = [each["line"] if each["file"] == bench.file.name else 0 for each in result.get("suspects", [])]
    mutant.rank = lines.index(mutant.line) + 1 if mutant.line in lines else 0
    if "patch" in result:
        mutant.patch = "exact" if "exactNormal" in result["diff"] else "small"
        command = ["patch", "-s", "-p0", "-i", f"out/{result['patch']}"]
        applied = subprocess.run(command, cwd=bench.folder, check=False).returncode == 0
        mutant.sound = applied and bench.check()["status"] == "pass" and bench.surface() == surface
    return mutant


def mutants_of(bench: Bench, name: str, text: str, count: int, seed: str) -> Iterator[Mutant]:
    bench.file.write_text(text, encoding="latin-1")
    surface = bench.surface()
    if not surface or bench.check()["status"] != "pass":
        print(f"{name} does not pass as it stands, and is left out", file=sys.stderr)
        return
    lines, moving = text.split("\n"), set[int]()
    for slip, index, changed in slips_in(lines, random.Random(f"{seed} {name}")):
        if not count:
            return
        if index in moving:
            continue
        bench.file.write_text("\n".join([*lines[:index], changed, *lines[index + 1 :]]), encoding="latin-1")
        drawn = bench.surface()
        if drawn and drawn != surface:
            moving.add(index)
        elif drawn and (result := bench.check())["status"] == "fail":
            count -= 1
            yield judge(bench, Mutant(name, slip, index + 1, changed.strip()), result, surface)


def row(title: str, mutants: list[Mutant]) -> str:
    counts = [
        len({each.shader for each in mutants}),
        len(mutants),
        sum(each.rank == 1 for each in mutants),
        sum(1 <= each.rank <= 3 for each in mutants),
        sum(each.patch == "small" for each in mutants),
        sum(each.patch == "exact" for each in mutants),
        sum(not each.sound for each in mutants),
    ]
    return f"| {title} | " + " | ".join(map(str, counts)) + " |"


def main() -> int:
    norma, clones = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
    count, seed, part = [*sys.argv[3:], *["8", "1", ""][len(sys.argv) - 3 :]]
    found: dict[bool, list[Mutant]] = {True: [], False: []}
    for name, *flags in filter(None, (shlex.split(line, comments=True) for line in (HERE / "shaders.txt").open())):
        is_public = "/" in name
        source = (clones if is_public else HERE) / name
        if part not in name or not source.exists():
            continue
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(norma, source, flags, Path(folder))
            for mutant in mutants_of(bench, name, source.read_text(encoding="latin-1"), int(count), seed):
                print(mutant, file=sys.stderr)
                found[is_public].append(mutant)
    print("| | Shaders | Mutants | True line first | Among three | Small patch | Exact-normal patch | Unsound patch |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    print(row("Public", found[True]), row("Ours", found[False]), row("All", found[True] + found[False]), sep="\n")
    return any(not each.sound for each in found[True] + found[False])


if __name__ == "__main__":
    sys.exit(main())
