"""The whole notebooks, for readers: as on the site, but in ordinary Markdown."""
