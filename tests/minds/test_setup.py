"""Making a setup sends nothing, so these tests reach no server."""

import importlib.util

import pytest

from clankie import ClankieError
from clankie.run.mind_setup import MindSetup

LOCAL = "http://127.0.0.1:1/v1"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"base_url": None}, "set OPENAI_API_KEY"),
        ({"base_url": "localhost:8080"}, "looks like"),
        ({"base_url": "http://127.0.0.1:port"}, "looks like"),
        ({"base_url": ""}, "looks like"),
        ({"base_url": "http://me:hunter2@127.0.0.1"}, "no password"),
        ({"base_url": "http://127.0.0.1?key=hunter2"}, "no password"),
        ({"price": "3"}, "IN,OUT"),
        ({"price": "nan,1"}, "IN,OUT"),
        ({"price": "-1,1"}, "IN,OUT"),
        ({"timeout": 0}, "above 0"),
        ({"sight": "smell"}, "both, text or picture"),
        ({"params": "[1]"}, "JSON object"),
        ({"params": "{'a': 1}"}, "JSON object"),
        ({"params": {"stream": True}}, "cannot set stream"),
        ({"prompt": "absent.txt"}, "cannot read 'absent.txt'"),
        ({"prompt": 3}, "must be a path"),
        ({"voice": "openai:"}, "name a model"),
        ({"voice": "anthropic:other"}, "set ANTHROPIC_API_KEY"),
        ({"voice": "guide"}, "no voice is called"),
        ({"voice": "os:sep"}, r"no method comment\(moment\)"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(ClankieError, match=cause) as refusal:
        MindSetup("openai:model", None, {"base_url": LOCAL, **options})
    assert "hunter2" not in str(refusal.value)


def test_a_mangled_key_is_refused_without_being_shown(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2\nmore")
    with pytest.raises(ClankieError, match=r"^OPENAI_API_KEY holds characters that no key has$"):
        MindSetup("openai:model", None, {"base_url": LOCAL})


def test_a_missing_sdk_gives_the_install_command(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ClankieError, match=r"needs openai: pip install .*\[llm\]"):
        MindSetup("openai:model", None, {"base_url": LOCAL})


def test_another_model_as_the_voice_shares_the_server_but_not_the_price():
    setup = MindSetup(
        "openai:big", None, {"base_url": LOCAL, "price": "1,1", "voice": "openai:small"}
    )
    assert [model.provider.url for model in setup.models] == [LOCAL, LOCAL]
    with pytest.raises(ClankieError, match="price of small"):
        setup.require_prices()
