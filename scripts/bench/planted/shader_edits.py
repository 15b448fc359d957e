"""Adds statements before and after a vertex shader's `main`, in a form that every version of GLSL accepts."""

import re

from .capture import Unreadable
from .vectors import Floats


def vec3(vector: Floats) -> str:
    return "vec3({:.9e}, {:.9e}, {:.9e})".format(*vector)


def wrap_main(text: str, before: str = "", after: str = "") -> str:
    text = re.sub(r"\bvoid\s+main\s*\(", "void original_main(", text)
    return f"{text}\nvoid main() {{\n{before}\noriginal_main();\n{after}\n}}\n"


def editable(name: str) -> str:
    return f"{name}_edited"


def redirect_attribute(text: str, name: str) -> str:
    """Makes the shader read the global `editable(name)` wherever it read the attribute, which keeps its name."""
    declaration = rf"\b(?:attribute|in)\s+(?:\w+p\s+)?(?P<type>vec[34])\s+{name}\s*;"
    members = r"\b(?:struct|uniform)\s+\w+\s*\{[^}]*\}"
    if not re.search(declaration, text):
        raise Unreadable(f"{name} has no declaration of its own")

    def replace(found: re.Match[str]) -> str:
        if found["type"]:
            return f"{found[0]} {found['type']} {editable(name)};"
        return editable(name) if found["use"] else found[0]

    return re.sub(rf"{declaration}|{members}|(?<![.\w])(?P<use>{name})\b", replace, text)


def edit_attributes(text: str, position: str, normal: str, statements: str) -> str:
    """Runs `statements` first. They may change `p` and `n`, which the shader then takes for the two attributes."""
    before, after = "", ""
    for name, short in [(position, "p"), (normal, "n")]:
        text = redirect_attribute(text, name)
        before += f"{editable(name)} = {name};\nvec3 {short} = {name}.xyz;\n"
        after += f"{editable(name)}.xyz = {short};\n"
    return wrap_main(text, before=f"{before}{statements}\n{after}")
