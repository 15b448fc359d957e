"""Finds and rewrites the lookups of some samplers in a fragment shader, in a form that every version of GLSL accepts.

The text is preprocessed first, so a lookup inside a macro is found. A function that is given the sampler may be given
others too, so it is copied: `triplanar(normalMap, p)` becomes `triplanar_planted0(normalMap, p)`, and only the lookups of
the copy's parameter 0 are changed.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..dataflow import Function, bracketed, expand, split_at_commas, split_functions

LOOKUP = re.compile(r"texture(2D)?(Proj)?(Lod|Grad)?(Offset|EXT|ARB)?|texelFetch(Offset)?")
CALL = re.compile(r"\b(\w+)\s*\(")
RETURN_TYPE = re.compile(r"((low|medium|high)p\s+)?\w+\s+$")


@dataclass
class Lookup:
    function: str
    arguments: list[str]  # The sampler, the coordinates, and any others.
    sources: set[str]  # The variables in the coordinates, as `dataflow` names them.

    def text(self) -> str:
        return f"{self.function}({', '.join(self.arguments)})"

    def takes_uv(self) -> bool:
        return not re.search("Proj|Fetch", self.function)


# Gives the expression that takes a lookup's place.
Change = Callable[[Lookup], str]


class Rewriter:
    def __init__(self, text: str, change: Change):
        self.text, self.change = text, change
        self.functions = split_functions(text)[0]
        # Each is a function's name, its count of parameters, and the places of the samplers among them.
        self.copies: set[tuple[str, int, tuple[int, ...]]] = set()

    def calls(self, code: str, samplers: list[str], caller: Function) -> str:
        """Rewrites each call in `code` that has one of `samplers` for an argument."""
        done, at = "", 0
        while found := CALL.search(code, at):
            name, inside = found[1], bracketed(code, found.end() - 1)
            arguments = split_at_commas(inside)
            bare = [re.sub(r"\s", "", argument) for argument in arguments]
            done += code[at : found.start()]
            at = found.end()
            places = tuple(place for place, argument in enumerate(bare) if argument in samplers)
            if places and any(function.name == name for function in self.functions):
                self.copies.add((name, len(bare), places))
                done += f"{copy_name(name, places)}("
            elif places == (0,) and LOOKUP.fullmatch(name):
                done += self.change(Lookup(name, arguments, caller.sources(arguments[1])))
                at += len(inside) + 1
            else:
                done += found[0]
        return done + code[at:]

    def shader(self, samplers: list[str]) -> str:
        text = self.text
        # A function comes after those that it calls, so going backwards finds each copy before it is due.
        for function in reversed(self.functions):
            body = self.calls(function.body, [name for name in samplers if name not in function.parameters], function)
            end = function.body_at + len(function.body) + 1
            text = text[: function.body_at] + body + "}" + self.copies_of(function, body) + text[end:]
        return text

    def copies_of(self, function: Function, body: str) -> str:
        copies = ""
        for name, count, places in sorted(self.copies):
            if (name, count) == (function.name, len(function.parameters)):
                header = self.text[function.name_at + len(function.name) : function.body_at]
                copied = self.calls(body, [function.parameters[place] for place in places], function)
                copies += f"\n{return_type(self.text, function)}{copy_name(name, places)}{header}{copied}}}"
        return copies


def copy_name(name: str, places: tuple[int, ...]) -> str:
    return f"{name}_planted" + "_".join(map(str, places))


def return_type(text: str, function: Function) -> str:
    """With the space that follows it."""
    start = max(text.rfind(mark, 0, function.name_at) for mark in ";}") + 1
    found = RETURN_TYPE.search(text, start, function.name_at)
    return found[0] if found else ""


def rewrite_lookups(fragment: str, samplers: list[str], change: Change) -> str:
    return Rewriter(expand(fragment, "fragment"), change).shader(samplers)


def find_lookups(fragment: str, samplers: list[str]) -> list[Lookup]:
    lookups = []

    def note(lookup: Lookup) -> str:
        lookups.append(lookup)
        return lookup.text()

    rewrite_lookups(fragment, samplers, note)
    return lookups


def declare(expanded: str, declaration: str) -> str:
    """Puts it before the first function, which is after the directives and the default precision."""
    first = split_functions(expanded)[0][0]
    at = first.name_at - len(return_type(expanded, first))
    return f"{expanded[:at]}{declaration}\n{expanded[at:]}"
