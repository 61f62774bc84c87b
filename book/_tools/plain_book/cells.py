"""The cells that every kind of notebook for readers has."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from .citations import full_citation
from .guard import guarded
from .markdown import Translator
from .source import Block


def code_cell(block: Block) -> NotebookNode:
    cell = new_code_cell(guarded(block) if "check" in block.tags else block.body)
    if tags := [tag for tag in block.tags if tag != "hide-input"]:
        cell.metadata.tags = tags
    folded = {"source_hidden": True} if "hide-input" in block.tags else {}
    if jupyter := block.jupyter | folded:
        cell.metadata.jupyter = jupyter
    return cell


def references(translator: Translator) -> list[NotebookNode]:
    """A cell with the works that have been cited, if there are any."""
    works = [full_citation(translator.bibliography.entries[key]) for key in translator.cited]
    text = "\n\n".join(["## References", *sorted(works)])
    return [new_markdown_cell(text, id="references")] if works else []
