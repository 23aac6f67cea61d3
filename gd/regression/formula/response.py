"""The response as numbers that suit the family, and what the user should know about the model."""

import re

import numpy as np

from gd.errors import InputError
from gd.regression.formula.design import Design
from gd.regression.solver import Floats
from gd.regression.solver.families import Family
from gd.regression.wording import listing, quote
from gd.text import simplified

_DATE = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}\b.*")


def response_values(design: Design, family: Family) -> Floats:
    """The response as numbers; raises if the family cannot model it."""
    response, name = design.response, design.terms.response.text
    if response.is_numeric:
        low, high = family.bounds
        if response.values.min() < low or response.values.max() > high:
            first = int(np.argmax((response.values < low) | (response.values > high)))
            rule = "0 or 1, TRUE or FALSE, or two categories" if high == 1 else "a count, 0 or more"
            raise InputError(
                f"A {family.name} response must be {rule}, but {name} is "
                f"{response.values[first]:g} in row {design.rows[first]}. "
                "Correct it, or use the gaussian family."
            )
        return response.values
    levels = [quote(level) for level in response.levels]
    if family.name != "binomial":
        raise InputError(
            f"A {family.name} response must be numbers, but {name} is text ({listing(levels)}). "
            "For two categories use the binomial family; for digits kept as text, as.numeric()."
        )
    # R sets a factor's first level against all others. Nobody means that of an empty cell.
    if len(levels) > 2 and (response.kind == "text" or "" in response.levels):
        raise InputError(
            f"A binomial response has two categories, but {name} has {len(levels)} "
            f"({listing(levels)}). Choose the success, as in I({name} == {levels[-1]})."
        )
    return np.minimum(response.values, 1)


def is_whole(y: Floats) -> bool:
    return bool(np.all(y == np.round(y)))


def notes(design: Design, family: Family) -> list[str]:
    """Remarks on where R's reading of the data may not be the one that the user had in mind."""
    response, name = design.response, design.terms.response.text
    found = []
    if not response.is_numeric:
        failure, *successes = map(quote, response.levels)
        found.append(f"Success is {listing(successes)}; failure is {failure}.")
    elif not family.is_linear and not is_whole(response.values):
        found.append(f"{name} is not whole numbers, so the {family.name} tests may mislead.")
    for key in design.terms.predictors:
        vector = design.variables[key]
        if "" in vector.levels:
            found.append(f"Empty cells of {key} count as a level, as in R; write NA to drop them.")
        if vector.contrasts:
            found.append(f"{key} has the contrasts that were stored with it, as in R.")
        elif vector.kind == "ordered":
            found.append(f"{key} is ordered, so it has polynomial contrasts (.L, .Q), as in R.")
        if vector.kind == "text":
            filled = [level for level in vector.levels if level]
            if all(map(_DATE.fullmatch, filled)):
                found.append(f"Each date in {key} is a level; for a trend, use as.Date({key}).")
            if len(set(map(simplified, filled))) < len(filled):
                found.append(f"Some levels of {key} differ only in case, accents or punctuation.")
            if all(map(str.isdigit, filled)):
                found.append(f"{key} is digits kept as text; for a slope, use as.numeric({key}).")
    return found
