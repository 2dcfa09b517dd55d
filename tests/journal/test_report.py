import base64
import re
import shutil

import pytest

import clankie
from browsing import HOSTILE, expect, fits_a_phone, tab
from builders import read_journal
from clankie.journal import screenshots
from clankie.journal.reader import Reader
from clankie.journal.report import write_report
from originals import header, rejected, summary, turn, write


@pytest.fixture(scope="module")
def page():
    with tab() as page:
        yield page


@pytest.fixture
def visit(page, tmp_path):
    def open_report(journal):
        write_report(Reader(journal), report := tmp_path / "elsewhere" / "report.html")
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        assert requests == [report.as_uri()]

    return open_report


def test_a_run_has_its_pictures_plots_and_milestones(page, visit, tmp_path):
    run = clankie.play(seed=1, journal_dir=tmp_path)
    visit(run.journal)
    stored = len(list(tmp_path.rglob("*.png")))
    widths = page.eval_on_selector_all("#timeline img", "all => all.map(img => img.naturalWidth)")
    assert len(widths) >= stored > 20
    assert set(widths) == {240}
    expect(page.locator("#plots h3")).to_have_text(["Progress", "Cost in time"])
    expect(page.locator("#milestones td:first-child")).to_have_text(run.milestones)
    expect(page.locator("#count")).to_have_text(f"{run.turns} turns")
    assert fits_a_phone(page)


def test_turns_are_filtered_paged_and_linked_to(page, visit, tmp_path):
    usage = {"inputTokens": 100, "outputTokens": 10, "estimatedCostUsd": 0.01}
    turns = [turn(number, usage=usage) for number in range(600)]
    turns[5] = turn(5, monologue="A Pokémon!")
    turns[550] = rejected(550)
    for number in (20, 21, 22):
        turns[number] = turn(number, signals={"stalledForTurns": number})
    visit(write(tmp_path / "run.jsonl", header(), *turns))
    shown = page.locator("#turns li:visible")
    expect(page.locator(".masthead")).to_contain_text("no summary")
    expect(page.locator("#figures")).to_contain_text("$5.95")
    expect(page.locator("#plots h3")).to_contain_text(["tokens", "dollars"])
    expect(page.locator("#stalls td")).to_have_text(["no new tile for 22 turnstown/lab", "20–22"])
    expect(shown).to_have_count(200)
    page.click("#more")
    expect(shown).to_have_count(400)
    page.select_option("#kind", "rejected")
    expect(page.locator("#count")).to_have_text("1 of 600 turns")
    page.select_option("#kind", "")
    page.fill("#search", "POKEMON")
    expect(shown).to_have_id("turn-5")
    page.click("#refusals a")
    expect(page.locator("#turn-550")).to_be_in_viewport()


def test_text_stays_text(page, visit, tmp_path):
    names = ("monologue", "objective", "effect", "interjection", "reply", "speak")
    line = rejected(0, {"kind": HOSTILE}, milestones=[HOSTILE], **dict.fromkeys(names, HOSTILE))
    line["turn"]["detail"] = f"failed:{HOSTILE}"
    head = header(title=HOSTILE, mind=HOSTILE, runId=HOSTILE)
    ending = summary(1, outcome=HOSTILE) | {"error": HOSTILE}
    visit(write(tmp_path / "run.jsonl", head, line, turn(1), "torn\n", ending))
    assert page.title() == f"{HOSTILE} · Clankie"
    assert page.inner_text("#turn-0").count(HOSTILE) == 8
    assert page.locator("img").count() == page.locator("b:text-is('bold')").count() == 0
    expect(page.locator("#damage")).to_contain_text("line 4")


def test_a_replay_draws_the_milestones_that_have_no_screenshot(tmp_path, monkeypatch):
    def pictures():
        write_report(Reader(run.journal), tmp_path / "report.html")
        html = (tmp_path / "report.html").read_text("utf-8")
        found = re.findall(r'base64,([^"]*)" alt="The screen after turn (\d+)', html)
        return {int(number): base64.b64decode(png) for png, number in found}

    run = clankie.play(seed=1, until="starter", journal_dir=tmp_path)
    stored = pictures()
    monkeypatch.setattr(screenshots, "MAX_TURN_SCREENSHOTS", 1)
    run = clankie.play(seed=1, until="starter", journal_dir=tmp_path)
    shutil.rmtree(tmp_path / ".screenshots")
    reached = [
        line["turn"] for line in read_journal(run.journal)[1:-1] if line["turn"]["milestones"]
    ]
    assert len(reached) == 2
    drawn = pictures()
    assert [drawn[play["turn"]] for play in reached] == [stored[play["turn"]] for play in reached]
