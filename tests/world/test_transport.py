import codecs
import gzip
import json
import ssl
from functools import partial
from types import SimpleNamespace

import pytest
import trustme

import clankie
from clankie import ClankieError
from clankie.contracts import FrameAdvance
from clankie.world import credentials, wire
from clankie.world.client import JoinRefusedError
from clankie.world.transport import FramingError, TcpAddress, UnixAddress, parse_address, read_line
from clankie_host.server import Doors
from worlds import answering, exchange, hosting


def test_addresses(tmp_path, monkeypatch):
    assert parse_address("") == UnixAddress(tmp_path / "world" / "host.sock")
    monkeypatch.setenv("WORLD_ADDRESS", "tls://world.invalid:7")
    assert parse_address(" ") == TcpAddress("world.invalid", 7, tls=True)
    assert str(parse_address("tcp://[::1]:7")) == "tcp://[::1]:7"
    assert parse_address(tmp_path) == UnixAddress(tmp_path)


@pytest.mark.parametrize(
    "text", ["http://a:1", "tcp://localhost", "tls://a:99999", "tls://:1", "tls://a:1/x", "a\0", 7]
)
def test_what_is_no_address_is_refused(text):
    with pytest.raises(ClankieError, match="address"):
        parse_address(text)


def test_no_secret_crosses_plain_tcp_or_sits_in_an_address():
    credentials.save(credentials.WORLD, "k" * 40)
    with pytest.raises(ClankieError, match="--allow-plain-tcp"):
        clankie.play(world="tcp://world.invalid:7")
    assert parse_address("tcp://world.invalid:7", allow_plain_tcp=True).port == 7
    with pytest.raises(ClankieError, match="takes no credential") as refused:
        parse_address("tls://ada:hunter2@world.invalid:7")
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    ("world", "host", "tls", "followed"),
    [
        ("/s", "127.0.0.1", False, True),
        ("/s", "a.invalid", False, False),
        ("tls://a.invalid:1", "a.invalid", False, False),
        ("tls://a.invalid:1", "b.invalid", True, True),
        ("tls://a.invalid:1", "localhost", True, False),
        ("tcp://a.invalid:1", "a.invalid", False, True),
        ("tcp://a.invalid:1", "b.invalid", False, False),
    ],
)
def test_where_a_watch_grant_may_be_sent(world, host, tls, followed):
    address, origin = parse_address(world, allow_plain_tcp=True), TcpAddress(host, 2, tls)
    if followed:
        assert address.beside(origin) == origin
    else:
        with pytest.raises(ClankieError):
            address.beside(origin)


SAVED = {
    "bom": lambda line: codecs.BOM_UTF8 + line,
    "crlf": lambda line: line.replace(b"\n", b"\r\n"),
    "blank lines": lambda line: codecs.BOM_UTF8 + b"\r\n \n" + line + b"\n",
}


@pytest.mark.parametrize("form", SAVED)
async def test_a_message_reads_the_same_however_its_line_was_made(tmp_path, form):
    async def answer(line):
        return SAVED[form](await exchange(host.address, SAVED[form](line)))

    async with hosting(tmp_path) as host, answering(tmp_path / "r", answer) as way:
        assert await frames_waited(host, address=way) == 7


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda text: gzip.compress(text.encode()), "gzip"),
        *((partial(str.encode, encoding=e), "UTF-16") for e in ("utf-16", "utf-16-be")),
        (lambda text: b"\n" * (wire.MAX_REPLY_BYTES + 1), "may have at most"),
        (lambda text: text[:9].encode(), "before a whole line"),
    ],
)
async def test_what_is_not_a_line_of_utf8_is_refused_by_name(tmp_path, make, cause):
    async def answer(line):
        return message

    message = make('{"operation": "world.who"}\n')
    async with hosting(tmp_path) as host, answering(tmp_path / "r", answer) as way:
        with pytest.raises(JoinRefusedError, match=cause):
            await host.body(address=way)
        async with await host.address.connect() as stream:
            await stream.send_all(message[: wire.MAX_REQUEST_BYTES + 1])
            await stream.send_eof()
            refusal = json.loads(await stream.receive_some())
    assert (refusal["code"], cause in refusal["message"]) == ("invalid_input", True)


async def test_the_end_of_the_stream_also_ends_a_message(tmp_path):
    async with hosting(tmp_path) as host, await host.address.connect() as stream:
        token = (await host.raw()).token
        await stream.send_all(json.dumps({"operation": "world.session", "token": token}).encode())
        await stream.send_eof()
        assert json.loads(await stream.receive_some())["state"] == "playing"


@pytest.mark.parametrize("size", [1, 3, 99])
async def test_a_line_may_come_in_any_pieces_and_be_as_long_as_the_limit(size):
    async def read(limit):
        pieces = [data[at : at + size] for at in range(0, len(data), size)]

        async def receive_some():
            return pieces.pop(0)

        return (await read_line(SimpleNamespace(receive_some=receive_some), limit))[0]

    data = SAVED["blank lines"](b"{}\n")
    assert await read(len(data) - 1) == b"{}\n"
    with pytest.raises(FramingError, match="at most"):
        await read(len(data) - 2)


async def frames_waited(host, **options):
    body = await host.body(**options)
    return (await body.act(FrameAdvance(frames=7), await body.observe())).report.frames_spent


async def test_play_over_tcp_and_over_a_socket_with_a_long_path(tmp_path):
    long = UnixAddress(tmp_path / ("é" * 70) / "host.sock")
    for doors in (Doors(None, TcpAddress("127.0.0.1", 0, tls=False)), Doors(long)):
        async with hosting(tmp_path, doors=doors) as host:
            assert await frames_waited(host) == 7


async def test_tls_needs_a_certificate_that_is_trusted(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    doors = Doors(None, TcpAddress("127.0.0.1", 0, tls=True), context)
    async with hosting(tmp_path, doors=doors) as host:
        with pytest.raises(JoinRefusedError, match=r"world_unreachable.*certificate verify failed"):
            await host.body()
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert await frames_waited(host) == 7


@pytest.mark.parametrize("given", ["http://127.0.0.1:1/#wtk.secret", "tls://a:1?token=secret"])
def test_a_secret_pasted_in_an_address_is_not_repeated(given):
    with pytest.raises(ClankieError, match="not a world's address") as refusal:
        parse_address(given)
    assert "secret" not in str(refusal.value)
