"""Find things on the built site: by search, through the ledger, and on a phone."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect
from sphinx_external_toc.parsing import parse_toc_yaml

PAGES = list(parse_toc_yaml(Path(__file__).parents[2] / "_toc.yml"))
# Whatever is wider than its box, and has no sign after it.
CUT_WITHOUT_A_SIGN = """() => [...document.querySelectorAll("article *")]
    .filter((box) => box.scrollWidth > box.clientWidth + 2 && box.clientWidth > 1)
    .filter((box) => getComputedStyle(box).overflowX !== "visible" && box.checkVisibility())
    .filter((box) => !box.closest("mjx-assistive-mml, mjx-math, svg"))
    .map((box) => box.closest(".math") ?? box)
    .filter((box) => !box.nextElementSibling?.matches(".sclib-scrolls:not([hidden])"))
    .map((box) => box.outerHTML.slice(0, 120))"""
SIGN_ON_A_SHORT_FORMULA = """() => [...document.querySelectorAll("p > .math")]
    .filter((one) => one.nextElementSibling?.matches(".sclib-scrolls:not([hidden])"))
    .filter((one) => one.offsetWidth < one.parentElement.clientWidth - 2)
    .map((one) => one.textContent)"""

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("(4.65)", "10-dictionary-bounds.html#net-any-law"),
        ("Theorem 7.11", "07-hoeffding-covering.html#hc-bound"),
        ("theorem 7.5", "07-hoeffding-covering.html#hc-one-atom"),  # it is an example
        ("equation (7.6)", "07-hoeffding-covering.html#equation-eq-hc-bound"),
        ("Exercise 7.1", "07-hoeffding-covering.html#ex-confidence"),
        ("Fig. 7.2", "07-hoeffding-covering.html#fig-net-on-curve"),
        ("thesis Proposition 5.7", "13-separable-operators.html#check-printed-proposition-5-7"),
        ("Holder", "lder-s-inequality"),
        ("chapter 7", "07-hoeffding-covering.html"),
        ("section 7.3", "07-hoeffding-covering.html#the-whole-argument-for-one-atom"),
        ("the volume argument", "05-covering-numbers.html#volume-argument"),
        ("generalisation gap", "glossary.html#term-generali"),
        ("symmetrization", "glossary.html#term-symmetri"),
    ],
)
def test_the_first_result(new_reader, site, query, first):
    with new_reader() as reader:
        reader.page.goto(f"{site.url}search.html?q={query}")
        links = reader.page.locator("#search-results li > a")
        links.first.wait_for()
        expect(reader.page.locator(".search-summary")).to_contain_text("finished")
        found = [link.get_attribute("href") for link in links.all()]
        assert first in found[0], found


def test_an_excerpt_shows_its_formulas_typeset(new_reader, site):
    with new_reader() as reader:
        page = reader.page
        page.goto(f"{site.url}search.html?q=Lipschitz constant")
        expect(page.locator(".search-summary")).to_contain_text("finished")
        page.wait_for_load_state("networkidle")
        assert page.locator(".context mjx-container").count() > 5
        assert "\\" not in page.locator("#search-results").inner_text()


def test_a_bound_can_be_traced_without_leaving_the_ledger(new_reader):
    with new_reader() as reader:
        page = reader.open("book/reference/ledger")
        best = page.locator("dt:has(#ledger-best-bound)")
        expect(best).to_contain_text("(The least of several bounds)")
        candidates = best.locator("+ dd > p", has_text="Chooses among")
        for name in ("dictionary-hc", "dictionary-mr", "general-in-ball", "dictionary-smoothing"):
            expect(candidates.locator(f"a[href='#ledger-{name}']")).to_have_count(1)
        candidates.get_by_role("link", name="Theorem 7.15").click()
        expect(page.locator("dt:has(#ledger-dictionary-hc)")).to_be_in_viewport()


def test_a_link_into_a_folded_solution_opens_it(new_reader):
    with new_reader() as reader:
        page = reader.open("book/reference/ledger")
        page.locator("dt:has(#ledger-dictionary-radius) a").click()
        expect(page.locator("#dictionary-radius")).to_be_visible()
        expect(page.locator("#dictionary-radius")).to_be_in_viewport()


def test_each_erratum_leads_to_what_holds(new_reader):
    with new_reader() as reader:
        page = reader.open("book/reference/errata")
        rows = page.locator("table.sclib-errata tbody tr")
        assert rows.count() == rows.filter(has=page.locator("a[href]")).count() > 30
        rows.filter(has=page.locator("strong", has_text="(5.7)")).get_by_role("link").click()
        expect(page.locator("#printed-subgaussian-pca")).to_be_in_viewport()


def test_four_in_five_statements_with_a_formula_are_compared_by_value(site):
    claims = json.loads((site.folder / "claims.json").read_text(encoding="utf-8"))
    kinds = [claim["printed"] for claim in claims if claim["printed"] != "none"]
    assert kinds.count("value") >= 0.8 * len(kinds)


@pytest.mark.parametrize("name", PAGES)
def test_on_a_phone_the_page_fits_and_whatever_scrolls_says_so(new_reader, name):
    with new_reader(width=390, is_mobile=True, has_touch=True) as reader:
        page = reader.open(name)
        page.evaluate("window.MathJax?.startup?.promise")
        page.evaluate("document.fonts.ready")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        with suppress(BrowserTimeout):  # the signs come a few frames after the formulas
            page.wait_for_function(f"!({CUT_WITHOUT_A_SIGN})().length", timeout=20_000)
        assert page.evaluate(CUT_WITHOUT_A_SIGN) == []
        assert page.evaluate(SIGN_ON_A_SHORT_FORMULA) == []


def test_on_a_phone_a_figure_can_be_enlarged_and_the_contents_close(new_reader):
    with new_reader(width=390, is_mobile=True, has_touch=True) as reader:
        page = reader.open("book/05-covering-numbers")
        page.evaluate("MathJax.startup.promise")
        page.locator(".secondary-toggle:visible").tap()
        link = page.locator("dialog").get_by_role("link", name="The sphere")
        link.tap()
        expect(link).to_be_hidden()
        expect(page.locator("#the-sphere > h2")).to_be_in_viewport()
        page.locator("#fig-nets img").tap()
        page.wait_for_url("**/_images/*.png")
        reader.faults[:] = [fault for fault in reader.faults if "favicon" not in fault]
