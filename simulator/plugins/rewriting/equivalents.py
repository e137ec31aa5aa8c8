"""Python's own functions and methods, written again as the plain loops that compile.

They are compiled as an author's code is, with the same guards. Where one loops over `items`, a
generator can be merged into that loop, so the loop may have no `break` and no `else`.

A bare `raise` of an error, with no message, ends the compiled call. Python then makes that one
decision with its own function, and raises its own error if there is one.

The searches for a least or a greatest item have a separate branch for the first item, because
numba refuses a variable that is read above the line that first sets it.
"""

import random
from typing import Any


def listed(items: Any) -> Any:
    """Do as `list(items)` does."""
    result = []
    for item in items:
        result.append(item)
    return result


def total(items: Any, start: Any = 0) -> Any:
    """Do as `sum` does."""
    for item in items:
        start = start + item
    return start


def any_is_true(items: Any) -> bool:
    """Do as `any` does."""
    for item in items:
        if item:
            return True
    return False


def all_are_true(items: Any) -> bool:
    """Do as `all` does."""
    for item in items:
        if not item:
            return False
    return True


def itself(item: Any) -> Any:
    """Return the item, which is the key where none is given."""
    return item


def least(items: Any, key: Any = itself) -> Any:
    """Do as `min` does, which keeps the first of equals."""
    best: Any
    lowest: Any
    is_empty = True
    for item in items:
        measure = key(item)
        if is_empty:  # The first item is the best so far.
            best = item
            lowest = measure
            is_empty = False
        elif measure < lowest:
            best = item
            lowest = measure
    if is_empty:
        raise ValueError
    return best


def greatest(items: Any, key: Any = itself) -> Any:
    """Do as `max` does, which keeps the first of equals."""
    best: Any
    highest: Any
    is_empty = True
    for item in items:
        measure = key(item)
        if is_empty:
            best = item
            highest = measure
            is_empty = False
        elif measure > highest:
            best = item
            highest = measure
    if is_empty:
        raise ValueError
    return best


def least_or(items: Any, default: Any, key: Any = itself) -> Any:
    """Do as `min` does when it is given a default."""
    lowest: Any
    best = default
    is_empty = True
    for item in items:
        measure = key(item)
        if is_empty:
            best = item
            lowest = measure
            is_empty = False
        elif measure < lowest:
            best = item
            lowest = measure
    return best


def greatest_or(items: Any, default: Any, key: Any = itself) -> Any:
    """Do as `max` does when it is given a default."""
    highest: Any
    best = default
    is_empty = True
    for item in items:
        measure = key(item)
        if is_empty:
            best = item
            highest = measure
            is_empty = False
        elif measure > highest:
            best = item
            highest = measure
    return best


def in_order(items: Any, key: Any = itself, reverse: Any = False) -> Any:
    """Do as `sorted` does, which leaves equals in the order in which they came."""
    unsorted = []
    for item in items:
        unsorted.append(item)
    keys = []
    for item in unsorted:
        keys.append(key(item))
    result = []
    for place in _places_in_order(keys, reverse):
        result.append(unsorted[place])
    return result


def _places_in_order(keys: Any, reverse: Any) -> Any:
    """Return the places of the keys from least to greatest, by a binary insertion sort."""
    places: Any = []
    for place in range(len(keys)):
        key = keys[place]
        # Only a NaN differs from itself. Where a NaN ends up depends on the method of sorting.
        if key != key:
            raise ValueError
        low = 0
        high = len(places)
        while low < high:
            middle = (low + high) // 2
            other = keys[places[middle]]
            # The test is strict, so a key goes after its equals, as it does in `sorted`.
            goes_before = other < key if reverse else key < other
            if goes_before:
                high = middle
            else:
                low = middle + 1
        places.insert(low, place)
    return places


def sort(items: Any, *, reverse: Any = False) -> None:
    """Do as a list's `sort` does."""
    items[:] = in_order(items, itself, reverse)


def pairs(items: Any) -> Any:
    """List what `itertools.combinations(items, 2)` gives."""
    pool = listed(items)
    result = []
    for first in range(len(pool)):
        for second in range(first + 1, len(pool)):
            result.append((pool[first], pool[second]))
    return result


def triples(items: Any) -> Any:
    """List what `itertools.combinations(items, 3)` gives."""
    pool = listed(items)
    result = []
    for first in range(len(pool)):
        for second in range(first + 1, len(pool)):
            for third in range(second + 1, len(pool)):
                result.append((pool[first], pool[second], pool[third]))
    return result


def place_of(items: Any, wanted: Any) -> int:
    """Return the first place of `wanted` among the items, or -1."""
    if wanted != wanted:  # Python would find a NaN only if it were the very same object
        raise ValueError
    for place, item in enumerate(items):
        if item == wanted:
            return place
    return -1


def holds(items: Any, wanted: Any) -> bool:
    """Do as `wanted in items` does."""
    return place_of(items, wanted) >= 0


def index(items: Any, wanted: Any) -> int:
    """Do as a list's `index` does."""
    place = place_of(items, wanted)
    if place < 0:
        raise ValueError
    return place


def times_among(items: Any, wanted: Any) -> int:
    """Do as a list's `count` does."""
    if wanted != wanted:
        raise ValueError
    times = 0
    for item in items:
        if item == wanted:
            times += 1
    return times


def remove(items: Any, wanted: Any) -> None:
    """Do as a list's `remove` does."""
    items.pop(index(items, wanted))


def distinct(items: Any) -> Any:
    """List the items without their repeats, which is how compiled code holds a set."""
    result: Any = []
    for item in items:
        if item not in result:
            result.append(item)
    return result


def look_up(keys: Any, values: Any, key: Any) -> Any:
    """Do as `table[key]` does, for a dict with these keys and values."""
    place = place_of(keys, key)
    if place < 0:
        raise KeyError
    return values[place]


def get(keys: Any, values: Any, key: Any, default: Any = None) -> Any:
    """Do as `table.get` does, for a dict with these keys and values."""
    place = place_of(keys, key)
    return default if place < 0 else values[place]


def choice(items: Any) -> Any:
    """Do as `random.choice` does, with the same draw."""
    return items[random.randrange(len(items))]


def bit_count(number: Any) -> int:
    """Do as a whole number's `bit_count` does."""
    rest = abs(number)
    bits = 0
    while rest:
        rest &= rest - 1
        bits += 1
    return bits


def whole_power(base: int, exponent: int) -> int:
    """Do as `base ** exponent` does, by products that are each checked for overflow."""
    result = 1
    for _ in range(exponent):
        result *= base
    return result


# These return a list that nothing else refers to.
MAKE_A_LIST = (listed, in_order, pairs, triples, distinct)
