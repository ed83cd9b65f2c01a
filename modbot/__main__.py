from modbot.cli.app import main

main()
