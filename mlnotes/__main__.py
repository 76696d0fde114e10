"""`python -m mlnotes` is the `mlnotes` command."""

from .cli import main

main()
