import csv
import json
import re

import pytest

from wsd.own_text.induction import induce
from wsd.own_text.tagging import tag

HOSTILE = '=HYPERLINK("x") 🦩 </script><img src=x onerror=alert(1)> <!-- {{ 7*7 }} the crane left its nest.'


@pytest.fixture(scope="module")
def induced(texts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "<b>.txt").write_text(f"{HOSTILE}\n\nIt was a crane.\n", encoding="utf-8")
    return induce([folder / "<b>.txt", texts], ["crane", "seal", "<i>zeppelin"], folder / "out")


@pytest.fixture
def page(browser_page, induced):
    browser_page.goto(induced.page.as_uri())
    assert "<i>zeppelin" in browser_page.inner_text("table")
    with browser_page.expect_navigation():
        browser_page.get_by_role("link", name="crane").click()
    return browser_page


def shown(page):
    return int(page.inner_text("#count").split()[0].replace(",", ""))


def test_the_concordance_filters_searches_and_sorts(page, induced):
    lines = induced.occurrences.query("word == 'crane'")
    birds = lines[lines.sense == "bird"]
    assert page.locator("article").count() == 2
    assert shown(page) == len(lines)
    page.select_option("#sense", label="bird")
    assert shown(page) == len(birds)
    assert set(page.locator(".line .name").all_inner_texts()) == {"bird"}
    page.fill("#search", "MARSH")
    assert 0 < shown(page) == birds.text.str.contains("marsh", case=False).sum()
    page.click("#undecided button")
    assert page.locator(".kwic").all_text_contents() == ["It was a crane."]
    page.select_option("#sense", label="bird")
    page.select_option("#order", "doubtful")
    page.locator(".line").first.click()
    page.keyboard.press("ArrowDown")
    assert page.text_content("#detail p") == birds.sort_values("confidence").text.iloc[1]


def test_the_tree_zooms_and_leads_to_a_words_lines(page):
    fitted = page.get_attribute("#tree", "viewBox")
    page.click("#zoom-in")
    assert page.get_attribute("#tree", "viewBox") != fitted
    page.click("#zoom-fit")
    page.locator("#tree text", has_text="flock").click()
    assert 1 < shown(page) < 20
    page.locator(".line").first.click()
    assert "flock" in page.text_content("#detail p").lower()


def test_markup_stays_text_and_the_deciding_word_is_marked(page):
    page.locator(".line").first.click()
    assert page.text_content("#detail p") == HOSTILE
    assert "<b>.txt, line 1" in page.text_content("#detail span")
    assert page.locator("#detail mark").all_text_contents() == ["nest"]
    assert page.locator("#detail b").all_text_contents() == ["crane"]
    assert page.locator("img").count() == 0


def test_the_export_is_safe_and_serves_as_examples(page, induced, tmp_path):
    page.locator("article", has_text="flock").get_by_role("textbox").fill("@fowl")
    page.select_option("#sense", label="@fowl")
    with page.expect_download() as download:
        page.click("#export")
    download.value.save_as(tmp_path / "lines.csv")
    with (tmp_path / "lines.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == shown(page)
    assert rows[0]["text"] == f"'{HOSTILE}"
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row.values())
    tagged = tag(induced.page.parent / "crane", tmp_path / "lines.csv", examples=tmp_path / "lines.csv")
    assert set(zip(tagged.sense, tagged.induced_sense, strict=True)) == {("@fowl", "bird")}


def test_fifty_thousand_lines_make_no_more_rows_than_fit(browser_page, crane, tmp_path):
    before, data, after = re.split(r'(?<="application/json">)(.*?)(?=</script>)', crane.page.read_text())
    data = json.loads(data)
    data["lines"] = (data["lines"] * 800)[:50_000]
    (tmp_path / "long.html").write_text(before + json.dumps(data) + after)
    browser_page.goto((tmp_path / "long.html").as_uri())
    assert shown(browser_page) == 50_000
    browser_page.evaluate("lines.scrollTop = lines.scrollHeight; lines.onscroll()")
    assert browser_page.locator(".line").count() < 60
    browser_page.locator(".line").last.click()
    assert browser_page.text_content("#detail p") == crane.occurrences.text[49_999 % 66]
