"""Read and write the project's tab-separated tables: comment lines, a header, then rows."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "data"

Row = dict[str, str]


def cache_folder() -> Path:
    """Downloads and built libraries stay outside the checkout."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gpuready-build"


def read_table(path: Path) -> list[Row]:
    text = path.read_text(encoding="utf-8")
    header, *rows = (line.split("\t") for line in text.splitlines() if line and line[0] != "#")
    return [dict(zip(header, row + [""] * (len(header) - len(row)), strict=True)) for row in rows]


def write_table(path: Path, about: str, header: str, rows: Iterable[Sequence[object]]) -> None:
    lines = ["# " + line for line in about.splitlines()] + ["\t".join(header.split())]
    lines += ["\t".join(map(str, row)).rstrip("\t") for row in rows]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
