import sys

from gardenpath.cli.main import main

if __name__ == "__main__":  # the server's search processes import this module again
    sys.exit(main())
