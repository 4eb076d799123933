import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.errors import IcodeError
from protocol.framing import MAX_FRAME, Frame, FrameReader, decode

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters()),  # lone surrogates too, as in a file's name
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)
frames = st.builds(Frame, st.dictionaries(st.sampled_from(["id", "type", "body"]), values), st.none() | st.binary())


def read(*pieces):
    reader, found = FrameReader(), []
    for piece in pieces:
        reader.feed(piece)
        found += iter(reader.next, None)
    return found


def cut(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


def outcome(*pieces):
    try:
        return read(*pieces)
    except IcodeError as error:
        return error.code


@given(st.lists(frames, max_size=5), st.integers(1, 100))
def test_frames_arrive_whole_however_the_stream_is_cut(sent, size):
    assert read(*cut(b"".join(frame.encode() for frame in sent), size)) == sent


@given(st.lists(st.sampled_from([b"{", b"}", b"{}\n", b'{"size":2}\n', b'"size"', b"\n"]) | st.binary(max_size=4)))
def test_any_bytes_give_frames_or_a_refusal_whatever_the_cuts(pieces):
    assert outcome(*pieces) == outcome(b"".join(pieces))


def test_a_payload_is_not_searched_for_frames():
    outer = Frame({"id": 1}, Frame({"id": 2}).encode())
    assert read(outer.encode()) == [outer]


@pytest.mark.parametrize(
    "data",
    [
        b"\n",
        b"hello\n",
        b"[1]\n",
        b"null\n",
        b'{"id":1}{"id":2}\n',
        b'{"id":"\xff"}\n',
        b'{"size":-1}\n',
        b'{"size":1.5}\n',
        b'{"size":"1"}\n',
        b'{"size":true}\n',
        b'{"size":null}\n',
        pytest.param(b"[" * 200_000 + b"\n", id="nested too deeply"),
        pytest.param(b'{"id":' + b"9" * 5000 + b"}\n", id="too many digits"),
    ],
)
def test_a_malformed_header_is_refused(data):
    assert outcome(data) == "BAD_FRAME"


def test_the_limit_itself_is_allowed():
    largest = Frame({"a": "x" * (MAX_FRAME - len('{"a":""}'))}), Frame({}, bytes(MAX_FRAME))
    for frame in largest:
        assert read(*cut(frame.encode(), 65536)) == [frame]


def test_too_much_is_refused_before_it_has_all_arrived():
    assert outcome(b"x" * (MAX_FRAME + 1)) == "FRAME_TOO_LARGE"
    assert outcome(b'{"size":%d}\n' % (MAX_FRAME + 1)) == "FRAME_TOO_LARGE"


@pytest.mark.parametrize("frame", [Frame({"a": "x" * MAX_FRAME}), Frame({}, bytes(MAX_FRAME + 1))])
def test_too_much_is_never_sent(frame):
    with pytest.raises(IcodeError, match="larger than 4 MiB"):
        frame.encode()


def test_decode_refuses_every_part_of_a_frame():
    frame = Frame({"id": 1}, b"abc")
    data = frame.encode()
    assert decode(data) == frame
    for length in range(len(data)):
        with pytest.raises(IcodeError, match="in the middle of a frame"):
            decode(data[:length])
