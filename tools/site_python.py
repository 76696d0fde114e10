"""Put Python in the web edition: Pyodide from npm, NumPy from PyPI, and this package's own source."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from .chapters import ROOT

PYODIDE = "pyodide@314.0.8"
PYODIDE_PARTS = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"]
PYODIDE_PARTS += ["package.json"]  # names its licence and its source
NUMPY = ["numpy==2.6.0", "--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]  # as Pyodide's
KERNEL = Path(__file__).parent / "web/python/kernel.py"


def from_npm(package: str, parts: list[str], target: Path) -> None:
    """Copy parts of a package into the site, so that pages ask no other host for it."""
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit(f"npm is not on PATH, and the site takes {package} from it. Install Node.js.")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [npm, "install", "--silent", "--no-audit", "--ignore-scripts", "--prefix", folder, package], check=True
        )
        for part in parts:
            source = Path(folder, "node_modules", package.rpartition("@")[0], part)
            (target / part).parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if source.is_dir() else shutil.copy)(source, target / part)


def write_zip(path: Path, files: dict[str, bytes]) -> None:
    """With no dates in it, so that the same files give the same bytes."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def fingerprint(*contents: bytes) -> str:
    """For a file's name, so that no browser mixes what it has kept of one edition with another."""
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


def numpy_files() -> dict[str, bytes]:
    """NumPy as built for a browser, without its tests and type stubs."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary", ":all:", "--dest", folder]
        subprocess.run([sys.executable, "-m", "pip", "download", *options, *NUMPY], check=True)
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            names = [name for name in wheel.namelist() if "/tests/" not in name and not name.endswith((".pyi", "/"))]
            return {name: wheel.read(name) for name in names}


def add_python(folder: Path) -> str:
    """Write all that a page's worker loads into a new folder inside this one, and return its name."""
    runtime = folder / "runtime"
    from_npm(PYODIDE, PYODIDE_PARTS, runtime)
    shutil.copy(KERNEL.with_name("worker.js"), runtime)
    ours = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in (ROOT / "mlnotes").rglob("*.py")}
    write_zip(runtime / "packages.zip", numpy_files() | ours | {KERNEL.name: KERNEL.read_bytes()})
    return runtime.rename(folder / fingerprint(*map(Path.read_bytes, sorted(runtime.iterdir())))).name
