import sys

from valenz.cli import main

sys.exit(main())
