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
    LoadCheckpoint,
    RestartGame,
    SaveCheckpoint,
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
from clankie.contracts.speech import Speech
from clankie.contracts.usage import Usage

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
    "LoadCheckpoint",
    "Mind",
    "Mode",
    "Observation",
    "PastTurn",
    "Phase",
    "RefusalCode",
    "RestartGame",
    "Run",
    "SaveCheckpoint",
    "SelectMenuEntry",
    "Speech",
    "Status",
    "StopReason",
    "SwitchTo",
    "TravelTo",
    "Usage",
    "UseItem",
    "UseMove",
    "View",
    "WalkTo",
]
