import sys

import pytest

from clankie import ClankieError
from clankie.minds import load_mind

SOURCE = """
class Idle:
    def decide(self, view):
        return {"kind": "flee"}

class Needy(Idle):
    def __init__(self, key): ...

idle = Idle()
"""


@pytest.fixture(autouse=True)
def _module_in_the_working_directory(tmp_path, monkeypatch):
    (tmp_path / "own_minds.py").write_text(SOURCE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("own_minds", None)


@pytest.mark.parametrize("name", ["own_minds:Idle", "own_minds:idle"])
def test_a_class_or_an_instance_loads(name):
    assert load_mind(name).decide(None) == {"kind": "flee"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("explorar", "use explorer, guide, random, anthropic:MODEL, openai:MODEL or module:object"),
        ("absent:Idle", "No module named 'absent'"),
        ("own_minds:Busy", "no attribute 'Busy'"),
        ("own_minds:Needy", "cannot make the mind"),
        ("os:sep", r"no method decide\(view\)"),
        (None, "not a mind"),
    ],
)
def test_what_is_no_mind_is_explained(name, cause):
    with pytest.raises(ClankieError, match=cause):
        load_mind(name)
