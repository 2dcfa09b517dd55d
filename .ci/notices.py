"""Prints LICENSE-THIRD-PARTY: the notices of the crates that are linked into the extension."""

import json
import subprocess
import textwrap
from collections import defaultdict
from pathlib import Path

TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "x86_64-apple-darwin"]
TARGETS += ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
INTRODUCTION = """\
Clankie's extension contains the Rust crates below, at the versions in Cargo.lock,
and Rust's standard library (Copyright The Rust Project Contributors, MIT licence).
Where a crate offers a choice of licences, it is used under the one shown.
LICENSE-MPL has the notices of mGBA and dynasm-rs. The parts of mGBA that are
compiled include a CRC-32 derived from work by Gary S. Brown (Copyright 1986, free
to use without restriction) and Austin Appleby's MurmurHash3 (public domain)."""


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--all-features"]
    return subprocess.check_output(command, encoding="utf-8")


def notice(folder: Path) -> str:
    files = {path.stem.lower(): path for path in folder.iterdir()}
    chosen = files.get("license-mit") or files.get("license-zlib") or files["license"]
    text = chosen.read_text("utf-8")
    paragraphs = "\n".join(line.strip() for line in text.strip().splitlines()).split("\n\n")
    return "\n\n".join(textwrap.fill(" ".join(each.split()), 80) for each in paragraphs)


tree = cargo(
    "tree", "--edges=normal,no-proc-macro", "--prefix=none", *map("--target={}".format, TARGETS)
)
linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
crates = defaultdict(set)
for package in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
    name = package["name"]
    if package["source"] and name != "dynasmrt" and (name, f"v{package['version']}") in linked:
        crates[notice(Path(package["manifest_path"]).parent)].add(name)

print(INTRODUCTION)
for names, text in sorted((", ".join(sorted(names)), text) for text, names in crates.items()):
    print("", "-" * 80, textwrap.fill(names, 80, break_on_hyphens=False), "", text, sep="\n")
