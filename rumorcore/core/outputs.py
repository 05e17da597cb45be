"""Writing files safely: never over an input, whole or not at all, and by one run at a time."""

import errno
import os
import re
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO

from filelock import FileLock, Timeout

from rumorcore.core.errors import OutputError

Inputs = Iterable[str | os.PathLike[str] | None]
"""What a command reads. Whatever is no file or folder, such as a link or None, is ignored."""

_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_DATABASE_START = b"SQLite format 3\0"


def guard_outputs(paths: Iterable[Path | None], inputs: Inputs = (), *, overwrite: bool) -> None:
    """Refuse to write where something would be lost. Every command calls it before its slow work.

    Args:
        paths: The files that will be written. None is skipped.
        inputs: What the command reads. No input is ever replaced, and nor is a desk or a library.
        overwrite: Whether any other file may be replaced.
    """
    inputs, seen = list(inputs), set()
    for path in filter(None, paths):
        check_output(path, inputs)
        check_replaceable(path, overwrite)
        if path.resolve() in seen and not is_stream(path):
            raise OutputError(f"{path} is named for two outputs. Give each a name of its own.")
        seen.add(path.resolve())


def check_replaceable(path: Path, overwrite: bool) -> None:
    """Refuse to replace a file without `overwrite`, or a database at all."""
    if not path.is_file():
        return
    with write_errors(path), path.open("rb") as file:
        start = file.read(len(_DATABASE_START))
    if start == _DATABASE_START:
        raise OutputError(f"{path} is a database, such as a desk or library. Choose another name.")
    if start and not overwrite:
        raise OutputError(f"{path} already exists. Choose another name, or add --overwrite.")


def write_file(
    path: Path, content: str | bytes, inputs: Inputs = (), *, overwrite: bool = True
) -> None:
    """Write a file whole or not at all, as `writing` does. Text is saved as UTF-8."""
    with writing(path, inputs, overwrite=overwrite) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def writing(path: Path, inputs: Inputs = (), *, overwrite: bool = True) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` if the block ends well, and else is dropped."""
    check_output(path, inputs)
    with write_errors(path):
        if is_stream(path):
            with path.open("wb") as stream:
                yield stream
            return
        with locked(path):
            temporary = _beside(path, "writing")
            try:
                with temporary.open("wb") as file:
                    yield file
                check_replaceable(path, overwrite)  # it may have appeared during the work
                move_into_place(temporary, path)
            finally:
                temporary.unlink(missing_ok=True)


def write_folder(folder: Path, contents: dict[str, bytes]) -> None:
    """Write or replace a folder of files. The caller holds its lock."""
    new, old = _beside(folder, "writing"), _beside(folder, "replaced")
    target = folder.resolve()
    with write_errors(folder):
        try:
            for name, content in contents.items():
                write_file(new / name, content)
            if target.exists():
                shutil.rmtree(old, ignore_errors=True)
                target.rename(old)
            new.rename(target)
            shutil.rmtree(old, ignore_errors=True)
        finally:
            shutil.rmtree(new, ignore_errors=True)


def check_output(path: Path, inputs: Inputs = (), *, is_folder: bool = False) -> None:
    """Refuse a place that cannot be written, is an input, or would be read back as one.

    Call it before slow work, so that a wrong name fails at once.
    """
    with write_errors(path):
        if is_stream(path):
            return
        for given in filter(None, inputs):
            _check_apart(path, Path(given))
        if path.is_dir() and not is_folder:
            raise OutputError(f"{path} is a folder. Name a file to write.")
        parent = next(folder for folder in path.resolve().parents if folder.exists())
        if not parent.is_dir():
            raise OutputError(f"{path} cannot be written: {parent} is not a folder.")
        if not all(os.access(place, os.W_OK) for place in (path, parent) if place.exists()):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


def check_redirection(stream: IO[Any], inputs: Inputs) -> None:
    """Refuse a stream that the shell has sent to one of the files to read."""
    try:
        target = os.fstat(stream.fileno())
    except (OSError, ValueError):  # it is no file of the system's
        return
    if not stat.S_ISREG(target.st_mode):
        return
    for given in map(Path, filter(None, inputs)):
        for file in [given, *files_in(given)]:
            if os.path.isfile(file) and os.path.samestat(file.stat(), target):
                raise OutputError(
                    f"The output is going to {file}, which would be read as an input. Send it "
                    "somewhere else."
                )


def _check_apart(output: Path, given: Path) -> None:
    if not os.path.exists(given):
        return
    if any(folder.exists() and folder.samefile(given) for folder in output.resolve().parents):
        raise OutputError(
            f"{output} is inside {given}, which is being read, so it would be read back as an "
            "input. Write it outside that folder."
        )
    if not output.exists():
        return
    # A link inside an input folder can lead anywhere.
    is_input = any(file.exists() and file.samefile(output) for file in [given, *files_in(given)])
    if is_input or output.resolve() in given.resolve().parents:
        raise OutputError(f"{output} is, or holds, one of the files to read. Choose another name.")


def files_in(folder: Path) -> list[Path]:
    """Every file below a folder, in a fixed order. Nothing, for what is not a folder."""
    return sorted(Path(inside, name) for inside, _, names in os.walk(folder) for name in names)


def is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, which can be written to but not replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


def move_into_place(finished: Path, path: Path) -> None:
    """Rename a file over `path` once it is on the disk. Links and permissions stay as they are."""
    with finished.open("r+b") as file:
        os.fsync(file.fileno())
    if path.exists():
        shutil.copymode(path, finished)
    finished.replace(path.resolve())


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs from writing `path`. A run that is killed holds nothing."""
    lock_file = _beside(path, "lock")
    lock = FileLock(lock_file, timeout=0)
    with write_errors(path):
        try:
            lock.acquire()
        except Timeout as error:
            raise OutputError(
                f"Another run is writing {path}. Wait for it to end, or choose another name."
            ) from error
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes it on release, and not before
            lock_file.unlink()
        lock.release()


@contextmanager
def write_errors(path: Path | str) -> Iterator[None]:
    """Turn the system's refusal to write into one message."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(path, error) from error


def cannot_write(path: Path | str, error: Exception) -> OutputError:
    number = _error_number(error)
    remedy = (
        "Free some disk space" if number in _NO_SPACE else "Check the place and its permissions"
    )
    cause = os.strerror(number) if number else error
    return OutputError(f"{path} cannot be written: {cause}. {remedy}, and run this again.")


def is_disk_error(error: Exception) -> bool:
    """Whether the fault is this computer's disk. Network errors are OSErrors too."""
    return _error_number(error) in (*_NO_SPACE, errno.EACCES, errno.EROFS, errno.ENOTDIR)


def _error_number(error: Exception) -> int | None:
    """Libraries written in Rust, such as the Hub's downloader, give it only in their message."""
    in_message = re.search(r"\(os error (\d+)\)", str(error))
    return int(in_message[1]) if in_message else getattr(error, "errno", None)


def _beside(path: Path, ending: str) -> Path:
    """Hidden, so that reading the folder skips it."""
    real = path.resolve()
    return real.with_name(f".{real.name}.{ending}")
