"""The book as data, and in ordinary Markdown. Handouts, copies, slides and homework start here."""
