import ssl

import pytest
import trustme

from clankie import ClankieError
from clankie.contracts import FrameAdvance
from clankie.world.client import JoinRefusedError
from clankie.world.transport import TcpAddress, UnixAddress, parse_address
from clankie_host.server import Doors
from worlds import hosting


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
    with pytest.raises(ClankieError, match="--allow-plain-tcp"):
        parse_address("tcp://world.invalid:7")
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


async def frames_waited(host):
    body = await host.body()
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
