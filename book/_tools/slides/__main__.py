"""Write a deck for each chapter. The folder needs no network, and can be copied anywhere."""

import argparse
import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path

import sliders
import yaml
from jinja2 import Environment, FileSystemLoader
from plain_book.book import Book, read_book
from plain_book.links import NoLinks
from plain_book.source import SourceError

from .outline import outline
from .rendering import inline

HERE = Path(__file__).parent
_BORROWED = {
    "sphinx-revealjs": {"reset.css", "reveal.css", "reveal.js", "notes.js"},
    "sphinx-mathjax-offline": {"tex-svg-full.js"},
}


def pages_of(book: Book) -> dict[str, str]:
    """The HTML of each deck, and of their index, by file name."""
    templates = Environment(loader=FileSystemLoader(HERE), autoescape=True, trim_blocks=True)
    name = yaml.safe_load((book.root / "_config.yml").read_text(encoding="utf-8"))["title"]
    pages = {}
    titles = {}
    for chapter in book.chapters:
        translator = book.translator(chapter, NoLinks())
        file = f"{chapter.path.stem}.html"
        heading = chapter.blocks[0]
        titles[file] = f"{heading.number} {inline(heading.title, heading, translator)}"
        exercises = [
            (block.number, inline(block.title, block, translator))
            for block in chapter.blocks
            if block.kind == "exercise"
        ]
        pages[file] = templates.get_template("deck.html").render(
            book=name, title=titles[file], slides=outline(translator), exercises=exercises
        )
    return pages | {
        "index.html": templates.get_template("index.html").render(book=name, decks=titles)
    }


def _static_files(root: Path) -> list[Path]:
    files = [root / "book/_static/questions.css", *sliders.STATIC.iterdir(), *HERE.glob("static/*")]
    for package, names in _BORROWED.items():
        installed = distribution(package).files or []
        files += [Path(file.locate()) for file in installed if file.name in names]
    return files


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="slides", description=__doc__)
    parser.add_argument("root", type=Path, help="the folder with _toc.yml")
    parser.add_argument("out", type=Path, help="the folder for the decks")
    options = parser.parse_args(arguments)
    try:
        pages = pages_of(read_book(options.root, with_outputs=True))
        (options.out / "_static").mkdir(parents=True, exist_ok=True)
        for name, html in pages.items():
            (options.out / name).write_text(html, encoding="utf-8")
        for file in _static_files(options.root):
            shutil.copyfile(file, options.out / "_static" / file.name)
    except (SourceError, OSError) as error:
        sys.exit(f"slides: {error}")
    print(f"The decks start at {options.out / 'index.html'}")


if __name__ == "__main__":
    main()
