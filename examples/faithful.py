"""A faithful translation of the tutorial's two functions."""

import numpy as np


def fi(x, y, slope_i=0.5, intercept=0, ta=0.01, m_final=0.0009):
    x, y = np.asarray(x), np.asarray(y)
    for _ in range(1000):
        gradient = np.sum(-2 * (y - (intercept + slope_i * x)))
        if abs(gradient) <= m_final:
            break
        intercept = intercept - gradient * ta
    return intercept


def gd(x, y, slope=0.5, intercept=0, ta=0.001, m_final=0.0009):
    x, y = np.asarray(x), np.asarray(y)
    for _ in range(1000):
        residuals = y - (intercept + slope * x)
        by_intercept, by_slope = np.sum(-2 * residuals), np.sum(-2 * x * residuals)
        if abs(by_intercept) <= m_final:
            break
        intercept, slope = intercept - by_intercept * ta, slope - by_slope * ta
    return {"intercept": intercept, "slope": slope}
