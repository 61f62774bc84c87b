"""The programs and TeX files that the PDF needs, by the Debian package that has them."""

import shutil
import subprocess
from pathlib import Path

PROGRAMS = {
    "texlive-xetex": ["xelatex"],
    "texlive-binaries": ["kpsewhich", "xdvipdfmx"],
    "latexmk": ["latexmk"],
    "poppler-utils": ["pdftotext"],
}
_STYLES = {
    "texlive-latex-base": "amsmath colortbl fancyhdr geometry hypcap hyperref longtable",
    "texlive-latex-recommended": "booktabs cmap etoolbox fancyvrb float fontspec parskip "
    "polyglossia xcolor",
    "texlive-latex-extra": "capt-of environ framed needspace tabulary tcolorbox titlesec upquote "
    "varwidth wrapfig",
    "texlive-pictures": "ellipse pgf pict2e",
}
FILES = {package: [f"{name}.sty" for name in names.split()] for package, names in _STYLES.items()}
FILES |= {
    "texlive-fonts-recommended": ["pzdr.tfm"],
    "fonts-lmodern": ["lmroman10-regular.otf"],
    "fonts-freefont-otf": ["FreeSerif.otf", "FreeSans.otf", "FreeMono.otf"],
}


def _files_found() -> set[str]:
    if not (kpsewhich := shutil.which("kpsewhich")):
        return set()
    names = [name for names in FILES.values() for name in names]
    paths = subprocess.run([kpsewhich, *names], capture_output=True, text=True).stdout
    return {Path(path).name for path in paths.splitlines()}


def advice() -> str:
    """Say what is missing and how to install it, or return "" if nothing is."""
    found = _files_found()
    found |= {name for names in PROGRAMS.values() for name in names if shutil.which(name)}
    missing = {
        package: absent
        for package, names in (PROGRAMS | FILES).items()
        if (absent := [name for name in names if name not in found])
    }
    if not missing:
        return ""
    lines = [f"  {package}: {', '.join(names)}" for package, names in missing.items()]
    return "\n".join(
        [
            "The PDF needs these Debian packages, for the programs and files named:",
            *lines,
            "On Debian or Ubuntu:",
            f"  sudo apt-get install --no-install-recommends {' '.join(missing)}",
            "Elsewhere, install TeX Live or MacTeX, and Poppler.",
        ]
    )


if __name__ == "__main__":
    print(*(PROGRAMS | FILES))
