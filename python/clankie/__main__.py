from clankie.cli import main

main()
