"""Installing and running DGL-KE.

It is no longer kept up, and needs a dgl whose last wheel is for Python 3.8. That wheel's library works with today's
Python and torch, so both live in a folder of their own, the overlay, which only the child process sees. They
also import scipy, networkx and requests, which our own dependencies bring.
"""

import os
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Generator, Sequence
from pathlib import Path

from bengali_kg.base.errors import UserError

ENVIRONMENT_VARIABLE = "BENGALI_KG_DGLKE"
PACKAGES = ("dgl==0.4.3.post2", "dglke==0.1.2", "setuptools==75.3.2")
# DGL-KE has no option for a seed, and importing setuptools lends it the distutils that Python 3.12 dropped. Its
# processes share a model that can't be pickled, so they must be forked.
_MAIN = """
import multiprocessing, sys, setuptools, dgl, numpy, torch
multiprocessing.set_start_method('fork', force=True)
from dglke.train import main
seed = int(sys.argv.pop(1))
numpy.random.seed(seed), torch.manual_seed(seed), dgl.random.seed(seed)
main()
"""


def overlay() -> Path:
    return Path(os.environ.get(ENVIRONMENT_VARIABLE) or Path(sys.prefix, "dglke")).absolute()


def require_dglke() -> None:
    _require_platform()
    if not (overlay() / "dglke").is_dir():
        raise UserError(
            f"DGL-KE is not installed in {overlay()}. Run `bengali-kg install-dglke`, or use --engine torch."
        )


def install_dglke() -> bool:
    """Whether it had to be installed. It is tried before it is moved into place, so a failure leaves nothing."""
    _require_platform()
    target = overlay()
    if (target / "dglke").is_dir():
        _try(target)
        return False
    if target.exists() and any(target.iterdir()):
        raise UserError(f"{target} holds other files. Set {ENVIRONMENT_VARIABLE} to a new folder for DGL-KE.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".dglke-{os.getpid()}")
        draft.mkdir()
    except OSError as error:
        raise UserError(f"Can't write {target}: {error.strerror}. Set {ENVIRONMENT_VARIABLE} to a folder.") from error
    try:
        options = ["--quiet", "--no-deps", "--python-version=3.8", "--only-binary=:all:", f"--target={draft}"]
        pip = subprocess.run([sys.executable, "-m", "pip", "install", *options, *PACKAGES], capture_output=True)
        if pip.returncode:
            said = pip.stderr.decode(errors="replace").strip()
            raise UserError(f"Could not fetch DGL-KE, which takes pip and a package index. pip said:\n{said}")
        _try(draft)
        draft.replace(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return True


def run_dglke(
    folder: Path, seed: int, arguments: Sequence[str], one_thread: bool = True, home: Path | None = None
) -> Generator[str, None, None]:
    """The lines that `dglke_train` prints. Closing this ends it; so does our own end, which breaks its pipe."""
    if not home:
        require_dglke()
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS") if one_thread else (), "1")
    path = os.pathsep.join(filter(None, [str(home or overlay()), os.environ.get("PYTHONPATH")]))
    last: deque[str] = deque(maxlen=5)
    with subprocess.Popen(
        [sys.executable, "-u", "-W", "ignore", "-c", _MAIN, str(seed), *arguments],
        cwd=folder,
        env={**os.environ, **threads, "DGLBACKEND": "pytorch", "PYTHONPATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        start_new_session=True,
    ) as child:
        assert child.stdout
        try:
            for line in child.stdout:
                last.append(line)
                yield line
        except BaseException:
            os.killpg(child.pid, signal.SIGKILL)
            raise
    if child.returncode:
        raise UserError(
            f"DGL-KE failed with status {child.returncode}:\n{''.join(last)}Use --engine torch, or delete {overlay()} "
            "and run `bengali-kg install-dglke` with Python 3.14 and torch 2.16, where it is tested."
        )


def _require_platform() -> None:
    if (system := f"{platform.system()} {platform.machine()}") != "Linux x86_64":
        raise UserError(
            f"DGL-KE runs only on Linux x86_64, and this is {system}. Use --engine torch, which has the same models."
        )


def _try(home: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        list(run_dglke(Path(folder), 0, ["--help"], home=home))
