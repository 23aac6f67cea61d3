from scipy import stats


def intervalo(k, n):
    return list(stats.binomtest(int(k), int(n)).proportion_ci())


def razao(a, b, c, d):
    return stats.contingency.odds_ratio([[int(a), int(b)], [int(c), int(d)]]).statistic


def normal(x):
    return stats.shapiro(x, nan_policy="omit").pvalue
