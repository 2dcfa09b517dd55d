"""Readers of raw memory and pixels. They share no code with the decoders that they check."""

from audit.witnesses.addresses import CARTRIDGES, RUBY
from audit.witnesses.base import Witness
from audit.witnesses.gen3 import Gen3
from audit.witnesses.practice import Practice
from audit.witnesses.ruby import Ruby
from clankie import ClankieError, Emulator
from clankie.emulator import PRACTICE_CARTRIDGE


def witness_of(emulator: Emulator) -> Witness:
    cartridge = emulator.cartridge
    if cartridge.sha1 in CARTRIDGES:
        return Ruby(emulator) if cartridge.sha1 == RUBY else Gen3(emulator)
    if bytes(cartridge) == PRACTICE_CARTRIDGE.read_bytes():
        return Practice(emulator)
    raise ClankieError("the audit has no addresses for this cartridge")
