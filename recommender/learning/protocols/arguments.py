"""The command-line options that `hereabouts evaluate` and `python -m recommender.learning` share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable
from pathlib import Path

from recommender.learning.protocols.studies import CannotEvaluate

PACK_FILES = ("items", "train", "test")


def add_study_arguments(parser: ArgumentParser, protocols: Iterable[str]) -> None:
    parser.add_argument("pack", nargs="?", type=Path, help="a folder with items.csv, train.csv and test.csv")
    parser.add_argument("--methods", type=names, default=[], metavar="A,B", help="names, or all")
    parser.add_argument("--protocol", choices=list(protocols), default="time-split")
    parser.add_argument("--sample", type=positive, metavar="N", help="score only this many cases, for a quick look")
    parser.add_argument("--seed", type=whole, default=0, metavar="N", help="of training and of the folds")


def names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def whole(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**32):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**32 - 1:,}")
    return int(text)


def positive(text: str) -> int:
    if not whole(text):
        raise ArgumentTypeError("it must be 1 or more")
    return int(text)


def pack_files(folder: Path, stems: Iterable[str] = PACK_FILES) -> list[Path]:
    """The items, the training events and the test events."""
    if not folder.is_dir():
        raise CannotEvaluate(f"There is no folder {folder}.")
    files = []
    for name in stems:
        found = [file for suffix in (".csv", ".csv.gz") if (file := folder / f"{name}{suffix}").is_file()]
        if len(found) != 1:
            raise CannotEvaluate(f"{folder} must hold either {name}.csv or {name}.csv.gz.")
        files += found
    return files
