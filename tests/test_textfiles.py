import codecs
import gzip
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clankie._support.textfiles import UnreadableError, open_text, read_text

TEXT = "# Pokémon 🎮\n\nkey = 1\n"
MARKS = {
    "utf-8": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("text") / "my fïle.txt"


def streamed(path, limit):
    with open_text(path, limit) as file:
        return "".join(file)


either = pytest.mark.parametrize("read", [read_text, streamed])


@either
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("marked", [False, True])
@pytest.mark.parametrize("encoding", MARKS)
def test_every_form_reads_as_the_clean_one(path, encoding, marked, ending, pack, read):
    path.write_bytes(pack(MARKS[encoding] * marked + TEXT.replace("\n", ending).encode(encoding)))
    assert read(path, 1024) == TEXT


@either
def test_a_tilde_is_the_home_folder(path, monkeypatch, read):
    path.write_text(TEXT, "utf-8")
    monkeypatch.setenv("HOME", str(path.parent))
    assert read(f"~/{path.name}", 1024) == TEXT


@either
def test_the_limit_counts_inflated_bytes(path, read):
    path.write_bytes(gzip.compress(b"x" * 1024))
    assert len(read(path, 1024)) == 1024
    path.write_bytes(gzip.compress(b"x" * 1025))
    with pytest.raises(UnreadableError, match="over the limit of 1 KiB"):
        read(path, 1024)


def test_only_a_whole_read_limits_a_plain_file(path):
    path.write_bytes(b"x" * 11)
    assert len(streamed(path, 10)) == 11
    with pytest.raises(UnreadableError, match="over the limit of 10 bytes"):
        read_text(path, 10)


@either
@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "No such file"), ("", "Is a directory"), ("\0", "null")]
)
def test_a_path_that_cannot_be_opened_is_explained(tmp_path, name, cause, read):
    with pytest.raises(UnreadableError, match=f"^cannot read '.*': .*{cause}") as caught:
        read(tmp_path / name, 10)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_another_encoding_is_refused_by_line(path):
    path.write_bytes("one\nPokémon\n".encode("cp1252"))
    with pytest.raises(UnreadableError, match="line 2 is neither"):
        read_text(path, 1024)


def test_lines_before_the_damage_are_delivered(path):
    path.write_bytes(gzip.compress(b"one\ntwo\n")[:-4])
    with open_text(path) as file:
        assert [file.readline(), file.readline()] == ["one\n", "two\n"]
        with pytest.raises(UnreadableError, match="cut short"):
            file.readline()


def test_a_growing_file_is_read_on(path):
    path.write_bytes(b"Pok\xc3")
    with open_text(path) as file:
        first = file.readline()
        with path.open("ab") as writer:
            writer.write(b"\xa9mon\n")
        assert (first + file.readline()).encode(errors="surrogateescape") == "Pokémon\n".encode()


@either
@given(st.sampled_from([b"", b"\x1f\x8b", b"\x1f\x8b\x08\0", *MARKS.values()]), st.binary())
def test_any_bytes_give_text_or_a_clear_error(path, read, start, rest):
    path.write_bytes(start + rest)
    try:
        text = read(path, 1024)
    except UnreadableError as error:
        text = error.cause
    assert "\r" not in text
