#!/usr/bin/env python
from hereabouts.cli import main

if __name__ == "__main__":
    main()
