"""Writes a file so that a failure leaves the old one as it was."""

import os
from stat import S_IMODE, S_ISREG

from regardless.errors import BadProblem

STANDARD_STREAM = "-"
"""What stands for standard input or output on a command line."""


def replace_file(path: str | os.PathLike[str], text: str) -> None:
    """Replace the file whole, or raise `OSError` and leave it alone."""
    try:
        old = os.stat(path)
    except FileNotFoundError:
        old = None
    try:
        stream = _descriptor(os.fspath(path))
        if stream is None and (old is None or S_ISREG(old.st_mode)):
            _swap_in(os.path.realpath(path), text, old)
        else:  # A stream, a pipe or a device is written to, never replaced.
            target = path if stream is None else os.dup(stream)
            with open(target, "w", encoding="utf-8", newline="\n") as file:
                file.write(text)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def check_writable(path: str, inputs: tuple[str, ...] = ()) -> None:
    """Refuse, before the work is done, an output that cannot be written or that is an input."""
    folder = os.path.dirname(os.path.realpath(path))
    exists = os.path.exists(path)
    if path == STANDARD_STREAM:
        reason = "standard output holds the report; name a file"
    elif not path or os.path.isdir(path) or path.endswith(os.sep):
        reason = "it is a folder"
    elif not exists and not os.path.isdir(folder):
        reason = "its folder does not exist"
    elif not os.access(path if exists else folder, os.W_OK):
        reason = "permission denied"
    elif os.path.isfile(path) and any(
        os.path.exists(other) and os.path.samefile(path, other) for other in inputs
    ):
        reason = "it is one of the inputs"
    else:
        return
    raise BadProblem(f"cannot write {path}: {reason}")


def _descriptor(path: str) -> int | None:
    """The open stream that a path such as /dev/stdout stands for, whatever file is behind it."""
    while True:  # `os.stat` has already refused a circle of links.
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            return None
        path = os.path.join(folder, os.readlink(path))


def _swap_in(target: str, text: str, old: os.stat_result | None) -> None:
    draft = os.path.join(os.path.dirname(target), f".regardless-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "x", encoding="utf-8", newline="\n") as file:
            if old is not None:
                os.chmod(draft, S_IMODE(old.st_mode))
            file.write(text)
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.remove(draft)
