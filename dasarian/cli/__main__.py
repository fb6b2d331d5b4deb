from dasarian.cli import main

main()
