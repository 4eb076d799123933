from protocol.terminal import Attach, Exited, Lagged, Output, Resize, Resized, Snapshot, WriteInput


def test_attach_gives_the_screen_and_then_continues_the_stream(host):
    host.run(r"seq 6000; printf '\e[?1049h\e[?2004h\e[3;5Hready'; read line; echo got $line")
    host.shows("ready")
    items = host.connect().subscribe(Attach("s"))
    snapshot = next(items)
    assert (snapshot.columns, snapshot.rows, snapshot.cursor) == (120, 40, (9, 2))
    assert snapshot.alternate and snapshot.truncated and 2004 in snapshot.modes
    assert b"1500" in snapshot.data and b"\n500\r" not in snapshot.data

    host.call(Resize("s", 1, 80, 24))
    host.call(WriteInput("s", 1, b"it\r"))
    resized, *output, exited = items
    assert (resized, exited) == (Resized("s", 1, 80, 24), Exited("s", 1, 0))
    assert output[0].position == snapshot.position
    assert b"".join(each.data for each in output) == b"it\r\ngot it\r\n"


def test_an_ended_terminal_still_shows_its_last_screen(host):
    host.run("seq 20000; echo last words; exit 4")
    host.ended()
    snapshot, exited = host.connect().subscribe(Attach("s"))
    assert b"last words" in snapshot.data
    assert exited.exit_code == 4


def test_an_attach_during_a_flood_misses_and_repeats_nothing(host):
    host.run("seq 100000")
    snapshot, *output, _ = host.connect().subscribe(Attach("s"))
    stream = "".join(f"{number}\r\n" for number in range(1, 100_001)).encode()
    assert b"".join(each.data for each in output) == stream[snapshot.position :]


def test_a_viewer_that_stops_reading_lags_once_and_never_slows_the_program(host):
    host.run("read go; yes 0123456789 | head -c 20000000; echo; echo finished")
    items = host.connect().subscribe(Attach("s"))
    position = next(items).position
    host.call(WriteInput("s", 1, b"\r"))
    host.ended()

    *output, lagged, snapshot, exited = items
    for each in output:
        assert (type(each), each.position) == (Output, position)
        position += len(each.data)
    assert lagged == Lagged("s", 1, position, snapshot.position)
    assert isinstance(snapshot, Snapshot) and b"finished" in snapshot.data
    assert exited == Exited("s", 1, 0)


def test_the_host_answers_queries_once_with_or_without_a_viewer(host):
    host.run(
        r"stty raw -echo;printf '\e[2;7H\e[6n'; read -rd R at; echo -n ${at#*[} asked; read -rd . more; echo -n [$more]"
    )
    host.shows("2;7 asked")
    host.call(WriteInput("s", 1, b"\x1b[2;7R\x1b[?62;22cok."))  # a viewer's own terminal answers as well
    host.shows("[ok]")
