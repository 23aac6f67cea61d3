"""From a model matrix to the estimate. Nothing here knows of names, formulas or files."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
