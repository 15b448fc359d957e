"""Workers that hang or die, interrupts, full disks, bare containers, and shards."""

import json
import os
import pty
import resource
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from conftest import BINARY
from samples import BROKEN, FAILING, PASSING


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def living_processes():
    """Each one's parent, by its id."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = path.read_text().rpartition(")")[2].split()[:2]
        except (OSError, ValueError):
            continue
        if state != "Z":
            parents[int(path.parent.name)] = int(parent)
    return parents


@pytest.fixture
def stuck(norma):
    """A run, and its first worker, which waits for ever on a scene that is a pipe."""
    os.mkfifo(norma.folder / "stuck.yaml")
    norma.write("fine.yaml", PASSING)
    command = [BINARY, "check", "stuck.yaml", "fine.yaml", "--jobs", "1", "--images", "none", "--json"]
    with subprocess.Popen(command, cwd=norma.folder, stdout=subprocess.PIPE, preexec_fn=default_interrupts) as run:
        yield run, wait_for(lambda: [pid for pid, parent in living_processes().items() if parent == run.pid])[0]
        run.kill()


def default_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_an_input_that_hangs_times_out(norma):
    os.mkfifo(norma.folder / "stuck.yaml")
    assert "stuck.yaml: error: timed out" in norma.run("check", "stuck.yaml", "--timeout", "0.2", status=2).stderr


def test_a_worker_that_is_killed_costs_only_its_input(stuck):
    run, worker = stuck
    os.kill(worker, signal.SIGKILL)
    killed, fine = json.loads(run.communicate()[0])["results"]
    assert (run.returncode, killed["status"], fine["status"]) == (2, "error", "pass")
    assert "memory" in killed["message"]


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupt_leaves_no_worker_and_no_report(norma, stuck, interrupt):
    run, worker = stuck
    run.send_signal(interrupt)
    assert run.wait() == -interrupt
    wait_for(lambda: worker not in living_processes())
    assert files_in(norma.folder / "out") == {}


def test_an_interrupt_removes_the_picture_that_was_being_written(norma, stuck):
    run, worker = stuck
    unfinished = norma.write(f"out/stuck/.norma-{worker}-1.part", "half a picture")
    run.send_signal(signal.SIGINT)
    run.wait()
    assert not unfinished.exists()


def test_a_full_disk_leaves_the_earlier_files_whole(norma):
    norma.write("a.yaml", PASSING)
    norma.run("check", "a.yaml")
    before = files_in(norma.folder / "out")

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = norma.run("check", "a.yaml", status=3, preexec_fn=no_room, env={"MESA_SHADER_CACHE_DISABLE": "true"})
    assert "cannot write" in done.stderr
    (norma.folder / "out/.unfinished").unlink()
    assert files_in(norma.folder / "out") == before


@pytest.mark.slow
def test_it_needs_no_environment_home_or_writable_working_folder(norma):
    norma.write("a.yaml", PASSING)
    norma.run("check", "a.yaml")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        shutil.copy(BINARY, root / "norma")
        shutil.copy(norma.folder / "a.yaml", root)
        (root / "out").mkdir()
        for path, mode in ("norma", 0o555), ("a.yaml", 0o444), ("out", 0o777), (".", 0o555):
            (root / path).chmod(mode)
        stranger = {"user": 54321, "group": 54321, "extra_groups": []} if os.geteuid() == 0 else {}
        one_core = {min(os.sched_getaffinity(0))}
        for env in {}, {"HOME": scratch, "FONTCONFIG_FILE": "none.conf", "LC_ALL": "de_DE.UTF-8"}:
            done = subprocess.run(["./norma", "check", "a.yaml"], cwd=root, env=env, capture_output=True,
                                  preexec_fn=lambda: os.sched_setaffinity(0, one_core), **stranger)  # fmt: skip
            said = [line for line in done.stderr.splitlines() if b"for shader cache" not in line]  # Mesa 25's remark
            assert (done.returncode, said) == (0, [])
            assert files_in(root / "out") == files_in(norma.folder / "out")


@pytest.mark.parametrize("env, coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_one_progress_line_and_colour(norma, env, coloured):
    ours, theirs = pty.openpty()
    command = [BINARY, "check", "a.yaml", "b.yaml"]
    subprocess.run(command, cwd=norma.folder, stdout=theirs, stderr=theirs, env={"TERM": "xterm", **env})
    shown = ""
    while "cannot read 'b.yaml'" not in shown:
        shown += os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert shown.startswith("\r\033[K") and "[1/2]" in shown.split("\n")[0]
    assert ("\033[1;31mERROR" in shown) == coloured


def test_merged_shards_are_the_same_bytes_as_one_run(norma):
    for name, scene in ("a", PASSING), ("b/c", FAILING), ("d", BROKEN):
        norma.write(f"in/{name}.yaml", scene)
    norma.run("check", "in", "-o", "whole", status=2)
    for k, status in enumerate([0, 1, 2, 0], 1):
        norma.run("check", "in", "--shard", f"{k}/4", "-o", f"part{k}", status=status)
    norma.run("merge", "part4", "part2", "part1", "part3", status=2)
    assert files_in(norma.folder / "out") == files_in(norma.folder / "whole")


@pytest.mark.parametrize(
    "second, message",
    [
        (None, "shard 2/2 is missing"),
        ("a.yaml b.yaml --shard 1/2", "shard 1/2 is repeated"),
        ("a.yaml b.yaml --shard 2/3", "the same N"),
        ("a.yaml c.yaml --shard 2/2", "different inputs"),
        ("b.yaml", "only one was made with --shard"),
    ],
)
def test_merge_refuses_shards_that_are_not_one_whole_run(norma, second, message):
    norma.run("check", "a.yaml", "b.yaml", "--shard", "1/2", "-o", "one", status=2)
    if second:
        norma.run("check", *second.split(), "-o", "two", status=2)
    assert message in norma.run("merge", "one", *(["two"] if second else []), status=2).stderr
    assert not (norma.folder / "out").exists()
