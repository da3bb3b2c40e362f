#!/usr/bin/env python3
"""Install nertzcam into .venv beside this file, if that is needed, and run it. Needs only Python.

python run.py         start game night
python run.py demo    any arguments are passed to nertzcam
python run.py test    run the tests; further arguments are passed to pytest
"""

# Old Pythons must be able to run this file. uv finds or fetches the one that runs nertzcam.

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
SOURCES = [ROOT / name for name in ("app", "datasets", "engine", "models", "vision")]
PYTHON_IN_VENV = "Scripts/python.exe" if os.name == "nt" else "bin/python"
VENV = ROOT / ".venv"
PYTHON = VENV / PYTHON_IN_VENV
STAMP = VENV / "nertzcam-installed"
UV_VENV = ROOT / ".venv-uv"
UV_PYTHON = UV_VENV / PYTHON_IN_VENV
UV_SERIES = "0.13"  # The next may change uv's commands.

MINOR_VERSIONS = {
    "darwin": range(11, 14),  # onnxruntime has no build for 3.14 on an Intel Mac, or on macOS 13.
    "win32": range(13, 15),  # Older ones misread the editable install's path, unless it is all ASCII.
}.get(sys.platform, range(11, 15))  # onnxruntime has no build for 3.15.
# On Windows, some libraries have no 32-bit or Arm build. Arm laptops run the x86-64 one.
SUITABLE_PYTHON = f"cpython->=3.{MINOR_VERSIONS.start},<3.{MINOR_VERSIONS.stop}" + (
    "-windows-x86_64" if os.name == "nt" else ""
)
LIST_PACKAGES = f"""
import importlib.metadata, sys
if sys.version_info[1] not in {MINOR_VERSIONS}:
    sys.exit(1)
print(*(package.name for package in importlib.metadata.distributions()))
"""
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]  # Each process renders its own demo.
CHECK_NETWORK = "check the network and the free space, then try again"


def main(arguments: "list[str]") -> NoReturn:
    if sys.version_info[:2] < (3, 8):
        fail(f"This is Python {sys.version.split()[0]}, which is too old; install the newest from python.org.")
    testing = arguments[:1] == ["test"]
    targets = [".", ".[test]"] if testing else ["."]
    if not is_installed(targets[-1]):
        install(targets)
    if testing:
        os.chdir(ROOT)
        launch("pytest", [*IN_PARALLEL, *arguments[1:]])
    launch("nertzcam", arguments)


def is_installed(target: str) -> bool:
    """Whether an install of `target` was finished, its Python still runs, and none of its packages has gone."""
    if not STAMP.exists():
        return False
    finished, _, packages = STAMP.read_text().partition("\n")
    present = installed_packages()
    return fingerprint(target) in finished.split() and present is not None and set(packages.split()) <= set(present)


def fingerprint(target: str) -> str:
    # An editable install points at this folder, so moving the folder calls for a new one too.
    return hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest() + target


def installed_packages() -> "list[str] | None":
    """Their names, or None if .venv has no suitable Python that runs."""
    if not PYTHON.exists():
        return None
    result = capture(PYTHON, "-I", "-c", LIST_PACKAGES)
    return result.stdout.split() if result.returncode == 0 else None


def install(targets: "list[str]") -> None:
    say(f"Installing into {VENV}. The first time, this takes a few minutes.")
    install_uv()
    if installed_packages() is None:
        make_venv()
    STAMP.unlink(missing_ok=True)
    uv_install("pip", "--editable", targets[-1])
    fit_opencv_to_system()
    if sys.platform == "darwin":
        # Gatekeeper refuses a double-click on a script that is marked as downloaded.
        capture("/usr/bin/xattr", "-d", "com.apple.quarantine", ROOT / "Start nertzcam.command")
    STAMP.write_text(" ".join(map(fingerprint, targets)) + "\n" + " ".join(installed_packages() or []))


def install_uv() -> None:
    if UV_PYTHON.exists() and capture(UV_PYTHON, "-m", "uv", "--version").stdout.startswith(f"uv {UV_SERIES}."):
        return
    if capture(sys.executable, "-c", "import ensurepip").returncode != 0:
        package = f"python3.{sys.version_info.minor}-venv"
        fail(f"This Python cannot make virtual environments; run `sudo apt install {package}`, then try again.")
    require(
        [sys.executable, "-m", "venv", "--clear", UV_VENV],
        f"{UV_VENV} could not be made; move this project to a folder that you can write to.",
    )
    pip = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
    require(
        [UV_PYTHON, *pip, "install", "--only-binary", ":all:", f"uv=={UV_SERIES}.*"],
        f"The installer, uv, could not be fetched; {CHECK_NETWORK}.",
    )


def make_venv() -> None:
    uv(
        ["venv", "--quiet", "--no-project", "--clear", "--force", "--python", SUITABLE_PYTHON, VENV],
        f"No Python that suits nertzcam was found or could be fetched; {CHECK_NETWORK}, "
        "or install the 64-bit Python 3.13 from python.org.",
    )


def fit_opencv_to_system() -> None:
    """A server lacks the desktop libraries that opencv-python links to. Its headless build works without them."""
    if "cannot open shared object file" not in capture(PYTHON, "-c", "import cv2").stderr:
        return
    say("This system lacks OpenCV's desktop libraries, so its headless build will be used.")
    uv(["pip", "uninstall", "--python", PYTHON, "opencv-python"], f"OpenCV could not be removed; delete {VENV}.")
    uv_install("--reinstall", "--no-deps", "opencv-python-headless")


def uv_install(*arguments: str) -> None:
    # An older Mac needs older builds, not the newest source. OneDrive's folders refuse hard links.
    uv(
        ["pip", "install", "--python", PYTHON, "--only-binary", ":all:", "--link-mode", "copy", *arguments],
        f"The install failed, for the reason above; {CHECK_NETWORK}. A Mac needs macOS 13 or newer.",
    )


def uv(arguments: "list[str | Path]", complaint: str) -> None:
    # uv looks for Pythons along PATH, where this one need not be.
    path = prepended("PATH", [Path(sys.executable).resolve().parent])
    require([UV_PYTHON, "-m", "uv", "--system-certs", *arguments], complaint, PATH=path)


def launch(module: str, arguments: "list[str]") -> NoReturn:
    # The editable install's .pth file is not enough: Python skips it once iCloud has marked it as hidden.
    os.environ["PYTHONPATH"] = prepended("PYTHONPATH", SOURCES)
    command = [str(PYTHON), "-P", "-m", module, *arguments]  # -P: files in the current folder must not shadow modules.
    if os.name == "posix":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows cannot replace a process; let the child answer Ctrl-C.
    sys.exit(subprocess.call(command))


def prepended(variable: str, folders: "list[Path]") -> str:
    return os.pathsep.join(filter(None, [*map(str, folders), os.environ.get(variable)]))


def require(command: "list[str | Path]", complaint: str, **variables: str) -> None:
    # Standard output may be wanted for JSON.
    if subprocess.call(command, cwd=ROOT, env={**os.environ, **variables}, stdout=sys.stderr) != 0:
        fail(complaint)


def capture(*command: "str | Path") -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def say(message: str) -> None:
    sys.stderr.write(f"run.py: {message}\n")


def fail(message: str, status: int = 1) -> NoReturn:
    say(message)
    sys.exit(status)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        fail("Interrupted; run this again to finish the install.", 130)
    except OSError as error:
        fail(f"{error}; check that you can write to {VENV}, or delete it, then try again.")
