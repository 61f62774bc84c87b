"""The figures with sliders: what the library records, and what the page draws of it."""

import io
import json
from pathlib import Path

import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import uniform_filter

from sclib.plots import with_sliders

CHAPTERS = [
    f"book/{path.stem}"
    for path in sorted(Path(__file__).parents[2].glob("book/*.ipynb"))
    if any("with_sliders(" in cell.source for cell in nbformat.read(path, as_version=4).cells)
]
NET = "book/07-hoeffding-covering"


def test_ten_chapters_have_a_figure_with_sliders():
    assert len(CHAPTERS) >= 10


def test_the_table_has_each_setting_in_pixels_from_the_top_left():
    ax = Figure(figsize=(2, 1), dpi=100).add_axes((0, 0, 1, 1), xlim=(0, 2), ylim=(0, 10))

    def draw(x, y):
        ax.plot([0, x], [0, y], color="red")
        ax.plot([2, 2], [0, 1], color="blue")
        return f"{x} and {y}"

    shown = with_sliders(ax, draw, {"x": [1, 2], "y": [2, 4, 9]}, start=[2, 4])
    table = shown._repr_mimebundle_()[1]["sclib_sliders"]
    assert [slider["start"] for slider in table["sliders"]] == [1, 1]
    assert len(table["frames"]) == 6 and len(table["shapes"]) == 6 + 1
    frame = table["frames"][2]
    line = table["shapes"][frame["shapes"][0]]
    assert (frame["text"], line["d"], line["stroke"]) == ("1 and 9", "M0 100L100 10", "#ff0000ff")


def test_too_many_settings_are_refused_before_any_is_drawn():
    with pytest.raises(ValueError, match="1,600 settings"):
        with_sliders(Figure().subplots(), pytest.fail, dict.fromkeys("xy", range(40)), start=[0, 0])


def blurred(picture, size):
    colours = np.asarray(Image.open(picture).convert("RGB").resize(size), dtype=float)
    return uniform_filter(colours, (9, 9, 1))


@pytest.mark.parametrize("name", CHAPTERS)
@pytest.mark.slow
def test_a_figure_starts_as_its_still_picture_and_every_key_press_redraws_it(
    new_reader, site, name
):
    with new_reader() as reader:
        page = reader.open(name)
        page.evaluate("MathJax.startup.promise")
        figure = page.locator("figure:has(.sclib-sliders)")
        drawing = figure.locator(".sclib-sliders > svg")
        source = figure.locator("script").text_content()
        size = tuple(round(side) for side in json.loads(source)["size"])
        still = site.file_at(figure.locator("img").evaluate("image => image.src"))
        assert len(source) < 400_000
        drawn = blurred(io.BytesIO(drawing.screenshot()), size)
        assert np.abs(drawn - blurred(still, size)).max() < 50

        for slider in figure.get_by_role("slider").all():
            slider.press("Home")
            seen = []
            for _ in range(int(slider.get_attribute("max")) + 1):
                seen.append(
                    (drawing.locator("g").inner_html(), slider.get_attribute("aria-valuetext"))
                )
                slider.press("ArrowRight")
            assert all(len(set(column)) == len(seen) for column in zip(*seen, strict=True))


@pytest.mark.slow
def test_a_finger_moves_a_slider_on_a_phone_with_no_server(new_reader, site):
    with new_reader(width=390, is_mobile=True, has_touch=True) as reader:
        page = reader.page
        page.goto((site.folder / f"{NET}.html").as_uri())
        page.evaluate("MathJax.startup.promise")
        slider = page.get_by_role("slider", name="signals n")
        box = slider.bounding_box()
        assert box["width"] > 200 and box["height"] >= 24 and box["x"] + box["width"] < 390
        slider.tap(position={"x": box["width"] - 4, "y": box["height"] / 2})
        band = np.sqrt(np.log(2 * 12 / 0.05) / (8 * 10_000))
        expect(page.locator(".sclib-sliders [role=status]")).to_contain_text(
            f"= {band:.3f} + {np.pi / 24:.3f}"
        )


@pytest.mark.parametrize("medium", ["print", "no script"])
@pytest.mark.slow
def test_the_still_picture_takes_over(new_reader, medium):
    with new_reader(java_script_enabled=medium == "print") as reader:
        page = reader.open(NET)
        if medium == "print":
            expect(page.locator("#fig-net-on-curve img")).to_be_hidden()
            page.emulate_media(media="print")
        expect(page.locator("#fig-net-on-curve img")).to_be_visible()
        expect(page.get_by_role("slider")).to_have_count(0)
