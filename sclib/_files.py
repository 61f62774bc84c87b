"""Writing a file so that no crash leaves half of it."""

import os
from pathlib import Path
from uuid import uuid4


def write_whole(path: Path, content: bytes) -> None:
    """A killed process can leave only a hidden ``.partial`` file, which nothing reads."""
    draft = path.with_name(f".{path.name}.{uuid4().hex}.partial")
    try:
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
