from irisdesk.cli.main import main

main()
