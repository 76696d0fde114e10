"""The `mlnotes` command."""

import argparse
import io
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from . import copies
from .copies import Folder
from .editions import NOTEBOOKS, chapters

START_PAGE = "00_start_here.ipynb"


def port(text: str) -> int:
    """A TCP port number."""
    if not 1 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


def chapter(text: str) -> str:
    """A chapter's two digits, from 5, 05 or its file's name."""
    for number, path in chapters().items():
        if text.zfill(2) in (number, path.stem, path.name):
            return number
    raise argparse.ArgumentTypeError(f"There is no chapter {text}. The chapters are {' '.join(chapters())}.")


def assignment_name(text: str) -> str:
    """A name that is safe as a folder, in nbgrader's patterns and in its CSV file."""
    if not re.fullmatch(r"\w[\w-]{0,79}", text):
        raise argparse.ArgumentTypeError("Use up to 80 letters, digits, hyphens and underscores, as in week-3.")
    return text


def parsers() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """The command line's grammar, and that of each command."""
    top = argparse.ArgumentParser(
        prog="mlnotes", description="An interactive course on linear regression. With no command, runs lab."
    )
    top.add_argument("--version", action="version", version=f"mlnotes {version('mlnotes')}")
    commands = top.add_subparsers(dest="command", required=True)
    home = argparse.ArgumentParser(add_help=False)
    home.add_argument("folder", nargs="?", default="~/mlnotes-course", metavar="FOLDER", help="default: %(default)s")
    lab = commands.add_parser("lab", parents=[home], help="copy the course to FOLDER and open it in JupyterLab")
    lab.add_argument("--no-browser", action="store_true", help="print the address without opening it")
    lab.add_argument("--port", type=port, default=8888, metavar="N", help="if it is taken, the next free one is used")
    copy = commands.add_parser("copy", help="only copy the course, or some chapters; files already there are kept")
    copy.add_argument("folder", metavar="FOLDER")
    copy.add_argument("chapters", nargs="*", default=[], type=chapter, metavar="CHAPTER", help="such as 05 06")
    copy.add_argument("--no-solutions", action="store_true", help="leave out the solutions")
    copy.add_argument("--notes", action="store_true", help="put in the speaker notes")
    update = commands.add_parser("update", parents=[home], help="get the newest edition, and keep your work")
    update.add_argument("--notes", action="store_true", help="put in the speaker notes, except in worksheets")
    assign = commands.add_parser("assign", help="write chapters' exercises and problems as homework for nbgrader")
    assign.add_argument("chapters", nargs="+", type=chapter, metavar="CHAPTER", help="such as 05 06")
    assign.add_argument("--to", required=True, metavar="FOLDER", help="your nbgrader course folder, new or not")
    assign.add_argument("--name", type=assignment_name, help="the assignment's name; default: such as homework-05-06")
    commands.add_parser("link", help="print the Binder link and badge for this clone's git remote")
    commands.add_parser("help", help="show this, or the options of one command").add_argument(
        "topic", nargs="?", choices=commands.choices, metavar="COMMAND"
    )
    return top, commands.choices


def refuse_a_slip(word: str, commands: Iterable[str]) -> None:
    """Stop at a word that could be a mistyped command, unless there is a folder of that name."""
    close = get_close_matches(word.lower(), commands, 1, 0.75)
    if (close or re.fullmatch("[A-Za-z?]+", word)) and Path(word).name == word and not Path(word).exists():
        guess = f"Did you mean `{typed(close[0])}`?" if close else f"`{typed('help')}` lists the commands."
        make = f"`{typed('lab', word)}` makes the folder."
        raise ValueError(f"There is no command or folder called {word}. {guess} {make}")


def binder_link(remote: str) -> str:
    """The Binder address for a GitHub or GitLab remote. A user name or token in the remote is left out."""
    found = re.fullmatch(
        r"(?:\w+://)?(?:[^/]*@)?(?:www\.)?(github|gitlab)\.com(?::\d+(?=/))?[:/]([\w.-]+(?:/[\w.-]+)+)",
        remote.removesuffix("/").removesuffix(".git"),
        re.IGNORECASE,
    )
    if not found:
        raise ValueError("The git remote is not on github.com or gitlab.com. Push the course to one of them.")
    host, repository = found.groups()
    spec = f"gh/{repository}" if host.lower() == "github" else f"gl/{repository.replace('/', '%2F')}"
    return f"https://mybinder.org/v2/{spec}/HEAD?urlpath=lab/tree/notebooks/{START_PAGE}"


def link() -> None:
    """Print the link for the remote called origin, or else the first one."""
    command = ["git", "config", "--get-regexp", r"^remote\..*\.url$"]
    lines = subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stdout.splitlines()
    remotes = dict(line.split(" ", 1) for line in lines)
    if not remotes:
        raise ValueError("There is no git remote here, so there is no Binder link. Push the course to GitHub first.")
    address = binder_link(remotes.get("remote.origin.url") or next(iter(remotes.values())))
    print(f"{address}\n[![Launch on Binder](https://mybinder.org/badge_logo.svg)]({address})")


def typed(*arguments: str | Path) -> str:
    """A command as this user has to type it. Under `uv run`, a bare `mlnotes` is not on their PATH."""
    program = ["uv", "run", "--no-dev"] if "UV_RUN_RECURSION_DEPTH" in os.environ else []
    words = [*program, "mlnotes", *map(str, arguments)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def report_unreadable(folder: Folder) -> None:
    """Name each chapter that is damaged, and the way to a new one."""
    for file in folder.unreadable:
        fresh = typed("copy", folder.path, file.name[:2])
        print(f"{file.name} cannot be read as a notebook. For a fresh copy, rename it and run: {fresh}")


def report_editions(folder: Folder) -> None:
    """Say so if the folder has chapters that are damaged, or older than the package's."""
    report_unreadable(folder)
    if behind := sum(copy.is_behind() for copy in folder.copies):
        print(f"There is a newer edition of {behind} of your notebooks. To get it, with your work carried over, run:")
        print(f"    {typed('update', folder.path)}")


def complete(folder: Folder, notes: bool = False) -> None:
    """Add the chapters that a whole course lacks. A selection stays as it is."""
    if not folder.is_selection():
        if written := folder.add(notes=notes):
            print(f"Copied {len(written)} notebooks to {folder.path}")
    elif folder.missing():
        print(f"This folder holds only some chapters. To add the rest, run: {typed('copy', folder.path)}")
        print("To add only some, put their numbers after that command.")


def copy(folder: Folder, picked: list[str], solutions: bool, notes: bool) -> None:
    """Copy the course or the picked chapters, and say what happened."""
    written = folder.add(picked, solutions, notes)
    print(f"Copied {len(written)} notebooks to {folder.path}")
    if written and solutions and not all(copy.stamp.solutions for copy in folder.copies):
        print("They are worksheets, because the folder holds worksheets. Use another folder for solutions.")
    if kept := len(set(picked) or chapters()) - len(written):
        print(f"Kept {kept} that were there already. For a fresh copy of one, rename it and run this again.")
        if not solutions:
            print("Those were not changed, so they may still hold solutions. Use an empty folder for worksheets.")
        elif notes:
            print(f"To put speaker notes in those, run: {typed('update', folder.path, '--notes')}")
    report_editions(folder)


def update(folder: Folder, notes: bool) -> None:
    """Update each copy that can be updated, and say what happened to it."""
    if folder.path == NOTEBOOKS.resolve():
        raise ValueError(f"{folder.path} holds the package's own notebooks. Name the folder of your copies.")
    if not folder.copies and not folder.unreadable:
        raise ValueError(f"There are no chapters in {folder.path}. Name the folder of your copies.")
    updated, failed = [], len(folder.unreadable)
    for copy in folder.copies:
        try:
            if copy.is_ahead():
                raise ValueError("It is newer than this mlnotes. Upgrade the package first.")
            result = copies.update(copy, notes)
        except (OSError, ValueError) as error:
            print(f"{copy.path.name} was left as it is. {error}")
            failed += 1
            continue
        if result:
            carried, backup = result
            counts = [f" {kind.replace('_', ' ').capitalize()}: {n}." for kind, n in vars(carried).items() if n]
            print(f"Updated {copy.path.name}.{''.join(counts)}")
            updated.append((copy.stamp, carried, backup))
    report_unreadable(folder)
    complete(Folder(folder.path))
    if any(carried.set_aside for _, carried, _ in updated):
        print('Cells that were set aside are still in the notebook, under the words "From your earlier copy".')
    if not notes and any(stamp.format == 1 and stamp.solutions for stamp, _, _ in updated):
        print(f"Speaker notes are now left out. To have them, run: {typed('update', folder.path, '--notes')}")
    if updated:
        print(f"The earlier files are in {folder.path / copies.BACKUPS}")
        print("If a chapter is open in JupyterLab, save it, choose Overwrite if asked, close it and update again.")
    if failed:
        raise ValueError(f"{failed} of the notebooks could not be updated.")
    if not updated:
        print("Your notebooks are the newest edition that this mlnotes has.")


def assign(folder: Path, picked: list[str], name: str | None) -> None:
    """Write an assignment, and say what comes next."""
    from . import assignment  # it loads the checker, which no other command has to wait for

    picked = sorted(set(picked))
    name = name or "-".join(["homework", *picked])
    for path, notebook in assignment.write(folder, name, picked).items():
        print(f"Wrote {path} ({assignment.worth(notebook['cells'])} points)")
    print(f"These hold the hidden tests, so do not hand them out. For the students' version, run this in {folder}:")
    print(f"    nbgrader generate_assignment {name}")
    print("docs/homework.md, in the course's repository, says how to install nbgrader and mark the work.")


def prepend(variable: str, folder: Path) -> None:
    """Put a folder first on a search path."""
    os.environ[variable] = os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))


def lab(folder: Folder, port: int, browser: bool) -> None:
    """Run JupyterLab on the student's copy until it is stopped."""
    from jupyterlab.labapp import LabApp

    complete(folder)
    report_editions(folder)
    sys.stdout.flush()
    start = START_PAGE if (folder.path / START_PAGE).exists() else min(folder.path.glob("*.ipynb")).name
    os.chdir(folder.path)
    # The kernel's command is "python", and has to be the Python that has mlnotes.
    prepend("PATH", Path(sys.executable).parent)
    # Our extensions to the server and to JupyterLab, which an editable install does not put in place.
    prepend("JUPYTER_CONFIG_PATH", Path(__file__).with_name("jupyter"))
    prepend("JUPYTER_PATH", Path(__file__).with_name("jupyter"))
    os.environ.setdefault("MLNOTES_FREE_KERNELS_AFTER", "60")
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder.path}",
            "--ServerApp.ip=127.0.0.1",
            f"--ServerApp.port={port}",
            f"--ServerApp.open_browser={browser}",
            f"--LabApp.open_browser={browser}",
            f"--LabApp.default_url=/lab/tree/{quote(start)}",
            "--ServerApp.allow_root=True",  # as in a container; the token still guards the server
        ]
    )


def main(argv: list[str] | None = None) -> None:
    """Run the command."""
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may not be able to spell the folder's name
        sys.stdout.reconfigure(errors="backslashreplace")
    top, commands = parsers()
    try:
        if not argv or argv[0] not in (*commands, "-h", "--help", "--version"):
            refuse_a_slip(commands["lab"].parse_known_args(argv)[0].folder, commands)
            argv = ["lab", *argv]
        if argv[0] in ("copy", "assign"):  # their chapters may stand on either side of an option
            options = commands[argv[0]].parse_intermixed_args(argv[1:], argparse.Namespace(command=argv[0]))
        else:
            options = top.parse_args(argv)
        if options.command == "help":
            commands.get(options.topic, top).print_help()
        elif options.command == "link":
            link()
        elif options.command == "assign":
            assign(Path(options.to).expanduser().resolve(), options.chapters, options.name)
        else:
            folder = Folder(Path(options.folder).expanduser().resolve())
            if options.command == "lab":
                lab(folder, options.port, not options.no_browser)
            elif options.command == "update":
                update(folder, options.notes)
            elif options.folder.zfill(2) in chapters() and not folder.path.exists():
                example = typed("copy", "FOLDER", options.folder)
                raise ValueError(f"Name the folder before the chapters, as in `{example}`.")
            else:
                copy(folder, options.chapters, not options.no_solutions, options.notes)
    except (OSError, ValueError) as error:
        sys.exit(f"mlnotes: {error}")
    except KeyboardInterrupt:
        sys.exit("mlnotes: Stopped. Every file is whole. Run the command again to finish.")
