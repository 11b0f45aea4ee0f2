"""The runtime made ready for Deno: its files, and a snapshot of a Python that has imported its packages."""

import hashlib
import io
import json
import shutil
import subprocess
import time
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from zipfile import ZipFile

from ..errors import CommandError
from . import _deno
from ._cache import altered, cached, digest
from ._downloads import PINNED, WHEELS, downloads
from ._process import V8_FLAGS, send_program, start
from ._progress import progress_bar

OURS = [Path(__file__).with_name(name) for name in ("host.js", "_guest.py")]
DIGESTS = "digests.json"
TRIAL = b"import numpy\ndef main(reader, writer): writer.write(b'%d' % numpy.linalg.norm([3, 4]))"
TRIAL_MEMORY = 500_000_000
PATIENCE = 900
UNUSED_FOR = 30 * 24 * 3600


def image(*, tried: bool = True) -> Path:
    """Its folder, fetched, built or mended as needed. If `tried`, a program has just run in it."""
    _deno.executable()
    recipe = [PINNED, metadata.version("deno"), *map(digest, [*OURS, Path(__file__)])]
    name = f"image-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    folder = cached(name, lambda folder: _is_whole(folder) and not (tried and _fault(folder)), _build)
    _forget_others(folder)
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        digests = json.loads((folder / DIGESTS).read_bytes())
        return "snapshot.bin" in digests and not altered(folder, digests | PINNED)
    except (OSError, ValueError, TypeError):
        return False


def _build(folder: Path) -> None:
    source = downloads()
    with progress_bar("Préparation de Python en WebAssembly, une fois pour toutes", 3) as progress:
        for file in (*OURS, *(source / name for name in PINNED)):
            shutil.copyfile(file, folder / file.name)
        extensions = [name for wheel in WHEELS for name in _extract_extensions(folder / wheel)]
        (folder / "contents.json").write_text(json.dumps({"wheels": list(WHEELS), "extensions": extensions}))
        progress.update()
        (folder / "snapshot.bin").write_bytes(_snapshot(folder))
        progress.update()
        if fault := _fault(folder):
            raise _cannot_start(fault)
        digests = {file.name: digest(file) for file in folder.iterdir() if file.is_file()}
        (folder / DIGESTS).write_text(json.dumps(digests))
        progress.update()


def _extract_extensions(wheel: Path) -> list[str]:
    """Each beside the wheel, under the name of its module. Those of NumPy's own tests are left out."""
    with ZipFile(wheel) as archive:
        names = {
            f"{path.partition('.')[0].replace('/', '.')}.so": path
            for path in archive.namelist()
            if path.endswith(".so") and "_tests" not in path and "_simd" not in path
        }
        for name, path in names.items():
            wheel.with_name(name).write_bytes(archive.read(path))
    return list(names)


def _snapshot(folder: Path) -> bytes:
    try:
        flags = f"--v8-flags={V8_FLAGS}"
        process = _deno.run_closed(folder, flags, "host.js", "snapshot", stderr=subprocess.PIPE)
    except OSError as error:
        raise _cannot_start(str(error)) from None
    snapshot, errors = _finish(process, b"")
    if process.returncode:
        raise _cannot_start(_deno.last_words(errors))
    return snapshot


def _fault(folder: Path) -> str:
    """Why a small program fails there, if it does."""
    send_program(program := io.BytesIO(), {"/program/_program.py": TRIAL})
    try:
        answer, errors = _finish(start(folder, TRIAL_MEMORY, subprocess.PIPE), program.getvalue())
    except OSError as error:
        return str(error)
    return "" if answer == b"5" else _deno.last_words(errors)


def _finish(process: "subprocess.Popen[bytes]", given: bytes) -> tuple[bytes, bytes]:
    with process:
        try:
            return process.communicate(given, PATIENCE)
        except subprocess.TimeoutExpired:
            return b"", "pas de réponse".encode()
        finally:
            process.kill()


def _cannot_start(cause: str) -> CommandError:
    return CommandError(
        f"Python en WebAssembly ne démarre pas sur cet ordinateur ({cause}). Vérifiez qu'il reste 1 Go de "
        f"mémoire, et qu'un antivirus ne bloque pas « {_deno.executable()} », puis relancez."
    )


def _forget_others(folder: Path) -> None:
    """Those that an upgrade has left behind. Another environment may still be using a recent one."""
    with suppress(OSError):
        (folder / DIGESTS).touch()
        for other in folder.parent.glob(f"image-*/{DIGESTS}"):
            if time.time() - other.stat().st_mtime > UNUSED_FOR:
                shutil.rmtree(other.parent)
