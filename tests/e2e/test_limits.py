"""Past each limit, the refusal names it and needs little memory. `make bench` times the same inputs."""

import json
import re
import resource

import pytest
from conftest import ROOT
from oversized import CASES, write_case

LIMITS = {
    name: (eval(value), counted)
    for name, value, counted in re.findall(r'X\((\w+), ([\d <]+), "(.*?)"\)', (ROOT / "src/base/limits.h").read_text())
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def test_every_limit_is_in_the_manual():
    manual = (ROOT / "docs/limits.md").read_text()
    for value, counted in LIMITS.values():
        assert f"| {value:,} | {counted} |" in manual


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_refusal_names_the_limit(norma, case):
    done = norma.run("check", write_case(norma.folder, case), "--json", status=2, preexec_fn=cap_memory)
    message, value = json.loads(done.stdout)["results"][0]["message"], LIMITS[CASES[case][0]][0]
    assert re.search(rf"\b({value}|{value // 1024} KiB|{value >> 20} MiB)\b", message), message
