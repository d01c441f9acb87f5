"""Times pandas reading a CSV file, which is the least that any check of it must do.

A second argument is ignored: it tells the harness that the file is a new one.
"""

import sys
import time

import pandas  # type: ignore[import-untyped]

if __name__ == "__main__":
    start = time.perf_counter()
    pandas.read_csv(sys.argv[1])
    print(time.perf_counter() - start)
