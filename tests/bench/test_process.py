import sys

import psutil

from regardless.bench.process import run_limited

# A child that leaves the process group, as `timeout` does, and then writes down who it is.
CHILD = """
import os, time
os.setpgid(0, 0)
ballast = b"x" * ({} << 20)
with open("pid.new", "w") as file:
    file.write(str(os.getpid()))
os.rename("pid.new", "pid")
time.sleep(300)
"""


def run_with_child(folder, then, seconds, ballast_mb=0, memory_mb=1000):
    (folder / "child.py").write_text(CHILD.format(ballast_mb))
    command = ["sh", "-c", f'"$0" -S child.py & {then}', sys.executable]
    return run_limited(command, folder, seconds, memory_mb)


def is_dead(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_time_limit_ends_every_descendant(bench):
    finished = run_with_child(bench.folder, "wait", seconds=1.5)
    assert finished.code < 0
    assert finished.seconds >= 1.5
    bench.wait_for(lambda: is_dead(int((bench.folder / "pid").read_text())))


def test_nothing_outlives_a_command_that_ends(bench):
    then = "until [ -e pid ]; do sleep 0.02; done; echo out; echo err >&2; exit 7"
    finished = run_with_child(bench.folder, then, seconds=60)
    assert (finished.code, finished.output, finished.errors) == (7, "out\n", "err\n")
    bench.wait_for(lambda: is_dead(int((bench.folder / "pid").read_text())))


def test_the_memory_limit_counts_descendants(bench):
    finished = run_with_child(bench.folder, "wait", seconds=60, ballast_mb=80, memory_mb=50)
    assert finished.code < 0
    assert finished.memory_mb > 50
    assert finished.seconds < 60
