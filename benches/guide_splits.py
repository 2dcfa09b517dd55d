"""Records the guide's splits for reports: `python benches/guide_splits.py JOURNAL...`.

Each journal is a run of the guide from power-on. A game gets the median of its runs.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median_low

from clankie.journal.reader import Reader
from clankie.journal.report.overview import Overview
from clankie.journal.report.splits import RECORD

games = defaultdict(lambda: defaultdict(list))
for path in sys.argv[1:]:
    reader, run = Reader(Path(path)), Overview()
    if reader.header.mind != "guide" or reader.header.start.state:
        sys.exit(f"{path} is not a run of the guide from power-on")
    for entry in reader.turns():
        run.add(entry)
    for milestone in run.milestones:
        games[reader.header.environment_id][milestone.name].append(milestone)

record = json.loads(RECORD.read_text("utf-8"))
for game, milestones in games.items():
    record[game] = {
        name: [median_low(m.turn for m in each), median_low(m.frames for m in each)]
        for name, each in milestones.items()
    }
rows = (f"{json.dumps(game)}: {json.dumps(splits)}" for game, splits in sorted(record.items()))
RECORD.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")
