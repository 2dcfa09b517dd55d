"""What the harness remembers of a whole game, a line for each thing, and the search over it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from clankie._support.names import folded
from clankie.contracts import Action, Observation, RefusalCode, Status
from clankie.contracts.results import Report
from clankie.contracts.text import quote
from clankie.loop.facts import quoted

MAX_LINES = 5000
FOUND = 12


@dataclass(slots=True)
class Chronicle:
    """A line begins with its kind, which a search can ask for: place, barred, said or story."""

    lines: dict[str, str] = field(default_factory=dict)
    dropped: int = 0

    def note(self, action: Action, report: Report, before: Observation, after: Observation) -> None:
        was, now = before.overworld, after.overworld
        where = f" in {world.place}" if (world := now or was) else ""
        if now and (key := now.position.map_id) not in self.lines:
            came = f", from {was.place}" if was and was.position.map_id != key else ""
            self._keep(key, f"place: {now.place} ({key}){came}")
        if before.milestones is not None and after.milestones != before.milestones:
            for milestone in after.milestones or ():
                if milestone not in before.milestones:
                    self._keep(f"story {milestone}", f"story: reached {milestone}{where}")
        if report.transcript and not before.battle:
            who = f" by {report.walk.faced}" if report.walk and report.walk.faced else ""
            text = quoted(" ".join(report.transcript))
            at = f" near {now.position}" if now else ""
            self._keep(f"said{where} {text}", f"said{who}{where}{at}: {text}")
        if was and (report.walk or report.refusal):
            key = f"{was.position.map_id} {action}"
            if obstacle := _obstacle(report):
                self._keep(key, f"barred: {action} from {was.place}: {obstacle}")
            elif report.status is Status.COMPLETED:
                self.lines.pop(key, None)

    def _keep(self, key: str, line: str) -> None:
        """What was said gives way first."""
        self.lines[key] = line
        if len(self.lines) > MAX_LINES:
            said = (key for key, line in self.lines.items() if line.startswith("said"))
            del self.lines[next(said, next(iter(self.lines)))]
            self.dropped += 1


def search(query: str, lines: Iterable[str], dropped: int) -> str:
    """The lines with most of the query's words, and of those the last."""
    wanted = set(re.findall(r"\w+", folded(query)))
    scored = [
        (sum(word in text for word in wanted), line) for line in lines for text in [folded(line)]
    ]
    best = max((score for score, _ in scored), default=0)
    found = [line for score, line in scored if score == best > 0]
    answer = found[-FOUND:] or [f"nothing is remembered of {quote(query)}"]
    if len(found) > FOUND:
        answer.append(f"{len(found) - FOUND} older lines match as well: add a word")
    if dropped:
        answer.append(f"{dropped} old lines have been forgotten")
    return "\n".join(answer)


def _obstacle(report: Report) -> str | None:
    if report.refusal:
        return (
            report.refusal.reason if report.refusal.code is RefusalCode.NO_PATH_TO_TARGET else None
        )
    if report.turned_back:
        return f"you were turned back at {report.turned_back}"
    return report.walk.obstacle if report.walk else None
