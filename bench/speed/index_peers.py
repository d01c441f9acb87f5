"""Times the index of one model by the first method of testdata/reference/open_models.py."""

import importlib
import sys
import time
from pathlib import Path


def main(name: str, arguments: list[str]) -> None:
    sys.path.insert(0, str(Path(__file__).parents[2] / "testdata" / "reference"))
    models = importlib.import_module("open_models")
    numbers = [float(word) if "." in word else int(word) for word in arguments]
    start = time.perf_counter()
    if name == "pairs":
        build = models.rays(3, {2: 3})
    elif name == "lognormal_scores":
        build = models.lognormal_scores(*numbers, 0)
    else:
        build = getattr(models, name)(*numbers)
    model = build(0)
    models.cost(model, model.plus, 0)
    models.cost(model, lambda s: model.d * model.tail(s), 0)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
