"""Numbers as R writes them."""


def format_number(value: float) -> str:
    """As R prints it: 15 significant digits, in fixed notation unless scientific is shorter."""
    mantissa, _, exponent = f"{value + 0.0:.14e}".partition("e")
    if not exponent:
        return mantissa.replace("inf", "Inf")
    mantissa = mantissa.rstrip("0")
    decimals = max(len(mantissa.partition(".")[2]) - int(exponent), 0)
    return min(f"{value + 0.0:.{decimals}f}", f"{mantissa.rstrip('.')}e{exponent}", key=len)
