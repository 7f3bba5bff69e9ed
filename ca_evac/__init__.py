"""Evacuation times from a picture of a floor plan.

>>> result = ca_evac.run("hall.png", scale=0.05, people=300)
>>> result.evacuation_time.p95
>>> ca_evac.save(result, "hall-results")
"""

import lazy_loader

# The names are in __init__.pyi, and each is imported when first used, so that `--help` is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
