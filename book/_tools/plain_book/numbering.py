"""Number the blocks as Sphinx numbers them on the site."""

import re
from collections import Counter
from pathlib import Path

import yaml

from .source import Block, Page

Labels = dict[str, tuple[Page, Block]]


def number_blocks(pages: list[Page], root: Path) -> Labels:
    """Set each block's number, and say where each label is. Blocks in solutions count too."""
    config = yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))
    shared = config["sphinx"]["config"]["prf_realtyp_to_countertyp"]
    labels: Labels = {}
    outside_chapters: Counter[str] = Counter()  # these pages count on from one another
    for page in pages:
        digits = re.match(r"\d+(?=-)", page.path.name)
        chapter = f"{int(digits[0])}." if digits else ""
        counts = Counter[str]() if chapter else outside_chapters
        for block in page.blocks_and_equations():
            if block.kind == "h1":
                block.number = chapter
            elif block.kind == "h2" and chapter:
                counts["h2"] += 1
                block.number = f"{chapter}{counts['h2']}."
            elif block.kind == "question":
                counts["question"] += 1
                block.number = str(counts["question"])
            elif block.kind in ("exercise", "figure", "equation") or block.kind.startswith("prf:"):
                kind = block.kind.removeprefix("prf:")
                counter = shared.get(kind, kind)
                counts[counter] += 1
                block.number = f"{chapter}{counts[counter]}"
            if block.label in labels:
                raise block.error(f"the label {block.label} is used twice")
            if block.label:
                labels[block.label] = page, block
    return labels


def name_of(block: Block) -> str:
    """What the text calls it: Lemma 7.1, Fig. 7.2, (7.3), or else its title."""
    if block.kind == "equation":
        return f"({block.number})"
    if block.kind == "figure":
        return f"Fig. {block.number}"
    if block.kind == "exercise" or block.kind.startswith("prf:"):
        return f"{block.kind.removeprefix('prf:').capitalize()} {block.number}"
    return block.title
