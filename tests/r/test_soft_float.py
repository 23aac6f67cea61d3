import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd.r import soft_float

# Few bits, far apart: these land on the ties and the sticky bit.
sparse = st.builds(
    lambda sign, high, low, shift: sign * (2.0**high + 2.0 ** (high - low)) * 2.0**shift,
    st.sampled_from([1, -1]),
    st.sampled_from([0, 1, 11, 12, 52, 53, 63, 64, 65, 66, 67]),
    st.integers(0, 60),
    st.sampled_from([0, 0, 0, -1070, 950]),
)


@pytest.mark.skipif(np.finfo(np.longdouble).nmant != 63, reason="no x87 to compare with")
@pytest.mark.filterwarnings("ignore:overflow")
@settings(max_examples=600)
@given(st.lists(sparse | st.floats(allow_nan=False, allow_infinity=False), max_size=8))
def test_every_partial_sum_has_the_hardwares_64_bits(terms):
    ours, hardware = soft_float.from_double(0.0), np.longdouble(0)
    for term in terms:
        ours, hardware = soft_float.add(ours, soft_float.from_double(term)), hardware + term
        negative, significand, exponent = ours
        assert np.ldexp(np.longdouble(significand), exponent) * (-1 if negative else 1) == hardware
    clamped = np.inf * np.sign(hardware) if abs(hardware) > soft_float.LARGEST else hardware
    assert soft_float.to_double(ours) == float(clamped)
