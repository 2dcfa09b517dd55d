"""Actions, observations, results and limits, as pydantic models."""

from clankie.contracts.actions import (
    Action,
    AdvanceDialog,
    ButtonPress,
    Buy,
    EnterText,
    Flee,
    FrameAdvance,
    Interact,
    Limits,
    SelectMenuEntry,
    SwitchTo,
    TravelTo,
    UseItem,
    UseMove,
    WalkTo,
)
from clankie.contracts.mind import Decision, Mind, PastTurn, View
from clankie.contracts.observations import Mode, Observation, Phase
from clankie.contracts.results import ActionResult, RefusalCode, Status, StopReason
from clankie.contracts.runs import Run

__all__ = [
    "Action",
    "ActionResult",
    "AdvanceDialog",
    "ButtonPress",
    "Buy",
    "Decision",
    "EnterText",
    "Flee",
    "FrameAdvance",
    "Interact",
    "Limits",
    "Mind",
    "Mode",
    "Observation",
    "PastTurn",
    "Phase",
    "RefusalCode",
    "Run",
    "SelectMenuEntry",
    "Status",
    "StopReason",
    "SwitchTo",
    "TravelTo",
    "UseItem",
    "UseMove",
    "View",
    "WalkTo",
]
