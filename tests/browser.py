"""Chromium, for the tests of the report and of the workbench."""

import shutil

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]

# Elements that reach past the page's right edge, or that hide some of their content.
_OVERFLOWING = """() => [...document.querySelectorAll("html, body *")].filter((element) => {
    const clips = getComputedStyle(element).overflowX !== "visible" && !element.matches("input, select, svg");
    const hides = clips && element.scrollWidth > element.clientWidth + 1;
    return hides || element.getBoundingClientRect().right > innerWidth + 1;
}).map((element) => element.outerHTML.slice(0, 80))"""


def launch(playwright):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    return playwright.chromium.launch(executable_path=chromium, args=QUIET)


def overflowing(page):
    return page.evaluate(_OVERFLOWING)


def is_dark(page):
    red, *_ = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g)")
    return int(red) < 100
