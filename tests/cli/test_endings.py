"""Runs that end early: at a limit, by Ctrl-C, or because the output has nowhere to go."""

import os
import signal
import sys
from contextlib import suppress

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and limits")


def limited(kind, value):
    import resource

    return lambda: resource.setrlimit(getattr(resource, kind), (value, value))


@pytest.mark.parametrize(
    ("option", "named"),
    [("--time-limit 0.2", "time limit of 0.2 s"), ("--memory-limit 30", "memory limit of 30 MB")],
)
def test_a_limit_is_named(cli, folder, option, named):
    code, out, err = cli(f"solve counter count -o plan.json {option}")
    assert (code, out) == (4, "")
    assert named in err
    assert not (folder / "plan.json").exists()


def test_running_out_of_memory_without_a_limit(cli):
    code, _, err = cli("solve counter count", preexec_fn=limited("RLIMIT_AS", 80 << 20))
    assert code == 4
    assert "memory" in err


def test_progress_on_a_terminal_and_then_ctrl_c(start, folder):
    (folder / "plan.json").write_text("older")
    screen, terminal = os.openpty()
    process = start(
        "solve counter count -o plan.json --time-limit 30",
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = os.read(screen, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=20) == 130
    with suppress(OSError):  # which is how a terminal says that there is no more
        while more := os.read(screen, 1000):
            shown += more
    os.close(screen)
    assert b"searching: " in shown
    assert shown.endswith(b"\rinterrupted\r\n")
    assert (folder / "plan.json").read_text() == "older"


@pytest.mark.parametrize("line", ["solve gate in", "solve gate in --guarantee strong", "--help"])
def test_a_closed_pipe_and_a_full_disk(cli, line):
    reader, writer = os.pipe()
    os.close(reader)
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    assert cli(line, stdout=writer, env=buffered) == (141, None, "")
    os.close(writer)
    with open("/dev/full", "w") as full:
        code, _, err = cli(line, stdout=full, env=buffered)
    assert (code, err) == (2, "error: cannot write the output: No space left on device\n")


def test_a_failed_save_leaves_the_older_file(cli, folder):
    (folder / "plan.json").write_text("older")
    before = set(folder.iterdir())
    code, _, err = cli(
        "solve gate in -o plan.json",
        preexec_fn=limited("RLIMIT_FSIZE", 20),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (code, err) == (2, "error: plan.json: File too large\n")
    assert (folder / "plan.json").read_text() == "older"
    assert set(folder.iterdir()) == before


def test_saving_keeps_links_and_permissions(cli, folder):
    real = folder / "real"
    real.touch(0o600)
    (folder / "link").symlink_to(real)
    cli("solve gate in -o link")
    assert (folder / "link").is_symlink()
    assert (real.stat().st_mode & 0o777, real.read_text()[0]) == (0o600, "{")
