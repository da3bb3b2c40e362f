import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from PIL import Image

NERTZCAM = [sys.executable, "-m", "nertzcam"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def with_command(body):
    """The real program, running one more command: a function with this body."""
    script = f"""
import sys, rich, typer
from nertz_engine import InputError
from nertzcam import __main__
from nertzcam.commands import cli
def extra(): {body}
cli.COMMANDS.append(extra)
__main__.main()
"""
    return [sys.executable, "-c", script, "extra"]


def run(command, stdout=subprocess.PIPE, **environment):
    env = {**os.environ, **environment}
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=env, text=True, errors="replace")


def assert_one_line(result, status, cause):
    (line,) = result.stderr.splitlines()
    assert line.startswith("nertzcam: ")
    assert cause in line
    assert result.returncode == status
    assert not result.stdout


def test_version():
    result = run([*NERTZCAM, "--version"])
    assert (result.returncode, result.stdout) == (0, f"nertzcam {version('nertzcam')}\n")


def test_help_loads_no_heavy_library():
    result = run([*NERTZCAM, "--help"], PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "referee" in result.stdout
    assert "typer" in imported
    assert not imported & {"av", "cv2", "numpy", "onnxruntime", "scipy", "torch"}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ([*NERTZCAM, "shuffle"], "No such command 'shuffle'"),
        ([*with_command("pass"), "--fast"], "See `nertzcam extra --help`."),
    ],
)
def test_usage_error(command, cause):
    assert_one_line(run(command), 2, cause)


def test_input_error_stays_on_one_line_whatever_it_quotes():
    assert_one_line(run(with_command(r"raise InputError('[b]a\nb.mp4 is empty.')")), 1, "[b]a b.mp4 is empty.")


def test_status_chosen_by_a_command_is_kept():
    assert run(with_command("raise typer.Exit(3)")).returncode == 3


@pytest.mark.usefixtures("signals_heeded")
def test_ctrl_c_while_the_program_is_still_loading(tmp_path):
    # Inside `exec`, where Python is whenever it builds a dataclass.
    (tmp_path / "typer.py").write_text("import signal; exec('signal.raise_signal(signal.SIGINT)')")
    assert_one_line(run([*NERTZCAM, "demo"], PYTHONPATH=str(tmp_path)), 130, "Interrupted")


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(
    ("command", "stop"),
    [
        ("score {video} --log game.nertz --overlay seen.mp4 --force", signal.SIGINT),
        ("score {video} --log game.nertz --force", signal.SIGTERM),
        ("watch {video} --overlay seen.mp4 --force", getattr(signal, "SIGHUP", None)),
        ("report {video} -o game.html --force", signal.SIGINT),
        ("clip {video} --at 20 -o clip.mp4 --force", signal.SIGINT),
        ("demo", signal.SIGINT),
    ],
)
@pytest.mark.usefixtures("signals_heeded")
def test_ctrl_c_in_mid_work_leaves_no_file_behind_and_spoils_none(
    command, stop, demo_video, tmp_path, home, eventually
):
    (folder := tmp_path / "work").mkdir()
    earlier = {folder / name: "earlier" for name in ("game.nertz", "seen.mp4", "game.html", "clip.mp4")}
    for path, text in earlier.items():
        path.write_text(text)
    with subprocess.Popen(
        [*NERTZCAM, *(word.format(video=demo_video) for word in command.split())],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder)},
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        eventually(lambda: [*folder.rglob("*.part"), *home.glob("watched/*")])
        process.send_signal(stop)
        assert (process.stderr.read(), process.wait()) == ("nertzcam: Interrupted.\n", 130)
    assert {path: path.read_text() for path in folder.iterdir()} == earlier


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk():
    with Path("/dev/full").open("w") as full:
        assert_one_line(run([*NERTZCAM, "rules"], stdout=full), 1, "No space left")


@posix_only
@pytest.mark.parametrize("body", ["print('AH')", "print('AH' * 100_000)", "rich.print('AH')"])
def test_broken_pipe(body):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert_one_line(run(with_command(body), stdout=pipe), 128 + signal.SIGPIPE, "closed")


@pytest.mark.parametrize(
    ("module", "complaint", "remedy"),
    [
        ("cv2", "libGL.so.1: cannot open shared object file", "lacks; run `sudo apt install libgl1"),
        ("onnxruntime", "DLL load failed while importing onnxruntime_pybind11_state", "Visual C++"),
    ],
)
def test_a_missing_system_library(tmp_path, module, complaint, remedy):
    (tmp_path / f"{module}.py").write_text(f"raise ImportError({complaint!r})")
    assert_one_line(run([*NERTZCAM, "read", __file__], PYTHONPATH=str(tmp_path)), 1, remedy)


OFFLINE = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo", "socket.sendto") and os._exit(99))
from nertzcam.__main__ import main
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "read {photo}",
        "teach --forget",
        "check {game}",
        "rules",
        "clip {video} --at 0 -o {folder}/clip.mp4",
        "report {video} -o {folder}/game.html",
        "doctor --source {video}",
    ],
)
def test_no_command_attempts_a_connection_or_minds_an_odd_path(command, analysed, home, demo_video, tmp_path):
    folder = home.rename(tmp_path / "my é牌 #1%")
    photo, game = folder / "a b.PNG", folder / "a b.TXT"
    Image.new("RGB", (64, 64), "green").save(photo)
    game.write_text("nertz 1\nseat 0\nhand\ncount 0 lake 5")
    words = (word.format(folder=folder, photo=photo, game=game, video=demo_video) for word in command.split())
    result = run([sys.executable, "-c", OFFLINE, *words], NERTZCAM_HOME=str(folder))
    assert (result.returncode, result.stderr) == (0, "")


def test_a_bug_keeps_its_traceback():
    result = run(with_command("import no_such_module"))
    assert result.returncode == 1
    assert "Traceback" in result.stderr


@pytest.mark.parametrize("printer", ["print", "rich.print"])
def test_output_survives_an_eight_bit_code_page(printer):
    result = run(with_command(rf"{printer}('10\u2665')"), PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stdout) == (0, "10\\u2665\n")
