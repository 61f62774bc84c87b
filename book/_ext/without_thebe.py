"""A Sphinx extension: keep sphinx-thebe out of the site.

Jupyter Book always loads it, even with live code switched off. It declares its constants twice on
each page, which is a JavaScript error.
"""

from typing import Any

from sphinx.application import Sphinx


def setup(app: Sphinx) -> dict[str, Any]:
    for listeners in app.events.listeners.values():
        for listener in list(listeners):
            if getattr(listener.handler, "__module__", None) == "sphinx_thebe":
                app.disconnect(listener.id)
    app.registry.css_files.remove(("sphinx-thebe.css", {"priority": 500}))
    return {"parallel_read_safe": True}
