"""Use the built site as a reader would: search it, open a solution, and find a page on a phone."""

import re

import pytest
from playwright.sync_api import expect

CHAPTER = "book/05-covering-numbers"
TITLE = re.compile("Covering numbers")
# The heights of a code block with a short line, and with the longest line that ruff allows.
HEIGHTS = """pre => [1, 100].map(length => {
    pre.textContent = "x".padEnd(length, " xx");
    return pre.scrollWidth > pre.clientWidth ? "scrolls" : pre.offsetHeight;
})"""
# An entry may have several names, each with its own anchor.
TERMS_AND_ANCHORS = """terms => {
    const entry = (term) => (term.matches("dd") ? term : entry(term.nextElementSibling));
    const names = (term) => terms.filter((other) => entry(other) === entry(term));
    return terms.map(term => [term.firstChild.textContent, names(term).map(name => name.id)]);
}"""
# Sphinx's own ranking, which puts the best result last. A page for each term would take minutes.
FIRST_RESULT = """query => {
    const [page, _, anchor] = Search._performSearch(...Search._parseQuery(query)).at(-1) ?? [];
    return page + anchor;
}"""

pytestmark = pytest.mark.slow


def test_the_first_screen_has_the_figure_and_all_three_reading_paths(new_reader):
    with new_reader() as reader:
        article = reader.open("book/index").locator("article")
        expect(article.locator("figure img")).to_be_in_viewport(ratio=1)
        for path in ("Students", "Instructors", "Researchers"):
            expect(article.locator("li", has_text=path)).to_be_in_viewport(ratio=1)


def test_search_leads_from_the_front_door_to_a_chapter(new_reader, site):
    with new_reader() as reader:
        page = reader.page
        page.goto(site.url)
        page.wait_for_url(f"{site.url}book/index.html")
        page.locator(".search-button-field").click()
        page.get_by_role("searchbox").fill("covering numbers")
        page.keyboard.press("Enter")
        page.wait_for_url(f"{site.url}search.html?q=*")
        page.locator(f"#search-results a[href^='{CHAPTER}.html']").first.click()
        page.wait_for_url(f"{site.url}{CHAPTER}.html*")
        expect(page.locator("article h1")).to_have_text(TITLE)


def test_the_first_result_for_each_term_is_its_entry_in_the_glossary(new_reader, site):
    with new_reader() as reader:
        page = reader.open("book/reference/glossary")
        anchors = dict(page.eval_on_selector_all(".glossary dt", TERMS_AND_ANCHORS))
        assert len(anchors) > 100
        page.goto(f"{site.url}search.html?q=risk")
        expect(page.locator("#search-results li > a").first).to_have_attribute(
            "href", "book/reference/glossary.html#term-risk"
        )
        for term, names in anchors.items():
            for typed in (term, term.lower()):
                first = page.evaluate(FIRST_RESULT, typed)
                if first not in [f"book/reference/glossary#{name}" for name in names]:
                    reader.faults.append(f"{typed} leads first to {first}")


def test_a_check_is_one_line_that_opens_to_its_steps_and_its_code(new_reader):
    with new_reader() as reader:
        check = reader.open("book/07-hoeffding-covering").locator("#check-hc-any-radius")
        line = check.locator("summary")
        steps = check.locator("table")
        code = check.locator("pre")
        expect(line).to_contain_text("Box compared by value")
        expect(steps).to_be_hidden()
        expect(code).to_be_hidden()
        line.click()
        expect(steps).to_contain_text("Control rejected")
        expect(steps).to_be_visible()
        expect(code).to_contain_text('Claim("hc-any-radius"')
        expect(code).to_be_visible()


def test_a_click_on_its_title_opens_and_folds_one_solution(new_reader):
    with new_reader() as reader:
        page = reader.open(CHAPTER)
        page.evaluate("MathJax.startup.promise")
        title, bodies = page.locator(".solution > p").first, page.locator(".solution > section")
        box = title.bounding_box()
        for share in (0.3, 0.05, 0.97):  # a link in the title would spoil only the first click
            spot = {"x": share * box["width"], "y": box["height"] / 2}
            expect(bodies.first).to_be_hidden()
            title.click(position=spot)
            assert not reader.faults
            expect(bodies.first).to_be_visible()
            expect(bodies.nth(1)).to_be_hidden()
            title.click(position=spot)


def test_the_phone_menu_leads_to_a_chapter(new_reader, site):
    with new_reader(width=390, is_mobile=True, has_touch=True) as reader:
        page = reader.open("book/index")
        link = page.locator(".bd-docs-nav").get_by_role("link", name=TITLE)
        expect(link).to_be_hidden()
        page.locator(".primary-toggle:visible").tap()
        link.tap()
        page.wait_for_url(f"{site.url}{CHAPTER}.html")
        expect(page.locator("article h1")).to_have_text(TITLE)


def test_a_full_line_of_code_fits_at_desktop_width(new_reader):
    with new_reader() as reader:
        page = reader.open(CHAPTER)
        page.locator(".solution:has(.cell_input) > p").first.click()
        page.locator("article summary").first.click()
        page.locator(".sclib-check > summary").first.click()
        folds = ("details.hide[open]", ".sclib-check[open]", ".solution .cell_input")
        for place in ("section > .cell > .cell_input", *folds):
            short, full = page.locator(f"{place} pre").first.evaluate(HEIGHTS)
            assert full == short > 0, place
