"""What a reference becomes, which depends on what else the reader has at hand."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from .source import Block, Page


class NoLinks:
    """For a page that stands alone, such as a slide."""

    def to_block(self, text: str, origin: Page, page: Page, block: Block) -> str:
        if block.in_solution:
            return f"{text} (in a solution on the book's site)"
        return text

    def to_page(self, text: str, path: str, fragment: str) -> str:
        """``path`` starts at the folder of the notebooks."""
        return text


@dataclass
class LinksToFiles(NoLinks):
    """For a folder of notebooks that have no solutions."""

    names: set[str]

    def to_block(self, text: str, origin: Page, page: Page, block: Block) -> str:
        if block.in_solution or page is origin:
            return super().to_block(text, origin, page, block)
        return self.to_page(text, page.path.name, "")

    def to_page(self, text: str, path: str, fragment: str) -> str:
        # JupyterLab does not share the site's anchors.
        return f"[{text}]({path})" if path in self.names else f"{text} (on the book's site)"


@dataclass
class LinksToSite(NoLinks):
    """For a notebook that may be opened alone, anywhere. ``site`` ends in a slash."""

    site: str

    def to_block(self, text: str, origin: Page, page: Page, block: Block) -> str:
        return self.to_page(text, page.path.name, block.anchor)

    def to_page(self, text: str, path: str, fragment: str) -> str:
        address = f"{self.site}book/{PurePosixPath(path).with_suffix('.html')}"
        return f"[{text}]({address}#{fragment})" if fragment else f"[{text}]({address})"


@dataclass
class LinksToCells(LinksToFiles):
    """For a folder of copies. ``site`` has the pages that are no notebooks, if it is known."""

    site: str = ""

    def to_block(self, text: str, origin: Page, page: Page, block: Block) -> str:
        return f"[{text}]({page.path.name}#cell-id={block.cell_id})"

    def to_page(self, text: str, path: str, fragment: str) -> str:
        if self.site and path not in self.names:
            return LinksToSite(self.site).to_page(text, path, fragment)
        return super().to_page(text, path, fragment)
