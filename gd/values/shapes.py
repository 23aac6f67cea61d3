"""Tell a vector of one element from a scalar, which in R are the same."""

from gd.values.value import Value


def shaped_like(value: Value, example: Value | None) -> Value:
    """Mark the one-element vectors in a list that are longer in the lesson's `example`."""
    if example is None or example.type != "list" or value.type != "list":
        return value
    names = value.names or [None] * len(value)
    return value.replace(
        _marked(item, _models(name, item, example))
        for name, item in zip(names, value.items, strict=True)
    )


def _models(name: str | None, item: Value, example: Value) -> list[Value]:
    """The example's item of that name, else all its items of that kind."""
    if name and name in example.fields():
        return [example.fields()[name]]
    return [model for model in example.items if _kind(model) == _kind(item)]


def _kind(value: Value) -> str:
    return "double" if value.type == "integer" else value.type


def _marked(item: Value, models: list[Value]) -> Value:
    if item.type == "list":
        return shaped_like(item, max(models, key=Value.size, default=None))
    if len(item) == 1 and any(len(model) != 1 and model.type != "null" for model in models):
        return item.replace(item.items, flavour=item.flavour or "vector")
    return item
