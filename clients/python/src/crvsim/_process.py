"""Runs the command."""

import functools
import json
import os
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ._keywords import UNKNOWN, flags, reworded, unknown_keyword

# Exit statuses that come with a result: done or pass, fail, inconclusive.
RESULT_STATUSES = (0, 1, 3)
# Seconds after which a call is slow enough for the command's notes to be shown.
PATIENCE = 1.0
# The start of a note that simulate turns into a warning.
WARNING = "warning:"


class Error(RuntimeError):
    """The command refused its input, or could not finish. The message is the command's, with keywords for flags."""


class KeywordError(Error, TypeError):
    """A function was given a keyword that it does not take."""


def program() -> str:
    """Return the path of the command: CRVSIM_VALIDATE, or else the one installed with this package."""
    return os.environ.get("CRVSIM_VALIDATE") or installed_program()


@functools.cache
def installed_program() -> str:
    """Look in the scripts folder beside this package, which need not be on the path."""
    folders = [parent / name for parent in Path(__file__).parents[1:5] for name in ("bin", "Scripts")]
    for folder in [*folders, Path(sysconfig.get_path("scripts"))]:
        path = folder / ("validate.exe" if os.name == "nt" else "validate")
        if path.is_file():
            return str(path)
    raise Error("the validate command is missing: install crvsim again, or set CRVSIM_VALIDATE to its path")


def execute(
    command: Sequence[str], words: Sequence[str], *, quiet: bool | None = None, folder: str = ""
) -> tuple[str, str]:
    """Run the command, with no shell, and return its output and its notes.

    The notes also go to sys.stderr if quiet is False, or if it is None and the command
    takes long. The name of the temporary folder is taken out of the output.
    """
    hidden = folder + os.sep if folder else ""
    try:
        child = subprocess.Popen(
            [program(), *command, *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"CRVSIM_END_WITH_PARENT": "1", "CRVSIM_SCRATCH": folder},
        )
    except OSError as cause:
        raise Error(f"cannot start {program()}: {cause.strerror}") from cause
    with child:
        try:
            output, notes = wait(child, quiet)
        except BaseException:
            stop(child)
            raise
    if child.returncode not in RESULT_STATUSES:
        raise failure(command, child.returncode, notes.replace(hidden, ""))
    return output.replace(json.dumps(hidden, ensure_ascii=False)[1:-1], ""), notes


def failure(command: Sequence[str], status: int, notes: str) -> Error:
    """Return the error that the command's notes end with."""
    _, found, message = ("\n" + notes).rpartition("\nvalidate: ")
    if not found:
        return Error(f"validate ended with status {status}\n{notes}".strip())
    if unknown := UNKNOWN.match(message):
        help_text, _ = execute(command, ["--help"], quiet=True)
        return KeywordError(unknown_keyword(" ".join(command), unknown[1], help_text))
    return Error(reworded(message.strip()))


def wait(child: subprocess.Popen[bytes], quiet: bool | None) -> tuple[str, str]:
    """Return the child's output and notes, and show the notes as quiet asks."""
    shown = 0

    def show(notes: bytes) -> int:
        so_far = notes.partition(b"validate: ")[0]
        sys.stderr.write(reworded(so_far[shown:].decode(errors="replace")))
        return len(so_far)

    while True:
        try:
            output, notes = child.communicate(timeout=None if quiet else PATIENCE)
        except subprocess.TimeoutExpired as slow:
            shown = show(slow.stderr or b"")
        else:
            if quiet is False:
                show(notes)
            return output.decode(errors="replace"), notes.decode(errors="replace")


def stop(child: subprocess.Popen[bytes]) -> None:
    """End the child, after a moment in which to remove its unfinished files."""
    child.terminate()
    try:
        child.wait(PATIENCE)
    except subprocess.TimeoutExpired:
        pass
    finally:
        child.kill()
        child.wait()


def records(
    command: Sequence[str], arguments: Sequence[str], options: Mapping[str, Any], folder: str = ""
) -> list[dict[str, Any]]:
    """Run a command, and return its JSON objects."""
    words = ["--format=json", *flags(options), "--", *arguments]
    output, _ = execute(command, words, quiet=options.get("quiet"), folder=folder)
    return [json.loads(line) for line in output.split("\n") if line]
