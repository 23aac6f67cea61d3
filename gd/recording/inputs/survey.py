"""Gather the slots of some examples, and note how they bear on each other."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from gd.recording.inputs.domain import NUMERIC, Domain
from gd.recording.inputs.profiles import Slot
from gd.recording.inputs.slots import inner_slots, slots
from gd.recording.inputs.uses import Source, merged
from gd.recording.inputs.vocabulary import ACROSS, ALL_COLUMNS, SELECTING
from gd.suites.cases import Args


def slots_of(
    examples: Sequence[Args], source: Source, optional: Collection[str] = ()
) -> dict[str, Slot]:
    """Every slot of the examples, with its values."""
    found: dict[str, Slot] = {}
    spoken: dict[str, tuple[str, bool]] = {}  # an inner slot's name in R, and if it is a column
    for example in examples:
        for parameter, argument in example.items():
            for name, value in slots({parameter: argument}):
                word, is_column = spoken.get(name, (parameter, False))
                if value.type in ("list", "frame"):
                    labels = value.names or [""] * len(value)
                    for inner, label in zip(inner_slots(name, value), labels, strict=True):
                        spoken[inner] = label or word, value.type == "frame"
                if value.type != "null":
                    new = Slot(name, parameter, {word}, source, parameter in optional, is_column)
                    found.setdefault(name, new).values.append(value)
    _resolve_choices(found)
    columns = [slot for slot in found.values() if slot.is_column]
    parts = [slot for slot in found.values() if slot.name != slot.parameter]
    named = (
        p for p in parts if p.names & source.names or min(p.names).startswith(_prefixes(source))
    )
    with_named_parts = {part.parameter for part in named}
    for slot in found.values():
        slot.settings = optional
        if slot.is_column:
            slot.namesakes = {c.parameter for c in columns if c.names == slot.names}
            slot.namesakes.discard(slot.parameter)
        elif slot.is_lone and not slot.names_a_column:
            _note_pick(slot, columns)
        if "." in slot.name.removeprefix(slot.parameter):
            if slot.parameter not in with_named_parts:
                slot.names.add(slot.parameter)  # R names no part, so it works on them all
            elif slot.is_column:
                slot.is_used = bool(slot.names & (source.names | set(source.everything.texts())))
    for slot in found.values():
        _note_members(slot, found)
    for column in columns:
        column.names |= _names_when_stacked(column, found[column.parameter].members)
    return found


def _prefixes(source: Source) -> tuple[str, ...]:
    """How the names begin of the columns that R picks by `starts_with`."""
    return tuple(text for use in source.calls("starts_with") for text in merged(use.args).texts())


def _note_members(slot: Slot, found: dict[str, Slot]) -> None:
    """Note the parts of an argument that neither R's code nor another argument tells apart."""
    first, source = slot.values[0], slot.source
    if slot.name != slot.parameter or slot.optional or not all(first.names or [""]):
        return
    texts = (s.items for s in found.values() if s.values[0].type in ("character", "factor"))
    spoken = source.names.union(source.everything.texts(), *texts)
    names = [name for name in first.names or () if name and name not in spoken]
    if first.type == "frame":
        names = [name for name in names if name.startswith(_prefixes(source))] or names
        columns = [found[f"{slot.name}.{name}"] for name in names]
        measures = [c for c in columns if c.sort in NUMERIC and not c.is_identifier]
        if len(measures) > 1 and (
            slot.meets(ALL_COLUMNS) or source.mentions(f"{ACROSS}|{SELECTING}")
        ):
            slot.members = [column.name.removeprefix(f"{slot.name}.") for column in measures]
            for column in measures:
                column.is_used = True
                column.names.add(slot.name)
    elif len(set(names)) == len(first) > 1 and not (slot.is_picked_from or slot.sort == "as given"):
        is_mixed = first.type == "list" and len({item.type for item in first.items}) > 1
        slot.members = [] if is_mixed else names


def _names_when_stacked(column: Slot, members: list[str]) -> set[str]:
    """What R calls a column's values once it has made the table longer."""
    names: set[str] = set()
    for use in column.source.calls("pivot_longer"):
        given = dict(zip(use.labels, use.args, strict=True))
        chosen = given.get("cols") or merged(use.args[1:2])
        is_listed = bool(column.names & {*chosen.far, *chosen.texts()})
        is_listed &= chosen.through.isdisjoint("-!")
        if column.parameter in use.args[0].far and (is_listed or column.names & set(members)):
            names.update(given["values_to"].texts() if "values_to" in given else ["value"])
    return names


def _note_pick(slot: Slot, columns: list[Slot]) -> None:
    """Note a column that has a lone argument's value, and that R matches against it."""
    met = {name for meeting in slot.meets("[=!]=|%in%", "near") for name in meeting.others.near}
    for column in (c for c in columns if c.names & met and set(slot.items) <= set(c.items)):
        slot.picks_from = column.name
        if slot.sort == "labels" and slot.optional:
            slot.choices = list(dict.fromkeys(column.items))


def spare_columns(table: str, found: dict[str, Slot], domain: Domain) -> list[str]:
    """The columns of a table that R never reads, but for the first key, which no row lacks."""
    columns = [n for n, slot in found.items() if slot.is_column and n.startswith(f"{table}.")]
    key = next((name for name in columns if "no repeats" in domain[name].flags), None)
    varied = (name for name in columns if domain[name].sort != "as given")
    return [name for name in varied if not found[name].is_used and name != key]


def _resolve_choices(found: dict[str, Slot]) -> None:
    """Find the arguments that name a column, or an item of another argument."""
    by_type: dict[str, list[Slot]] = defaultdict(list)
    for slot in found.values():
        if slot.is_column and not slot.name.endswith("[]"):
            by_type[slot.values[0].type.replace("integer", "double")].append(slot)
    words = {slot: min(slot.names) for alike in by_type.values() for slot in alike}
    named = [v.names for s in found.values() for v in s.values if v.names and v.type != "frame"]
    for slot in found.values():
        if slot.values[0].type != "character" or not slot.items:
            continue
        if not slot.is_column and set(slot.items) <= set(words.values()):
            alike = next(a for a in by_type.values() if slot.items[0] in map(words.get, a))
            picked = [column for column in words if words[column] in slot.items]
            # A column to group by is no stand-in for one to add up.
            kin = [column for column in alike if column.repeats == picked[0].repeats]
            slot.names_a_column = True
            slot.choices = list(dict.fromkeys([*slot.items, *(words[column] for column in kin)]))
            for column in picked:
                column.names |= slot.names
        elif names := next((n for n in named if set(slot.items) <= set(n)), None):
            slot.choices = [name for name in names if name]
