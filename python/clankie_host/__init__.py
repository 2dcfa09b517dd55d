"""A world host: one emulator for each seat. Its interface is the `clankie-host` command."""
