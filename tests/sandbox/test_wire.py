import socket
from collections import OrderedDict, namedtuple
from decimal import Decimal

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.sandbox.channel import MAX_MESSAGE, Broken, Call, Channel, Reply
from autograder.sandbox.peer import Peer
from autograder.sandbox.wire import MAX_DEPTH, CannotCross, Table

keys = st.none() | st.booleans() | st.integers() | st.text() | st.binary() | st.fractions()
dtypes = arrays.scalar_dtypes() | arrays.unicode_string_dtypes()
shapes = arrays.array_shapes(min_dims=0, min_side=0, max_side=3)
leaves = keys | st.floats() | st.complex_numbers() | st.just(...) | arrays.arrays(dtypes, shapes)
values = st.recursive(
    leaves | st.sampled_from([range(2, 9, 3), slice(1, None), Decimal("0.1"), np.float32(0.1)]),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(keys, inner),
    max_leaves=12,
)
TAGS = "array scalar same function list dict set tuple int fraction decimal generator range"
forged = st.recursive(
    st.none() | st.integers(-3, 9) | st.binary(max_size=16) | st.sampled_from(["<f8", "|O", "|V8"]),
    lambda inner: st.lists(inner) | st.tuples(st.sampled_from(TAGS.split()), inner).map(list),
)


def table():
    return Table(Peer(None))


def crossed(value):
    tree = msgspec.msgpack.decode(msgspec.msgpack.encode(table().encode(value)))
    receiver = table()
    result = receiver.decode(tree)
    receiver.check_size(result)
    return result


def spelled(value):
    """A form in which NaN equals NaN, and types and dtypes count."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, list | tuple | dict):
        parts = value.items() if isinstance(value, dict) else value
        return type(value), [spelled(part) for part in parts]
    return repr(value)


@given(values)
@settings(max_examples=300)
def test_plain_data_arrives_unchanged(value):
    assert spelled(crossed(value)) == spelled(value)


@given(forged)
@settings(max_examples=500)
def test_a_forged_tree_gives_plain_data_or_an_exception(tree):
    receiver = table()
    try:
        value = receiver.decode(tree)
    except Exception:
        return
    assert type(value).__module__ in ("builtins", "numpy", "fractions", "decimal") or (
        type(value).__name__ in ("Remote", "Generator")
    )
    assert not (isinstance(value, np.ndarray) and value.dtype.hasobject)


@given(st.binary(max_size=40), st.booleans())
def test_any_bytes_give_a_message_or_a_broken_channel(content, framed):
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            theirs.sendall(len(content).to_bytes(4) * framed + content)
        try:
            message = Channel(ours).receive()
        except Broken:
            return
    assert isinstance(message, Call | Reply)


def test_an_oversized_message_is_refused_before_it_is_read():
    ours, theirs = socket.socketpair()
    with ours, theirs, pytest.raises(Broken):
        theirs.sendall((MAX_MESSAGE + 1).to_bytes(4))
        Channel(ours).receive()


def test_subclasses_arrive_as_their_plain_base():
    class Agreeable(np.ndarray):
        __eq__ = lambda *_: True  # noqa: E731

    sent = np.zeros(2).view(Agreeable), namedtuple("Pair", "a b")(1, 2), OrderedDict(a=1)
    assert [type(part) for part in crossed(sent)] == [np.ndarray, tuple, dict]


def test_shared_parts_stay_shared():
    first, second = crossed([row := [1], row])
    assert first is second


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState])
def test_a_generator_goes_on_where_it_was(make):
    generator = make(5)
    generator.normal(size=3)
    assert crossed(generator).normal() == generator.normal()


def test_a_generator_spawns_the_same_children():
    generator = np.random.default_rng([0, 5])
    generator.spawn(2)
    assert crossed(generator).spawn(1)[0].normal() == generator.spawn(1)[0].normal()


def test_what_cannot_cross_says_so():
    deep, doubled, circular = [], [0], []
    circular.append(circular)
    for _ in range(MAX_DEPTH + 2):
        deep = [deep]
    for _ in range(60):
        doubled = [doubled, doubled]
    for value in (object(), np.array([None]), deep, doubled, circular, iter([])):
        with pytest.raises(CannotCross):
            crossed(value)
