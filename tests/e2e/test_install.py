"""make install, make deb, the man page and bash completion."""

import os
import re
import shutil

import pytest
from conftest import BINARY, ROOT, output

pytestmark = pytest.mark.slow


def test_install_gives_a_working_program_and_uninstall_removes_it(make, tmp_path):
    stage = tmp_path / "a stage"
    make("install", f"DESTDIR={stage}", "PREFIX=/opt/n")
    assert "1 passed" in output(stage / "opt/n/bin/norma", "demo", "sine", "--images", "none", cwd=tmp_path)
    for path in "norma/scene.schema.json", "bash-completion/completions/norma", "doc/norma/docs/ci.md":
        assert (stage / "opt/n/share" / path).is_file()
    page = (stage / "opt/n/share/man/man1/norma.1").read_text().replace("\\-", "-").replace("\\&", "")
    assert ".SS norma merge DIR..." in page and ".B --shard K/N\n" in page and ".B 3\n" in page
    make("uninstall", f"DESTDIR={stage}", "PREFIX=/opt/n")
    assert [path for path in stage.rglob("*") if path.is_file()] == []


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev")
def test_the_package_depends_on_what_is_linked_and_what_is_opened_later(make, tmp_path):
    make("deb")
    (package,) = (tmp_path / "build").glob("norma_*.deb")
    depends = output("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libc6 (>=", "libcairo2", "libassimp", "libegl1", "fonts-dejavu-core"))
    assert re.search(r"^-rwxr-xr-x root/root .* \./usr/bin/norma$", output("dpkg-deb", "--contents", package), re.M)


@pytest.mark.parametrize(
    "line, offered",
    [
        ("de", "demo derive"),
        ("audit --s", "--strict --shard"),
        ("check a.yaml --o", "--out"),
        ("check --backend ", "auto egl osmesa"),
        ("check --reference ", ""),
    ],
)
def test_bash_completes_commands_options_and_choices(line, offered):
    script = """source scripts/completion.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _norma "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    env = {"PATH": os.environ["PATH"]}
    assert output("bash", "-c", script, "-", BINARY, *line.split(" "), cwd=ROOT, env=env).strip() == offered
