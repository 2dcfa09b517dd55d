from clankie_host.cli import main

main()
