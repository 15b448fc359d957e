"""Which of a shader's variables depend on which, from its text alone.

The text is preprocessed, and cut into the statements of the functions that `main` reaches. An assignment makes its
target depend on every name to its right. A call makes each parameter depend on its argument, and an `out` argument on
its parameter. In `vec3 n = normalMatrix * normal; vNormal = normalize(n);`, `normal` reaches `n` and `vNormal`.

The order of statements and the conditions of branches are ignored, and a member of a struct is one variable whichever
struct holds it. So the answer errs towards finding a dependence.
"""

import functools
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from .capture import Unreadable

TYPE = r"(?:float|int|uint|bool|[iub]?vec[234]|mat[234](?:x[234])?)"
PATH = r"[A-Za-z_]\w*(?:\s*\[[^\]]*\]|\s*\.\s*[A-Za-z_]\w*)*"
SWIZZLE = re.compile(r"[xyzw]{1,4}|[rgba]{1,4}|[stpq]{1,4}")
BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


@functools.cache
def expand(text: str, stage: str) -> str:
    """The same shader with no macros or conditionals. Its `#version` and `#extension` lines stay."""
    # glslang refuses WebGL's own extensions, so each such line goes through as a word.
    extension = re.compile(r"^[ \t]*#[ \t]*extension.*$", re.M)
    lines: list[str] = extension.findall(text)
    text = extension.sub(lambda found: f"planted_extension_{lines.index(found[0])}", text)
    command = ["glslangValidator", "--stdin", "-S", stage[:4], "-E"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if "main" not in done.stdout:
        raise Unreadable(f"glslang cannot preprocess the {stage} shader")
    text = re.sub(r"^[ \t]*#[ \t]*(line|pragma).*$", "", done.stdout, flags=re.M)
    return re.sub(r"planted_extension_(\d+)", lambda found: lines[int(found[1])], text).lstrip()


def preprocess(text: str, stage: str) -> str:
    return re.sub(r"^\s*#.*$", "", expand(text, stage), flags=re.M)


def bracketed(text: str, start: int) -> str:
    """What lies between the bracket at `start` and the one that closes it."""
    depth = 0
    for end in range(start, len(text)):
        depth += BRACKETS.get(text[end], 0)
        if depth == 0:
            return text[start + 1 : end]
    return text[start + 1 :]


def split_at_commas(text: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += BRACKETS.get(character, 0)
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


@dataclass
class Function:
    name: str
    parameters: list[str]
    written: list[bool]
    body: str
    name_at: int  # Where its name is in the text,
    body_at: int  # and where its body starts, after the brace.

    @functools.cached_property
    def own_names(self) -> set[str]:
        return {*self.parameters, *re.findall(rf"\b{TYPE}\s+(\w+)", self.body)}

    def variable(self, name: str) -> str:
        return f"{self.name}/{len(self.parameters)}:{name}" if name in self.own_names else name

    def target(self, path: str) -> str:
        """The variable that `a.b[i].xy` writes: the member `b`."""
        first, *members = re.findall(r"\w+", re.sub(r"\[[^\]]*\]", "", path))
        members = [member for member in members if not SWIZZLE.fullmatch(member)]
        return f".{members[-1]}" if members else self.variable(first)

    def sources(self, expression: str) -> set[str]:
        names = re.findall(r"(\.?)\s*\b([A-Za-z_]\w*)", expression)
        return {f".{name}" if dot else self.variable(name) for dot, name in names}


def split_functions(text: str) -> tuple[list[Function], str]:
    """The functions that the text defines, and the rest of it."""
    functions, rest, at = [], "", 0
    header = re.compile(r"\b(\w+)\s*\(([^(){};]*)\)\s*\{")
    while found := header.search(text, at):
        declared = [re.sub(r"\[.*\]", "", part).split() for part in split_at_commas(found[2]) if part != "void"]
        written = [bool({"out", "inout"} & set(words)) for words in declared]
        body = bracketed(text, found.end() - 1)
        parameters = [words[-1] for words in declared]
        functions.append(Function(found[1], parameters, written, body, found.start(), found.end()))
        rest += text[at : found.start()] + ";"
        at = found.end() + len(body) + 1
    return functions, rest + text[at:]


class Dataflow:
    """`outputs` maps each of the shader's outputs to its type, and `read` holds every name that its code uses."""

    def __init__(self, text: str, stage: str):
        functions, declarations = split_functions(preprocess(text, stage))
        self.overloads: dict[str, list[Function]] = defaultdict(list)
        for function in functions:
            self.overloads[function.name].append(function)
        self.dependents: dict[str, set[str]] = defaultdict(set)
        self.read: set[str] = set()
        self.structs = {
            name: re.findall(r"(\w+)\s*(?:\[[^\]]*\])?\s*;", members)
            for name, members in re.findall(r"\bstruct\s+(\w+)\s*\{([^}]*)\}", declarations)
        }
        self.follow_calls("main", set())

        keyword = "out|varying" if stage == "vertex" else "out"
        self.outputs = {
            re.sub(r"\s*\[.*", "", name): kind
            for kind, names in re.findall(rf"\b(?:{keyword})\s+(?:\w+p\s+)?({TYPE})\s+([^;()]+);", declarations)
            for name in split_at_commas(names)
        }

    def follow_calls(self, name: str, seen: set[str]) -> None:
        seen.add(name)
        for function in self.overloads[name]:
            for statement in re.split(r"[;{}]", function.body):
                rest = self.take_constructors(function, statement)
                self.add_assignments(function, rest)
                self.add_calls(function, rest)
            self.read |= function.sources(function.body)
            for callee in function.sources(function.body) & self.overloads.keys():
                if callee not in seen:
                    self.follow_calls(callee, seen)

    def link(self, sources: Iterable[str], target: str) -> None:
        for source in sources:
            self.dependents[source].add(target)

    def take_constructors(self, function: Function, statement: str) -> str:
        """Each argument of a struct's constructor goes to its own member. Returns the statement without them."""
        for found in reversed(list(re.finditer(r"\b(\w+)\s*\(", statement))):
            if found[1] not in self.structs:
                continue
            arguments = bracketed(statement, found.end() - 1)
            self.add_calls(function, arguments)
            for argument, member in zip(split_at_commas(arguments), self.structs[found[1]], strict=False):
                self.link(function.sources(argument), f".{member}")
            statement = statement[: found.end()] + statement[found.end() + len(arguments) :]
        return statement

    def add_assignments(self, function: Function, statement: str) -> None:
        for part in split_at_commas(statement):
            for found in re.finditer(rf"({PATH})\s*[-+*/]?=(?!=)", part):
                self.link(function.sources(part[found.end() :]), function.target(found[1]))
            if found_return := re.search(r"\breturn\b", part):
                self.link(function.sources(part[found_return.end() :]), function.name)

    def add_calls(self, caller: Function, statement: str) -> None:
        for found in re.finditer(r"\b(\w+)\s*\(", statement):
            arguments = split_at_commas(bracketed(statement, found.end() - 1))
            for callee in self.overloads.get(found[1], []):
                if len(callee.parameters) != len(arguments):
                    continue
                for argument, parameter, written in zip(arguments, callee.parameters, callee.written, strict=True):
                    self.link(caller.sources(argument), callee.variable(parameter))
                    if written:
                        self.link([callee.variable(parameter)], caller.target(argument))

    def reaches_colour(self, name: str) -> bool:
        return bool(self.reached_from(name) & {"gl_FragColor", "gl_FragData", *self.outputs})

    def reached_from(self, name: str) -> set[str]:
        reached, waiting = {name}, [name]
        while waiting:
            new = self.dependents.get(waiting.pop(), set()) - reached
            reached |= new
            waiting += new
        return reached


@functools.cache
def dataflow(text: str, stage: str) -> Dataflow:
    return Dataflow(text, stage)
