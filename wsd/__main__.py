from wsd.cli.main import main

main()
