"""The `mlnotes` command."""

import contextlib
import os
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from importlib.metadata import version
from unittest.mock import Mock

import nbformat
import pytest

from mlnotes.course.cli import binder_link, main
from tools.browser import jupyterlab
from tools.chapters import CHAPTERS, NOTEBOOKS, read_source, tags

START = "00_start_here.ipynb"


def held(folder):
    return sorted(path.stem for path in folder.glob("*.ipynb"))


def test_copy_writes_the_course_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "new" / "my course 課程"
    main(["copy", str(folder)])
    assert sorted(path.stem for path in folder.iterdir()) == CHAPTERS
    (folder / START).write_text("my work")
    (folder / f"{CHAPTERS[1]}.ipynb").unlink()
    for options in ([], ["--no-solutions"]):
        main(["copy", str(folder), *options])
    assert (folder / START).read_text() == "my work" and len(list(folder.iterdir())) == len(CHAPTERS)
    assert "may still hold solutions" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "left_out"),
    [([], {"notes"}), (["--notes"], set()), (["--no-solutions"], {"solution", "notes"})],
)
def test_solutions_and_notes_come_as_asked(tmp_path, options, left_out):
    main(["copy", str(tmp_path), "1", *options])
    (path,) = tmp_path.iterdir()
    copy = nbformat.read(path, 4)
    nbformat.validate(copy)
    wanted = [cell for cell in read_source(path.stem).cells if not left_out & set(tags(cell))]
    assert [cell.source for cell in copy.cells] == [cell.source for cell in wanted]
    for tag, heading in [("solution", b"<summary>Solution"), ("notes", b"<summary>Speaker notes")]:
        assert (heading in path.read_bytes()) == (tag not in left_out)
    shipped = nbformat.read(NOTEBOOKS / path.name, 4)
    assert [c for c in copy.cells if c.cell_type == "code"] == [c for c in shipped.cells if c.cell_type == "code"]


def test_copy_takes_chapters_by_number_or_name(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    main(["copy", "some", "5", "06", "06", f"{CHAPTERS[7]}.ipynb"])
    assert held(tmp_path / "some") == CHAPTERS[5:8] and "Kept" not in capsys.readouterr().out
    for slip in (["other", "05", "99"], ["05", "06"]):
        with pytest.raises(SystemExit):
            main(["copy", *slip])
    assert list(tmp_path.iterdir()) == [tmp_path / "some"]


def test_chapters_may_follow_an_option(tmp_path):
    main(["copy", str(tmp_path), "05", "--no-solutions", "06"])
    assert held(tmp_path) == CHAPTERS[5:7]


def test_an_interrupted_copy_is_not_taken_for_a_selection(tmp_path, monkeypatch, launched):
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", Mock(side_effect=[None, None, KeyboardInterrupt]))
        with pytest.raises(SystemExit, match="Stopped"):
            main([str(tmp_path)])
    main([str(tmp_path)])
    assert sorted(path.stem for path in tmp_path.iterdir()) == CHAPTERS


@pytest.mark.parametrize("picked", [["05", "06"], []])
def test_a_folder_of_two_worksheets_stays_what_it_was(tmp_path, launched, picked):
    main(["copy", str(tmp_path), *picked, "--no-solutions"])
    for path in tmp_path.glob("*.ipynb"):
        if path.stem not in CHAPTERS[5:7]:
            path.unlink()
    main([str(tmp_path)])
    main(["update", str(tmp_path)])
    assert held(tmp_path) == CHAPTERS[5:7]
    assert f"--LabApp.default_url=/lab/tree/{CHAPTERS[5]}.ipynb" in launched.call_args.args[0]
    main(["copy", str(tmp_path)])  # as a hub's hook does at each login
    assert held(tmp_path) == CHAPTERS and not any(b"<summary>Solution" in p.read_bytes() for p in tmp_path.iterdir())


def test_all_chapters_but_one_are_a_selection_if_picked(tmp_path, launched):
    main(["copy", str(tmp_path), *CHAPTERS[:-1]])
    main([str(tmp_path)])
    assert held(tmp_path) == CHAPTERS[:-1]


def test_renaming_or_deleting_a_notebook_gets_a_fresh_one(tmp_path, launched):
    main([str(tmp_path)])
    fresh = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name in CHAPTERS[:5]:
        (tmp_path / f"{name}.ipynb").rename(tmp_path / f"my {name}.ipynb")
    (tmp_path / f"{CHAPTERS[6]}.ipynb").unlink()
    main([str(tmp_path)])
    assert all(path.read_bytes() == content for path, content in fresh.items())


@pytest.mark.parametrize("words", ["help", "--help", "help update", "--version"])
def test_help_and_version_only_print(tmp_path, launched, capsys, words):
    with contextlib.suppress(SystemExit):
        main(words.split())
    assert capsys.readouterr().out.startswith(("usage: mlnotes", f"mlnotes {version('mlnotes')}"))
    assert not launched.called and not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "words", ["hlep", "updat", "upgrade", "version", "start", "Update", "up-date", "?", "cpy a", "--port 9000 update"]
)
def test_a_mistyped_command_makes_no_folder_and_no_server(tmp_path, launched, words):
    with pytest.raises(SystemExit, match="no command or folder"):
        main(words.split())
    assert not launched.called and not any(tmp_path.iterdir())


@pytest.mark.parametrize("words", ["there", "./start", "lab start", "my-course", "課程"])
def test_a_folder_can_still_be_named(tmp_path, launched, words):
    (tmp_path / "there").mkdir()
    main(words.split())
    assert launched.called and held(tmp_path / words.split()[-1]) == CHAPTERS


def test_copy_needs_no_utf8_locale(tmp_path):
    strict = [sys.executable, "-X", "warn_default_encoding", "-W", "error::EncodingWarning", "-m", "mlnotes"]
    console = os.environ | {"PYTHONIOENCODING": "cp1252"}
    subprocess.run([*strict, "copy", tmp_path / "課程", "--no-solutions"], env=console, check=True, capture_output=True)
    assert "繁體中文" in (tmp_path / "課程" / START).read_text(encoding="utf-8")


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match="is a file"):
        main(["copy", str(tmp_path / "notes")])
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize(
    ("remote", "spec"),
    [
        ("https://github.com/owner/repo.git", "gh/owner/repo"),
        ("https://user:secret@GitHub.com/owner/my.repo/", "gh/owner/my.repo"),
        ("git@github.com:owner/repo.git", "gh/owner/repo"),
        ("ssh://git@github.com:22/owner/repo", "gh/owner/repo"),
        ("git@gitlab.com:group/sub/repo.git", "gl/group%2Fsub%2Frepo"),
    ],
)
def test_binder_link(remote, spec):
    assert binder_link(remote) == f"https://mybinder.org/v2/{spec}/HEAD?urlpath=lab/tree/notebooks/{START}"


def test_link_reads_the_remote_or_says_there_is_none(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "-q"], check=True)
    with pytest.raises(SystemExit, match="no git remote"):
        main(["link"])
    subprocess.run(["git", "remote", "add", "backup", "/a/folder"], check=True)
    with pytest.raises(SystemExit, match="not on github.com"):
        main(["link"])
    subprocess.run(["git", "remote", "add", "origin", "git@github.com:owner/repo.git"], check=True)
    main(["link"])
    address, badge = capsys.readouterr().out.splitlines()
    assert "/gh/owner/repo/" in address and badge.endswith(f"badge_logo.svg)]({address})")


@pytest.mark.slow
def test_lab_moves_off_a_busy_port_and_wants_its_token(tmp_path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with socket.create_server(("127.0.0.1", 0)) as busy, jupyterlab(tmp_path, busy.getsockname()[1]) as lab:
        assert lab.port != busy.getsockname()[1]
        address = f"http://127.0.0.1:{lab.port}"
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(f"{address}/api/contents")
        assert START.encode() in direct.open(f"{address}/api/contents?token={lab.token}").read()
        assert f"/lab/tree/{START}" in direct.open(f"{address}/?token={lab.token}").url


@pytest.mark.parametrize(("depth", "program"), [(None, "mlnotes"), ("1", "uv run --no-dev mlnotes")])
def test_advice_is_typed_the_way_that_the_command_was_started(depth, program, monkeypatch):
    monkeypatch.delenv("UV_RUN_RECURSION_DEPTH", raising=False)
    if depth:
        monkeypatch.setenv("UV_RUN_RECURSION_DEPTH", depth)
    with pytest.raises(SystemExit, match=f"`{program} update`"):
        main(["updat"])
