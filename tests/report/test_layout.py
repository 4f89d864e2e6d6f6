import pytest

from tests.browser import is_dark, overflowing

A4 = 718  # pixels, between the margins


@pytest.fixture
def report(page, default_run):
    page.goto((default_run[0] / "report.html").as_uri())
    return page


@pytest.mark.parametrize(("media", "width"), [("screen", 320), ("screen", 390), ("screen", 930), ("print", A4)])
def test_nothing_overflows(report, media, width):
    report.emulate_media(media=media)
    report.set_viewport_size({"width": width, "height": 900})
    assert overflowing(report) == []
    report.evaluate("document.querySelector('h1').style.width = '1000px'")
    assert overflowing(report)


def test_the_dark_theme_keeps_the_diagrams_words_and_is_not_printed(report):
    assert not is_dark(report)
    report.emulate_media(color_scheme="dark")
    assert is_dark(report)
    for forced in ("none", "active"):
        report.emulate_media(forced_colors=forced)
        ink = report.evaluate("getComputedStyle(document.body).color")
        assert report.evaluate("getComputedStyle(document.querySelector('.tree text')).fill") == ink
    report.emulate_media(media="print", forced_colors="none")
    assert not is_dark(report)
