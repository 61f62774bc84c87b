"""What `make pdf` says before and after TeX runs. None of this needs TeX."""

import os
import subprocess
import sys
import textwrap

import build_pdf
import pdf_checks
import pdf_requirements
import pytest

PAGE = """<article><section id="tails"><h1><span class="section-number">4. </span>Tails</h1>
<section id="sums"><h2><span class="section-number">4.1. </span>Sums</h2>
<div id="union"><p><span class="caption-number">Theorem 4.1 </span></p></div>
<div id="ex-coins"><p><span class="caption-number">Exercise 4.2 </span></p></div>
<figure id="fig-funnel"><figcaption><p><span class="caption-number">Fig. 4.3 </span></p>
</figcaption></figure></section></section></article>"""
NUMBERS = {"tails": "4", "sums": "4.1", "union": "4.1", "ex-coins": "4.2", "fig-funnel": "4.3"}

posix_only = pytest.mark.skipif(os.name != "posix", reason="The stand-ins for TeX are sh scripts.")


def aux(numbers):
    return "\n".join(
        rf"\newlabel{{book/04:{label}}}{{{{{number}}}{{7}}{{Title}}{{section.1}}{{}}}}"
        for label, number in numbers.items()
    )


@pytest.fixture
def site(tmp_path):
    (tmp_path / "book").mkdir()
    (tmp_path / "book/04.html").write_text(PAGE)
    return pdf_checks.read_site(tmp_path)


@pytest.fixture
def install_all_but(tmp_path, monkeypatch):
    def install(*absent):
        files = [f for names in pdf_requirements.FILES.values() for f in names if f not in absent]
        script = "#!/bin/sh\n" + "".join(f"echo /tex/{file}\n" for file in files)
        for names in pdf_requirements.PROGRAMS.values():
            for name in set(names) - set(absent):
                (tmp_path / name).write_text(script)
                (tmp_path / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))

    return install


def test_without_tex_the_build_names_every_package_and_starts_nothing(tmp_path):
    run = subprocess.run(
        [sys.executable, build_pdf.__file__],
        env=os.environ | {"PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stdout) == (1, "")
    [command] = [line for line in run.stderr.splitlines() if "apt-get" in line]
    assert {*pdf_requirements.PROGRAMS, *pdf_requirements.FILES} <= set(command.split())


@posix_only
def test_only_what_is_missing_is_named(install_all_but):
    install_all_but("latexmk", "tcolorbox.sty", "FreeSerif.otf")
    advice = pdf_requirements.advice()
    assert "recommends latexmk texlive-latex-extra fonts-freefont-otf\n" in advice
    assert "texlive-latex-extra: tcolorbox.sty\n" in advice


@posix_only
def test_a_whole_installation_needs_no_advice(install_all_but):
    install_all_but()
    assert pdf_requirements.advice() == ""


def test_equal_numbers_pass(site):
    assert pdf_checks.number_problems(aux(NUMBERS), site) == []


@pytest.mark.parametrize("label", NUMBERS)
def test_a_number_that_differs_or_is_lost_fails(site, label):
    start = f"book/04:{label} is {NUMBERS[label]} on the site, but"
    shifted = aux(NUMBERS | {label: "5.1"})
    assert pdf_checks.number_problems(shifted, site) == [f"{start} 5.1 in print"]
    lost = aux({name: number for name, number in NUMBERS.items() if name != label})
    assert pdf_checks.number_problems(lost, site) == [f"{start} has no number in print"]


def test_an_empty_site_does_not_pass_for_agreement(tmp_path):
    assert pdf_checks.number_problems(aux(NUMBERS), pdf_checks.read_site(tmp_path))


def test_question_marks_fail_unless_the_site_has_them_too(site):
    text = "Why?\fSee Exercise ??.\n"
    assert pdf_checks.question_marks(text, site) == ['"??" on sheet 2: See Exercise ??.']
    site["book/04"].append("TeX prints ?? for a broken reference.")
    assert pdf_checks.question_marks(text, site) == []


@pytest.mark.parametrize(
    "line",
    [
        "Missing character: There is no ★ (U+2605) in font FreeSerif/I:script=latn;!",
        "LaTeX Warning: Reference `book/07-hoeffding-covering:ex-a' on page 9 undefined on line 5.",
        "LaTeX Warning: Hyper reference `book/04:ex-coins' on page iv undefined on input line 5.",
        "LaTeX Warning: Citation `book/index:id4' on page 2 undefined on input line 5.",
        "LaTeX Warning: Label `book/04:sums' multiply defined.",
        "LaTeX Warning: Label(s) may have changed. Rerun to get cross-references right.",
    ],
)
def test_a_warning_in_the_log_fails_even_when_tex_has_cut_its_line(line):
    log = "\n".join(["[1] [2]", *(line[i : i + 79] for i in range(0, len(line), 79)), "[3]"])
    [problem] = pdf_checks.log_problems(log)
    assert problem in line


def test_overfull_boxes_are_noted_but_do_not_fail():
    log = textwrap.dedent(r"""
        Overfull \hbox (0.2pt too wide) in paragraph at lines 1--2
        Overfull \hbox (31.5pt too wide) in paragraph at lines 3--4
    """)
    assert pdf_checks.overfull_boxes(log) == [log.splitlines()[2]]
    assert pdf_checks.log_problems(log) == []
