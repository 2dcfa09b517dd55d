"""Records the presses to a new suite's starts: `python benches/record_starts.py SUITE ROM...`.

A cartridge that the suite has a recording for keeps it, or old scores would no longer compare.
"""

import gzip
import json
import sys
from pathlib import Path

from clankie.bench.play import starts
from clankie.bench.play.entries import open_courses

suite, *roms = sys.argv[1:]
path = Path(starts.__file__).with_name(f"starts-{suite}.json.gz")
recordings = json.loads(gzip.decompress(path.read_bytes())) if path.exists() else {}
for course in open_courses(roms, [], suite):
    if course.cartridge.sha1 not in recordings:
        wanted = {scenario.id: scenario.start for scenario in course.scenarios if scenario.start}
        recordings[course.cartridge.sha1] = starts.record(course.cartridge, wanted)
        text = json.dumps(recordings, separators=(",", ":"))
        path.write_bytes(gzip.compress(text.encode(), mtime=0))
