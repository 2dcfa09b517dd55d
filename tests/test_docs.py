"""The manual's examples run, its commands parse and its links lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
import typer
from IPython.core.interactiveshell import InteractiveShell

import clankie
from clankie.cli import app
from clankie.contracts import Mode, RefusalCode, StopReason
from clankie.contracts.actions import CATALOGUE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pages_with("python")
def test_python_examples_run(page, rom):
    names = {}
    for block in blocks(page, "python"):
        for name in re.findall(r'"(\w+)\.gba"', block):
            if not Path(f"{name}.gba").exists():
                Path(f"{name}.gba").symlink_to(rom(name))
        exec(compile(block, str(page), "exec"), names)


@pages_with("pycon")
def test_sessions_print_what_they_show(page):
    session = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0


@pages_with("ipython")
def test_prompt_examples_run(page, tmp_path):
    shell = InteractiveShell(ipython_dir=str(tmp_path), user_ns={"game": clankie.open()})
    shell.run_cell("%load_ext clankie.repl\nemu = game.emulator").raise_error()
    for line in "".join(blocks(page, "ipython")).splitlines():
        shell.run_cell(line).raise_error()


@pages_with("sh")
def test_commands_parse(page):
    for line in "".join(blocks(page, "sh")).splitlines():
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)
        if words[:1] == ["clankie"]:
            while hasattr(command, "commands"):
                words = words[1:]
                command = command.commands[words[0]]
            assert command.make_context(words[0], words[1:]).args == []


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_manual_has_the_whole_vocabulary():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    parameters = {name for action in CATALOGUE.values() for name in action.model_fields}
    words = [*CATALOGUE, *parameters, *StopReason, *RefusalCode, *Mode]
    assert [word for word in words if f"`{word}`" not in manual] == []
