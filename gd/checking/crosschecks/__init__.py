"""The bundled methods against answers that owe nothing to our R: the tutorial's, statsmodels'."""
