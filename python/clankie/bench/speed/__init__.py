"""Measures the emulator against other ways to run a cartridge from Python."""
