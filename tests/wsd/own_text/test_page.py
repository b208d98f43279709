import csv
import json
import random
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from wsd.own_text.induction import induce
from wsd.own_text.tagging import tag

HOSTILE = '=HYPERLINK("x") 🦩 </script><img src=x onerror=alert(1)> <!-- {{ 7*7 }} the crane left its nest.'
SPELLINGS = "The crane’s nest, ёлка in Russian, by a café at the за\u0301мок (marsh)."
LONG = f"{'Nothing of note happened there at all. ' * 12}Then a crane flew over the marsh."
WIDE, NARROW = {"width": 1280, "height": 900}, {"width": 360, "height": 640}


@pytest.fixture(scope="module")
def induced(texts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "<b>.txt").write_text("\n\n".join([HOSTILE, "It was a crane.", SPELLINGS, LONG]), encoding="utf-8")
    sources = [folder / "<b>.txt", texts / "crane.txt", texts / "seal.txt"]
    return induce(sources, ["crane", "seal", "<i>zeppelin"], folder / "out", senses=2)


@pytest.fixture(scope="module")
def lines(induced):
    return induced.occurrences.query("word == 'crane'")


@pytest.fixture(scope="module")
def names(induced):
    """Those of the page's senses 1 and 2."""
    return induced.senses.query("word == 'crane'").sense.tolist()


@pytest.fixture
def page(browser_page, induced):
    browser_page.goto((induced.page.parent / "crane/senses.html").as_uri())
    return browser_page


def shown(page):
    return int(page.inner_text("#count").split()[0].replace(",", ""))


def card_names(page):
    return [field.input_value() for field in page.locator(".sense input").all()]


def downloaded(page, button, path):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(path)
    return path


def exported(page, folder):
    with downloaded(page, "#export", folder / "lines.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def is_on_screen(page, selector):
    box, size = page.locator(selector).bounding_box(), page.viewport_size
    return 0 <= box["y"] <= size["height"] - box["height"] + 1 and 0 <= box["x"] <= size["width"] - box["width"]


def test_the_concordance_filters_searches_and_sorts(page, lines, names, tmp_path):
    first = lines[lines.sense == names[0]]
    assert card_names(page) == names and shown(page) == len(lines)
    page.select_option("#sense", label=names[0])
    assert shown(page) == len(first)
    assert set(page.locator("#rows .name bdi").all_inner_texts()) == {names[0]}
    page.select_option("#order", "doubtful")
    expected = first.round(4).sort_values("confidence", kind="stable")
    assert [row["id"] for row in exported(page, tmp_path)] == expected.id.tolist()

    page.select_option("#sense", label="all")
    page.select_option("#order", "right")
    page.fill("#search", "CRANE w")
    following = [row["right"].split()[0].strip(",.") for row in exported(page, tmp_path) if row["right"][:2] == " w"]
    assert len(set(following)) > 2 and following == sorted(following)
    assert shown(page) == lines.text.str.contains("crane w", case=False).sum()


def test_search_marks_its_matches_however_they_are_spelt(page):
    for query, match in {
        "crane's nest": "crane’s nest",
        "ЕЛКА": "ёлка",
        "cafe\u0301": "café",
        "замок  (m": "за\u0301мок (m",
    }.items():
        page.fill("#search", query)
        assert shown(page) == 1
        page.click("#rows .line")
        for place in ("#detail", "#rows .kwic"):
            assert "".join(page.locator(f"{place} mark").all_text_contents()) == match


def test_markup_stays_text_and_the_deciding_word_is_marked(page, induced, lines):
    page.locator("#rows .line").first.click()
    assert page.text_content("#detail p") == lines.text.iloc[0] == HOSTILE
    assert "<b>.txt, line 1" in page.text_content("#detail span")
    assert "nest" in page.locator("#detail .deciding").all_text_contents()
    assert page.locator("#detail b").all_text_contents() == ["crane"]
    assert page.locator("img").count() == 0
    page.get_by_role("link", name="All words").click()
    assert "<i>zeppelin" in page.inner_text("table")


def test_every_edit_survives_a_reload_and_back_and_is_exported(page, lines, names, tmp_path):
    page.focus("#lines")
    press(page, "ArrowDown", "Shift+ArrowDown")
    page.click("#move-new")
    page.keyboard.type("odd")
    page.click("#merge-1")
    page.locator("#dialog").get_by_role("button", name=names[0]).click()
    page.locator("#rows .line").nth(2).click()
    press(page, "0")
    page.fill("#name-0", "@usual")  # Still being typed.
    expected = ["odd", "odd", "", *np.where(lines.sense[3:].isna(), "", "'@usual")]

    def leave_and_come_back():
        page.get_by_role("link", name="All words").click()
        page.go_back()

    for come_back in (page.reload, leave_and_come_back):
        come_back()
        assert card_names(page) == ["@usual", "odd"]
        rows = exported(page, tmp_path)
        assert [row["sense"] for row in rows] == expected
        assert [row["checked"] for row in rows] == ["yes"] * 3 + ["no"] * (len(lines) - 3)
        assert [row["induced_sense"] for row in rows] == lines.sense.fillna("").tolist()
        assert [row["page_sense"] for row in rows] == np.where(lines.sense.isna(), "", "'@usual").tolist()
        assert json.loads(rows[0]["renamed_senses"]) == dict.fromkeys(names, "@usual")
        assert page.locator("#tree .branch").all_text_contents() == ["@usual", "odd"]
    for _ in range(5):
        page.click("#undo")
    assert card_names(page) == names and page.is_disabled("#undo")
    assert [row["sense"] for row in exported(page, tmp_path)] == lines.sense.fillna("").tolist()


def test_two_senses_cannot_share_a_name_or_have_none(page, names):
    for name in ("", names[1]):
        page.fill("#name-0", name)
        press(page, "Enter")
        assert card_names(page) == names
    assert "Merge" in page.inner_text("#said")


def test_edits_reach_another_tab_and_a_copy_but_not_another_word(page, induced, names, tmp_path):
    other = page.context.new_page()
    other.goto(page.url)
    page.fill("#name-0", "</script>")
    other.locator("#tree").get_by_text("</script>").wait_for()
    other.goto((induced.page.parent / "seal/senses.html").as_uri())
    assert "</script>" not in card_names(other)

    copy = downloaded(page, "#save-copy", tmp_path / "copy.html")
    page.click("#start-again")
    page.locator("#dialog").get_by_role("button", name="Discard").click()
    assert card_names(page) == names
    page.goto(copy.as_uri())
    assert card_names(page) == ["</script>", names[1]]


def test_a_browser_that_cannot_store_edits_says_so(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('full') } }")
    assert page.is_hidden("#not-kept")
    page.fill("#name-0", "mine")
    assert "Save a copy" in page.inner_text("#not-kept") and "kept" not in page.inner_text("#kept")


def test_the_export_is_safe_and_goes_back_in_as_examples(page, induced, lines, tmp_path):
    page.fill("#name-0", "@first")
    page.fill("#search", "marsh")
    page.focus("#lines")
    press(page, "Control+a")
    page.click("#move-new")
    page.keyboard.type("of marshes")
    page.fill("#search", "")
    rows = exported(page, tmp_path)
    assert rows[0]["text"] == f"'{HOSTILE}"
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row.values())

    tagged = tag(induced.page.parent / "crane", tmp_path / "lines.csv", examples=tmp_path / "lines.csv")
    assert {"@first", "of marshes"} < set(tagged.sense)
    assert set(tagged.sense[tagged.text.str.contains("marsh")]) == {"of marshes"}


def test_everything_works_by_keyboard_and_nothing_traps_it(page, lines, names):
    press(page, "Tab", "Enter", "End")
    assert page.text_content("#detail p") == lines.text.iloc[-1]
    press(page, "Home", "PageDown", "2", "ArrowUp", "Enter")
    page.check("#only-checked")
    assert shown(page) == 2 and page.locator("#rows .name bdi").nth(1).inner_text() == names[1]
    page.focus("#lines")
    press(page, "Control+z", "ArrowDown")
    assert shown(page) == 1

    page.focus("#undo")
    stops = []
    while len(stops) < 60 and (stop := page.evaluate("document.activeElement.closest('[id]')?.id")):
        stops.append(stop)
        press(page, "Tab")
    assert len(stops) < 35 and {"name-0", "merge-1", "tree", "search", "export", "lines", "move-0"} < set(stops)

    page.locator("#tree [role=button]").first.focus()
    press(page, "ArrowDown")
    assert page.is_visible("#tip")
    holding = int(page.inner_text("#tip").split()[1])
    press(page, "Enter")
    assert shown(page) == holding and page.evaluate("document.activeElement.id") == "lines"


def test_moving_a_line_out_of_the_filter_opens_the_next(page, lines, names):
    page.click("#show-0")
    press(page, "ArrowDown", "2")
    assert page.text_content("#detail p") == lines.text[lines.sense == names[0]].iloc[1]


@pytest.mark.parametrize("size", [WIDE, NARROW])
def test_the_layout_holds_and_an_opened_paragraph_is_on_the_screen(page, size):
    page.set_viewport_size(size)
    page.fill("#name-0", "a very long name " * 6)
    boxes = page.evaluate("[...document.querySelectorAll('#tree text')].map(one => one.getBoundingClientRect())")
    assert len(boxes) > 20 and min(box["height"] for box in boxes) > 11
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        assert across <= 0 or min(one["bottom"], other["bottom"]) <= max(one["top"], other["top"])
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]

    page.evaluate("document.getElementById('row-3').scrollIntoView({block: 'end'})")
    page.click("#row-3")
    assert page.text_content("#detail p").endswith("flew over the marsh.")
    assert all(is_on_screen(page, part) for part in ("#row-3", "#detail", "#detail b"))
    assert page.locator("#detail b").bounding_box()["y"] < page.locator("#move").bounding_box()["y"]


def test_the_tree_follows_a_drag_which_is_no_click(page, lines):
    fitted = page.locator("#tree").bounding_box()["width"]
    for _ in range(5):
        page.click("#zoom-in")
    word = page.locator("#tree .root text")
    word.hover()
    before = word.bounding_box()
    x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
    page.mouse.down()
    page.mouse.move(x - 60, y - 40, steps=4)
    page.mouse.up()
    after = word.bounding_box()
    assert (after["x"] - before["x"], after["y"] - before["y"]) == pytest.approx((-60, -40), abs=2)

    hub = page.locator("#tree .hub text").first
    hub.hover()
    assert is_on_screen(page, "#tip")
    box = hub.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + 12, box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    assert shown(page) == len(lines)
    page.click("#zoom-fit")
    assert page.locator("#tree").bounding_box()["width"] == pytest.approx(fitted)
    hub.click()
    assert 1 < shown(page) < len(lines) and page.is_hidden("#tip")


# Machado, Oliveira and Fernandes (2009), on linear RGB: whole sight, protanopia and deuteranopia.
SIGHTS = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
]


def test_senses_differ_in_colour_for_every_sight_and_carry_their_number(page):
    for _ in range(7):
        page.click("#add")
    badges = page.locator(".sense .badge")
    assert badges.all_inner_texts() == list("123456789")
    colours = badges.evaluate_all("all => all.map(one => getComputedStyle(one).backgroundColor.match(/\\d+/g))")
    linear = (np.array(colours[:8], dtype=float) / 255) ** 2.2
    for sight in SIGHTS:
        seen = 255 * (linear @ np.transpose(sight)).clip(0, 1) ** (1 / 2.2)
        assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 45


def test_right_to_left_lines_run_from_the_right_and_one_sense_is_said(browser_page, tmp_path):
    words, draw = (
        ["ספר", "בית", "ילד", "עיר", "דרך", "שמש", "לחם", "מים", "חלון", "שולחן", "כלב", "חתול", "גשם", "רוח"],
        random.Random(0),
    )
    paragraphs = [" ".join(["NASA", *draw.sample(words, 4), "עין", *draw.sample(words, 4)]) for _ in range(30)]
    (tmp_path / "text.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
    page = browser_page
    page.goto(
        induce(tmp_path / "text.txt", "עין", tmp_path / "out", language="he", senses=1, keep_all=True).page.as_uri()
    )
    page.click("#row-0")
    before, target, after = (part.bounding_box()["x"] for part in page.locator("#row-0 .kwic > *").all())
    assert before > target > after and page.get_attribute("#detail p", "dir") == "rtl"
    assert "shows one sense" in page.inner_text("#one-sense") and page.is_visible("#one-sense")
    page.click("#add")
    assert page.is_hidden("#one-sense")


def test_only_the_rows_in_view_exist(page, lines):
    assert page.locator("#rows .line").count() < 45 < len(lines)
    page.evaluate("document.getElementById('lines').scrollTop = 1e6")
    page.click(f"#row-{len(lines) - 1}")
    assert page.text_content("#detail p") == lines.text.iloc[-1]


@pytest.fixture(scope="module")
def by_year(sample, tmp_path_factory):
    """The senses of crane change with the year, and those of seal do not."""
    folder, crane, seal = tmp_path_factory.mktemp("years"), sample["crane"], sample["seal"]
    years = np.where(crane.senses == crane.senses.iloc[0], 900, 1990 + np.arange(len(crane)) % 2)
    names = [f"Last spring we had dinner with Professor Crane {place}." for place in ("and her dog", "in the old town")]
    table = pd.DataFrame(
        {
            "text": [*crane.text, *seal.text, *names],
            "year": [*years, *np.resize([900, 1990, 1991], len(seal) + len(names))],
        }
    )
    table.assign(genre=np.resize(["<b>news", "=fiction", None], len(table))).to_csv(folder / "a.csv", index=False)
    return induce(folder / "a.csv", ["seal", "crane"], folder / "out", senses=2, by="year")


def test_the_index_ranks_words_and_the_groups_are_the_tables_until_they_are_edited(browser_page, by_year):
    page, groups = browser_page, by_year.groups.query("word == 'crane'")
    page.goto(by_year.page.as_uri())
    assert page.locator("tbody th").all_inner_texts() == ["crane", "seal"]
    assert page.locator(".distance").all_inner_texts() == [f"{distance:.2f}" for distance in by_year.changes.distance]
    page.set_viewport_size(NARROW)
    assert page.evaluate("document.documentElement.scrollWidth") == NARROW["width"]

    page.get_by_role("link", name="crane").click()
    assert page.locator("#groups tbody th").all_inner_texts() == ["900", "1990", "1991"]
    assert page.evaluate("document.documentElement.scrollWidth") == NARROW["width"]
    assert page.inner_text("#change b") == f"{by_year.changes.distance[0]:.2f}"
    drawn = page.locator("#groups button").evaluate_all(
        "all => all.map(one => ['--share', '--low', '--high'].map(end => parseFloat(one.style.getPropertyValue(end))))"
    )
    stored = groups.set_index(["group", "sense"]).loc[list(product([900, 1990, 1991], card_names(page)))]
    assert np.array(drawn) == pytest.approx(100 * stored[["share", "low", "high"]].to_numpy(), abs=1e-3)

    largest = int(stored["size"].argmax())
    page.locator("#groups button").nth(largest).click()
    assert shown(page) == stored["size"].max()
    press(page, "Control+a", "21"[largest % 2])
    assert page.locator("#groups button b").nth(largest).inner_text() == "0%"


def test_columns_are_shown_filtered_sorted_and_exported_and_names_stand_apart(browser_page, by_year, tmp_path):
    page, lines = browser_page, by_year.occurrences.query("word == 'crane'")
    page.goto((by_year.page.parent / "crane/senses.html").as_uri())
    shares = by_year.senses.query("word == 'crane'").share
    assert page.locator(".sense .share").all_inner_texts() == [f"{int(100 * share + 0.5)}%" for share in shares]
    assert page.locator("#row-0 .column").all_inner_texts() == [str(lines.year.iloc[0]), "<b>news"]

    page.select_option("#column", label="genre")
    page.select_option("#value", label="=fiction")
    page.select_option("#order", label="year")
    expected = lines[lines.genre == "=fiction"].sort_values("year", kind="stable")
    rows = [(row["id"], row["year"], row["genre"]) for row in exported(page, tmp_path)]
    assert rows == [(line.id, str(line.year), "'=fiction") for line in expected.itertuples()]

    page.locator("#apart span", has_text="Proper names").get_by_role("button").click()
    assert [(row["form"], row["sense"], row["is_name"]) for row in exported(page, tmp_path)] == [
        ("Crane", "", "yes")
    ] * 2
