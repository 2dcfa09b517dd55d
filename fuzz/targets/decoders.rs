#![no_main]
clankie_fuzz::target!(decoders);
