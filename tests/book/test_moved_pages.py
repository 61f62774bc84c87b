"""Links to the released addresses of two chapters still lead to what they meant."""

import re
from pathlib import Path

import pytest
from moved_pages import MOVED

ROOT = Path(__file__).parents[2]
#: The sections, boxes, figures and exercises of the page on sharper bounds, as it was released.
RELEASED_PARTS = """
    sharper-bounds one-filter-is-enough contraction a-chain-of-nets using-the-variance
    pca-needs-no-net dictionaries supervised-dictionaries choosing-the-best how-loose-is-it-now
    the-answer exercises one-row contraction-lemma analysis-contraction shell-net chaining
    analysis-chain bernstein log-square-variance covariance-chain pca-second-moment matrix-bernstein
    pca-spectral dictionary-gain dictionary-chain supervised-chain weighted-comparison best-bound
    mean-from-average sample-covariance fig-chain fig-slack ex-chain-or-contraction
    ex-generous-radius ex-code-covariance ex-second-look ex-one-length ex-absolute-contraction
    ex-predictor-gain
""".split()  # noqa: SIM905

pytestmark = pytest.mark.slow


def destination(page, site, address):
    """Where a browser is sent from this address. The new page itself is not loaded."""
    with page.expect_request(re.compile(r"/book/(17-con|18-var|22-)")) as sent:
        page.goto(site.url + address, wait_until="commit")
    page.wait_for_url(re.compile(re.escape(sent.value.url)), wait_until="commit")
    return page.url.removeprefix(site.url)


def test_each_part_of_the_split_chapter_is_found(new_reader, site):
    with new_reader() as reader:
        page = reader.page
        page.route(re.compile(r"/book/(17-con|18-var|22-)"), lambda route: route.fulfill(body=""))
        addresses = [f"book/17-sharper-bounds.html#{part}" for part in RELEASED_PARTS]
        addresses += ["book/17-sharper-bounds.html#check-bernstein"]
        addresses += ["book/18-how-many-samples.html#held-out"]
        for address in addresses:
            path, part = destination(page, site, address).split("#")
            assert address.endswith(f"#{part}")
            assert f'id="{part}"' in (ROOT / "_build/html" / path).read_text("utf-8"), address


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_the_old_download_gives_the_notebook(old, new, site):
    downloads = ROOT / "_build/html/_sources/book"
    assert (downloads / f"{old}.ipynb").read_bytes() == (downloads / f"{new}.ipynb").read_bytes()
