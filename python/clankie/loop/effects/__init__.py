"""The effect line: what an action did, why it stopped, and what is up now.

Each clause is a fact of the report or of the observations on either side of the action.
"""

from clankie.contracts.actions import Action, ButtonPress, FrameAdvance
from clankie.contracts.observations import Observation
from clankie.contracts.results import Report
from clankie.loop.effects import composite, raw, state


def effect_line(action: Action, report: Report, before: Observation, after: Observation) -> str:
    if report.refusal:
        return f"rejected, nothing ran — {report.refusal.reason}"
    if report.cut_short:
        return composite.cut_short(report)
    gains = list(state.gains(before, after))
    if isinstance(action, ButtonPress | FrameAdvance):
        clauses = [*raw.changes(action, before, after), *gains]
        clauses = clauses or [raw.unexplained(report, after)]
    else:
        clauses = [*composite.account(action, report, before, after), *gains]
    clauses += state.up_now(after, report)
    return "; ".join(clauses)
