"""The sample file, and the folder beside the notebook where chapter 13 keeps what it writes."""

import re
from itertools import count
from pathlib import Path

PENGUINS = Path(__file__).with_name("penguins.csv")  # credits are in penguins.md
FOLDER = Path("my_data")


def folder() -> Path:
    """The folder, made on first use. Git ignores it, since a student's data may be private."""
    if not FOLDER.is_dir():
        FOLDER.mkdir(exist_ok=True)
        (FOLDER / ".gitignore").write_text("*\n")
    return FOLDER


def save_new(name: str, content: bytes) -> Path:
    """Save under this name, or under a numbered one if a different file has it. Nothing is ever overwritten."""
    wanted = Path(re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name).strip(". ") or "table")
    for copy in count(1):
        path = folder() / (wanted.name if copy == 1 else f"{wanted.stem} ({copy}){wanted.suffix}")
        try:
            with path.open("xb") as file:
                file.write(content)
            break
        except FileExistsError:
            if path.is_file() and path.read_bytes() == content:
                break
    return path
