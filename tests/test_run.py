"""`run.py`, installing a tiny project with real venv, pip and uv. Every wheel is made here, so no network is needed."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from uv import find_uv_bin

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""

BACKEND = """
import os, zipfile

def make_wheel(folder, name, version, files, metadata=""):
    wheel_name, info = f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n{metadata}"
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files[f"{info}/RECORD"] = "".join(f"{path},,\\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(os.path.join(folder, wheel_name), "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return wheel_name

def build_editable(folder, config_settings=None, metadata_directory=None):
    extra = "Provides-Extra: test\\nRequires-Dist: pytest; extra == 'test'\\n"
    return make_wheel(folder, "tiny", 1, {"tiny.pth": os.path.abspath("app")}, extra)
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "Zoë's ネルツ"
    (folder / "app").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "run.py", folder)
    (folder / "pyproject.toml").write_text(PYPROJECT)
    (folder / "backend.py").write_text(BACKEND)
    (folder / "app/nertzcam.py").write_text("import sys; print(sys.argv[1:]); sys.exit(7)")

    exec(BACKEND, backend := {})
    (wheels := tmp_path / "wheels").mkdir()
    real_uv = f"import subprocess, sys; sys.exit(subprocess.call([{find_uv_bin()!a}, *sys.argv[1:]]))"
    for name, number, source in (
        ("uv", version("uv"), real_uv),
        ("pip", 1, ""),
        ("pytest", 1, "import sys; print('testing', [one for one in sys.argv[1:] if one[:2] != '--'])"),
    ):
        backend["make_wheel"](wheels, name, number, {f"{name}.py": source})
    return folder


def run(project, *arguments, **environment):
    wheels = (project.parent / "wheels").as_uri()
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheels, "UV_OFFLINE": "1", "UV_FIND_LINKS": wheels}
    env = {**os.environ, **offline, "UV_CACHE_DIR": str(project.parent / "cache"), "PYTHONPATH": "", **environment}
    command = [sys.executable, project / "run.py", *arguments]
    return subprocess.run(command, cwd=project.parent, env=env, capture_output=True, text=True, errors="replace")


def installed(project, pattern):
    (path,) = project.glob(f".venv/[Ll]ib/**/site-packages/{pattern}")
    return path


@pytest.mark.slow
def test_installs_only_when_something_calls_for_it(project):
    first = run(project, "score", "a b.mp4")
    assert "Installing" in first.stderr
    assert (first.returncode, first.stdout) == (7, "['score', 'a b.mp4']\n")
    assert run(project, "demo").stderr == ""

    cut_short = run(project, "test", UV_FIND_LINKS=project.as_uri())
    assert cut_short.returncode == 1
    assert "The install failed" in cut_short.stderr.splitlines()[-1]
    assert run(project, "test", "-x").stdout == "testing ['-x']\n"
    assert run(project, "demo").stderr == ""

    (project / "pyproject.toml").write_text(PYPROJECT + "# changed\n")
    assert "Installing" in run(project, "demo").stderr


@pytest.mark.slow
def test_a_damaged_install_still_runs(project):
    run(project, "test")
    installed(project, "tiny.pth").unlink()  # To Python, one that iCloud has hidden is as good as gone.
    hidden = run(project, "demo")
    assert (hidden.stdout, hidden.stderr) == ("['demo']\n", "")

    installed(project, "pytest.py").unlink()
    shutil.rmtree(installed(project, "pytest-1.dist-info"))
    assert run(project, "test").stdout == "testing []\n"

    too_new = "import importlib.metadata, sys; sys.version_info = (3, 99, 0)"
    (deception := installed(project, "tiny.pth").with_name("sitecustomize.py")).write_text(too_new)
    assert run(project, "demo").stdout == "['demo']\n"
    assert not deception.exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sabotage", "remedy"),
    [
        ("sys.version_info = (3, 7, 0)", "install the newest"),
        ("sys.modules['ensurepip'] = None", f"sudo apt install python3.{sys.version_info.minor}-venv"),
        ("os.environ['PIP_FIND_LINKS'] = ''; os.environ['PIP_CONFIG_FILE'] = os.devnull", "check the network"),
    ],
)
def test_what_stops_an_install_gets_its_remedy(project, sabotage, remedy):
    (project / "sitecustomize.py").write_text(f"import os, sys; {sabotage}")
    result = run(project, "demo", PYTHONPATH=str(project))
    assert result.returncode == 1
    assert remedy in result.stderr.splitlines()[-1]
    assert not (project / ".venv").exists()
