"""The decks, opened as files in a browser that can reach nothing else."""

import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from slides.__main__ import main

ROOT = Path(__file__).parents[2]
NAMES = [path.stem for path in sorted(ROOT.glob("book/[0-9]*.ipynb"))]
MINUTES = {"slide": 2, "proof": 3}  # the rule that the syllabus states
FAULTS = r"""() => Reveal.getSlides().flatMap((slide, number) => {
    const { h, v } = Reveal.getIndices(slide);
    Reveal.slide(h, v);
    const box = slide.querySelector(".content, figcaption") ?? slide;
    const words = slide.cloneNode(true);
    words.querySelector("script")?.remove();
    const faults = {
        "cut off": box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1,
        "TeX error": slide.querySelector("[data-mjx-error]"),
        "raw markup": /[$`]|\\[a-z([]|\*\*|:::/.test(words.textContent),
        "empty": !box.innerText.trim() && !box.querySelector("svg"),
    };
    return Object.keys(faults).filter((one) => faults[one]).map((one) => `${one}: ${number + 1}`);
})"""

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def decks(site, serve, tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")
    main([str(ROOT), str(folder)])
    return serve(folder)


def opened(reader, name):
    reader.page.goto((reader.site.folder / f"{name}.html").as_uri())
    reader.page.wait_for_selector(".reveal.ready")
    return reader.page


@pytest.mark.parametrize("name", NAMES)
def test_a_deck_fits_and_has_the_sites_numbers_and_the_time_in_the_syllabus(
    new_reader, site, decks, name
):
    with new_reader(decks) as reader:
        page = opened(reader, name)
        assert page.evaluate(FAULTS) == []
        shown = page.locator(".box > h2, figcaption > strong").all_text_contents()
        proofs = page.locator("section.proof").count()
        slides = page.locator(".slides > section").count()

    html = (site.folder / f"book/{name}.html").read_text(encoding="utf-8")
    numbers = BeautifulSoup(html, "html.parser").select(".caption-number")
    on_site = {" ".join(one.parent.text.split()).split("\\(")[0] for one in numbers}
    assert len(shown) >= 8
    for title in shown:
        start = re.match(r"\S+ [\d.]+( \(\w+)?", title)[0]
        assert any(re.match(rf"{re.escape(start)}\b", text) for text in on_site), title

    syllabus = (ROOT / "book/reference/syllabus.md").read_text(encoding="utf-8")
    stated = re.search(rf"(?m)^\| \[\d+\]\(\.\./{name}\.ipynb\) \| (\d+) \| (\d+) \|", syllabus)
    assert int(stated[1]) == pytest.approx(MINUTES["slide"] * slides, abs=10)
    # How many slides a proof fills depends on the fonts.
    assert int(stated[2]) == pytest.approx(MINUTES["proof"] * proofs, abs=15)


@pytest.mark.parametrize("name", NAMES)
def test_a_deck_shows_each_equation_of_its_chapter_that_it_cites(decks, name):
    deck = BeautifulSoup((decks.folder / f"{name}.html").read_text("utf-8"), "html.parser")
    for notes in deck.select("aside"):
        notes.decompose()
    cited = re.findall(rf"(?<![\w{{])\(({int(name[:2])}\.\d+)\)", deck.text)
    assert set(cited) <= set(re.findall(r"\\tag\{([\d.]+)\}", deck.text))
    assert "(table)" not in deck.text


def test_a_lecturer_can_skip_a_proof_use_a_slider_and_read_the_notes(new_reader, decks):
    with new_reader(decks) as reader:
        page = opened(reader, "07-hoeffding-covering")
        title = page.locator("section.present > section.present h2")

        def go_to(selector):
            page.locator(selector).first.evaluate(
                "one => Reveal.slide(Reveal.getIndices(one).h, 0)"
            )

        go_to("section.box:has-text('Lemma 7.8')")
        page.keyboard.press("ArrowDown")
        expect(title).to_have_text("Proof of Lemma 7.8")
        go_to("section.box:has-text('Lemma 7.8')")
        page.keyboard.press("ArrowRight")
        expect(title).to_contain_text("Lemma 7.9")

        go_to("section.figure:has(.sclib-sliders)")
        page.get_by_role("slider", name="points N").press("ArrowRight")
        expect(page.locator(".sclib-sliders label").first).to_have_text("points N of the net: 24")
        expect(page.locator(".sclib-sliders label").first).to_be_visible()

        page.keyboard.press("PageDown")
        expect(title).to_contain_text("Example 7.5")

        go_to("section.box:has-text('Lemma 7.8')")
        with page.expect_popup() as speaker:
            page.keyboard.press("s")
        expect(speaker.value.locator(".speaker-controls-notes")).to_contain_text("its logarithm")
