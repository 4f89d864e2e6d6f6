import re

import httpx
import pytest
from lxml import html

from bengali_kg.report.server import serve_report
from tests.helpers import bengali_kg, edit, query

MARKUP = '<script>alert("x")</script>&amp;'


def page_of(warehouse):
    return html.fromstring((warehouse / "report.html").read_text("utf-8"))


def test_the_report_is_linked_from_the_run_and_needs_nothing_else(default_run):
    warehouse, result = default_run
    assert result.stdout.endswith(f"Report: {(warehouse / 'report.html').as_uri()}\n")
    page = page_of(warehouse)
    assert {link[:5] for *_, link, _ in page.iterlinks() if not link.startswith("#")} == {"data:"}
    assert all(page.get_element_by_id(anchor[1:]) is not None for anchor in page.xpath("//nav/a/@href"))
    assert len(page.xpath("//img")) == 6


def test_the_report_says_what_the_views_say(default_run):
    warehouse, _ = default_run
    page = page_of(warehouse)
    text = " ".join(page.text_content().split())
    assert "Synsets56636,346" in text
    assert "model-written" in text
    for (mrr,) in query(warehouse, "SELECT mrr FROM evaluation_summary"):
        assert f"{mrr:.3f} ±" in text
    [(evidence, tail)] = query(warehouse, "SELECT evidence, tail_id FROM suggestions ORDER BY confidence DESC LIMIT 1")
    assert evidence in page.xpath("//h2[@id='suggestions']/following::li")[0].text_content()
    assert f"({tail}, noun), under " in page.xpath("//h2[@id='suggestions']/following::li")[0].text_content()
    [(count,)] = query(
        warehouse, "SELECT count(*) FROM common_words WHERE place <= 1000 AND word IN (SELECT word FROM senses)"
    )
    has, *with_proposals = (int(cell.text) for cell in page.xpath("//td[.='1,000 words']/following-sibling::td"))
    assert count <= has < min(with_proposals)
    # As text, which the browser shapes, and not as outlines.
    centre, *around = (node.text for node in page.xpath("//svg//text"))
    assert {word for (word,) in query(warehouse, "SELECT tail_words[1] FROM links_of(?)", centre)} & set(around)


def test_the_report_opens_with_what_was_found_and_defines_its_rows(default_run):
    page = page_of(default_run[0])
    lessons, terms = (page.xpath(path)[0].text_content() for path in ("//dl", "//dl[@id='terms']"))
    [(words,)] = query(default_run[0], "SELECT count(*) FROM word_suggestions")
    assert f"{words} words are proposed" in lessons
    assert re.search("(hole|complex) ties with (hole|complex)", lessons)
    assert re.search("ranker beats", lessons)
    assert "the paper has" not in lessons  # whose figures are not for the sample
    assert all(model in terms for (model,) in query(default_run[0], "SELECT model FROM evaluation_summary"))


def test_an_update_shows_in_the_report_as_text_and_without_local_paths(complete, sample_copy):
    edit(sample_copy / "synsets/all.bengali", "অস্তিত্ব আছে", MARKUP)
    assert bengali_kg("run", "--source", sample_copy, "--warehouse", complete).returncode == 0
    page = page_of(complete)
    assert "Release 2" in page.text_content()
    assert MARKUP in page.text_content()
    assert not page.xpath("//script")
    assert str(sample_copy.parent) not in page.text_content()


@pytest.mark.parametrize("other", ["settings.toml", "history/releases.jsonl", ""])
def test_the_server_gives_the_report_and_nothing_else(default_run, other):
    report = default_run[0] / "report.html"
    url = httpx.URL(serve_report(report, "127.0.0.1"))
    assert httpx.get(url, trust_env=False).content == report.read_bytes()
    assert httpx.get(url.copy_with(path=f"/{other}"), trust_env=False).status_code == 404
