"""Files as other programs write them."""

import gzip
import io
import struct
import zipfile
import zlib


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def as_png(emulator, save=None):
    """What desktop mGBA writes."""
    extra = chunk(b"gbAs", zlib.compress(emulator._native.save_raw_state()))
    if save:
        extra += chunk(b"gbAx", struct.pack("<II", 2, len(save)) + zlib.compress(save))
    return emulator.png()[:-12] + extra + chunk(b"IEND", b"")


def as_raw(emulator, save=None):
    raw = emulator._native.save_raw_state()
    return raw + struct.pack("<IIQ16x", 2, len(save), len(raw) + 32) + save if save else raw


def as_retroarch(emulator, save=None):
    raw = as_raw(emulator, save)
    block = b"MEM " + struct.pack("<I", len(raw)) + raw + bytes(-len(raw) % 8)
    return rzipped(b"RASTATE\x01" + block + b"END " + bytes(4))


def patched(raw, offset, value):
    return raw[:offset] + struct.pack("<I", value) + raw[offset + 4 :]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return file.getvalue()


def gzipped(contents):
    return gzip.compress(contents, 1)


def rzipped(contents, step=0x20000):
    chunks = [zlib.compress(contents[at : at + step]) for at in range(0, len(contents), step)]
    header = b"#RZIPv\x01#" + struct.pack("<IQ", step, len(contents))
    return header + b"".join(struct.pack("<I", len(each)) + each for each in chunks)
