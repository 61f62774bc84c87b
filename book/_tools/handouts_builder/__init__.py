"""The book's notebooks for students: without solutions, and in ordinary Markdown."""
