import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bengali_kg.workbench.app import STATIC
from tests.browser import is_dark, overflowing
from tests.helpers import query

CATFISH, FISH = 900044, 900040
MARKUP = '<img src=x onerror="alert(1)">'
GLANCE = 200  # milliseconds. The page takes a quicker answer for a slip of the finger

expect.set_options(timeout=60_000)


@pytest.fixture
def bench(serve, complete):
    return serve(complete, "--reviewer=a")


def answer(page, act):
    """Does `act` to the proposal in view, and waits for another."""
    sentence = page.locator("h1").inner_text()
    page.wait_for_timeout(GLANCE)
    act()
    expect(page.locator("h1")).not_to_have_text(sentence)
    return sentence


def test_a_queue_is_reviewed_by_keys_alone(serve, complete, page):
    page.goto(serve(complete).url)
    page.get_by_label("Name").fill("a")
    page.keyboard.press("Enter")
    expect(page.locator(".card")).to_contain_text("Hindi")

    on_a_bengali_layout = {"key": "ৃ", "code": "KeyA"}
    answer(page, lambda: page.dispatch_event("main", "keydown", on_a_bengali_layout))
    expect(page.get_by_role("status")).to_contain_text("Saved")
    skipped = answer(page, lambda: page.keyboard.press("s"))
    page.keyboard.press("n")
    page.keyboard.type("rare")
    page.keyboard.press("Enter")
    rejected = answer(page, lambda: page.keyboard.press("r"))
    assert query(complete, "SELECT verdict, note FROM decisions ORDER BY id") == [("accept", None), ("reject", "rare")]

    page.reload()
    assert answer(page, lambda: page.keyboard.press("z")) not in (skipped, rejected)
    expect(page.locator("h1")).to_have_text(rejected)

    def choose_fish():
        page.keyboard.press("f")
        page.get_by_role("searchbox").fill("মাছ")
        page.keyboard.press("Enter")

    answer(page, choose_fish)
    assert query(complete, "SELECT synset_id FROM edits")[-1] == (FISH,)


def test_a_digit_takes_another_candidate(bench, complete, page):
    page.goto(f"{bench.url}/review/links")
    second = page.get_by_role("listitem").nth(1).get_by_role("link").get_attribute("href")
    answer(page, lambda: page.keyboard.press("2"))
    [(tail_id, rank)] = query(complete, "SELECT tail_id, rank FROM accepted_links NATURAL JOIN runners_up")
    assert (f"/synset/{tail_id}", rank) == (second, 2)


def test_a_double_click_answers_once_and_a_lost_server_is_named(bench, complete, page):
    page.goto(f"{bench.url}/review/links")
    answer(page, page.get_by_role("button", name="Accept").dblclick)
    bench.kill()
    sentence = page.locator("h1").inner_text()
    page.wait_for_timeout(GLANCE)
    page.keyboard.press("r")
    expect(page.get_by_role("alert")).to_contain_text("server")
    expect(page.locator("h1")).to_have_text(sentence)
    assert query(complete, "SELECT verdict FROM decisions") == [("accept",)]
    bench.start()
    answer(page, lambda: page.keyboard.press("r"))
    assert query(complete, "SELECT verdict FROM decisions ORDER BY id") == [("accept",), ("reject",)]


def test_browsing_editing_and_placing_a_word(bench, complete, page):
    page.goto(f"{bench.url}/browse")
    page.get_by_role("searchbox").fill("মাগুর মাছ")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{bench.url}/synset/{CATFISH}")
    page.get_by_label("Kind").select_option("change_gloss")
    page.get_by_role("textbox", name="Gloss").fill(MARKUP)
    page.get_by_label("Note").fill(MARKUP)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".card p")).to_have_text(MARKUP)
    assert not page.locator("main img").count()

    page.get_by_role("link", name="Browse").click()
    page.get_by_label("Word", exact=True).fill("পাবদা মাছ")
    page.keyboard.press("Enter")
    page.get_by_role("listitem").filter(has_text="is a kind of").get_by_role("button").first.click()
    expect(page.locator("h3")).to_have_text("পাবদা মাছ")
    assert query(complete, "SELECT tail_id FROM links_of('পাবদা মাছ')") == [(FISH,)]

    page.get_by_role("link", name="Progress").click()
    expect(page.locator("h1")).to_contain_text("2 applied")
    with page.expect_download() as download:
        page.get_by_role("button", name="WN-LMF").click()
    assert Path(download.value.path()).read_bytes().startswith(b"PK")


@pytest.mark.usefixtures("with_moves")
def test_it_fits_a_phone_in_the_dark_and_in_bengali(bench, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.goto(bench.url)
    page.get_by_role("button", name="বাংলা").click()
    expect(page.get_by_role("button", name="English")).to_be_visible()
    for address in ("review/words", "review/moves", "review/findings", "browse", f"synset/{FISH}", "progress"):
        page.goto(f"{bench.url}/{address}")
        page.locator(".card, .list li, table").first.wait_for()
        assert overflowing(page) == []
    assert is_dark(page)
    assert f"{bench.url}/font/NotoSansBengali.woff2" in asked
    assert all(url.startswith(bench.url) for url in asked)


def test_every_english_label_has_a_bengali_one():
    english, bengali = (json.loads((STATIC / f"labels/{name}.json").read_bytes()) for name in ("en", "bn"))
    assert english.keys() <= bengali.keys()
