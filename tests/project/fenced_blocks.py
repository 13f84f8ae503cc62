"""Finds the fenced blocks of a Markdown page. Words after the language, as in ```sh run, are marks for the tests."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"^[ ]*(?P<fence>`{3,})(?P<info>[^`\n]*)\n(?P<text>.*?)^[ ]*(?P=fence)[ ]*$", re.M | re.S)


@dataclass
class Block:
    page: Path
    line: int  # that of the first line inside the fence
    language: str
    marks: dict  # "run" and "file=a.c" give {"run": "", "file": "a.c"}
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def blocks_of(page):
    content = page.read_text()
    blocks = []
    for match in FENCE.finditer(content):
        language, *marks = match["info"].split() or [""]
        blocks.append(Block(page, content.count("\n", 0, match.start("text")) + 1, language,
                            dict(mark.partition("=")[::2] for mark in marks), textwrap.dedent(match["text"])))
    return blocks
