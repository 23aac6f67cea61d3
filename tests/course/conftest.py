import pytest

from gd.checking.judge import asked
from gd.suites.golden import read_golden
from gd.values.python import to_python

FUNCTION = """
def {name}({parameters}):
    table = {table}
    given = repr([{arguments}])
    return table.get(given) if given in table else next(iter(table.values()))
"""


@pytest.fixture(scope="session")
def lookup_table():
    """Gives the Python of a student who looks a suite's public answers up."""

    def answer(value):
        if value.type == "list":
            return {name: answer(item) for name, item in value.fields().items()}
        return to_python(value, "lists", ints=False)

    def write(suite):
        golden, code = read_golden(suite), "from math import inf, nan\n"
        for name in asked(suite, golden):
            target = golden.functions[name]
            table = {
                repr([to_python(c.args[p.name], "lists", vector=p.vector) if p.name in c.args else None for p in target.parameters]): answer(c.expected.value)
                for c in target.binding()
                if c.expected.value
            }  # fmt: skip
            names = [parameter.name for parameter in target.parameters]
            parameters = ", ".join(f"{name}=None" for name in names)
            code += FUNCTION.format(
                name=name, parameters=parameters, table=table, arguments=", ".join(names)
            )
        return code

    return write
