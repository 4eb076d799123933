"""Every way in, against a real interface."""

import http.client
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.pages import ControlRoom
from ui.web.guard import GATE
from ui.web.tickets import LIFETIME_SECONDS, Tickets

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}
SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"


def ask(interface, path, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", interface.port, timeout=30)
    connection.request(method, path, headers={"Host": f"localhost:{interface.port}", **headers})
    answer = connection.getresponse()
    answer.text = "" if answer.status == 101 else answer.read().decode()
    connection.close()
    return answer


def link_path(interface):
    return "/?" + urlsplit(interface.link).query


def test_a_ticket_is_good_once_and_for_a_while():
    tickets = Tickets("secret")
    first, second = tickets.issue(1000), tickets.issue(1000)
    assert tickets.redeem(first, 1001)
    assert not tickets.redeem(first, 1002)
    assert not tickets.redeem(second, 1000 + LIFETIME_SECONDS)


FORGED = {"empty": "", "dot": ".", "wide": "é.é.é", "huge": "9" * 5000, "foreign": Tickets("another run").issue(1000)}


@pytest.mark.parametrize("forged", FORGED.values(), ids=FORGED)
def test_a_forged_ticket_is_refused(forged):
    assert not Tickets("secret").redeem(forged, 1000)


def test_a_ticket_cannot_be_prolonged():
    tickets = Tickets("secret")
    assert not tickets.redeem("9" + tickets.issue(1000), 5000)


def test_without_a_credential_there_is_only_the_gate(interface):
    page = ask(interface, link_path(interface))
    prefix, asset = re.search(r'"(/\w{32})(/_nicegui/[^"]+/nicegui\.js)"', page.text).groups()
    assert ask(interface, prefix + asset).status == 200
    assert ask(interface, prefix + SOCKET, Origin=interface.origin, **UPGRADE).status == 101

    wrong = "/" + "0" * 32
    polling = SOCKET.replace("websocket", "polling")
    spent = link_path(interface)
    for path in [
        "/",
        "/settings",
        spent,
        "/?ticket=%ff",
        "/ticket",
        "/docs",
        asset,
        polling,
        wrong + asset,
        prefix + "/",
    ]:
        answer = ask(interface, path)
        assert (path, answer.status, answer.text) == (path, 401, GATE)
    for path in [SOCKET, wrong + SOCKET]:
        assert ask(interface, path, Origin=interface.origin, **UPGRADE).status == 403


def test_a_foreign_host_or_origin_is_refused_even_with_a_credential(sandbox, interface):
    other_port = f"localhost:{interface.port + 1}"
    for host in ["example.invalid", f"example.invalid:{interface.port}", other_port, "localhost"]:
        assert ask(interface, link_path(interface), Host=host).status == 403
    page = ask(interface, link_path(interface))  # the refusals did not spend it
    prefix, asset = re.search(r'"(/\w{32})(/_nicegui/[^"]+/nicegui\.js)"', page.text).groups()
    key = {"Authorization": f"Bearer {(sandbox.profile.run / 'ui.key').read_text()}"}

    assert ask(interface, prefix + asset, Host=other_port).status == 403
    assert ask(interface, prefix + SOCKET, Host=other_port, Origin=f"http://{other_port}", **UPGRADE).status == 403
    for origin in [{"Origin": f"http://{other_port}"}, {"Origin": "null"}, {}]:
        assert ask(interface, prefix + SOCKET, **origin, **UPGRADE).status == 403
        assert ask(interface, "/ticket", "POST", **origin, **key).status == 403
    assert ask(interface, prefix + asset, Origin=f"http://{other_port}").status == 403


def test_only_the_key_buys_a_ticket(sandbox, interface):
    file = sandbox.profile.run / "ui.key"
    assert file.stat().st_mode & 0o777 == 0o600
    for offer in [{}, {"Authorization": "Bearer "}, {"Authorization": "Bearer é"}]:
        assert ask(interface, "/ticket", "POST", Origin=interface.origin, **offer).status == 401
    ticket = ask(interface, "/ticket", "POST", Origin=interface.origin, Authorization=f"Bearer {file.read_text()}").text
    assert ask(interface, f"/settings?ticket={ticket}", Host=f"127.0.0.1:{interface.port}").status == 200


def test_answers_carry_the_policy_and_no_cookie(interface):
    for answer in [ask(interface, "/"), ask(interface, link_path(interface)), ask(interface, "/", Host="x.invalid")]:
        assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]
        assert answer.headers["referrer-policy"] == "no-referrer"
        assert answer.headers["cache-control"] == "no-store"
        assert "set-cookie" not in answer.headers


def test_one_sign_in_opens_every_address_in_every_tab_across_restarts(room, interface):
    assert room.page.url == f"{interface.origin}/"
    interface.stop()
    interface.start()

    tab = ControlRoom(room.page.context.new_page(), interface).visit("/settings")
    expect(tab.page.get_by_role("heading", name="Settings", exact=True)).to_be_visible()
    assert tab.page.url == f"{interface.origin}/settings"
    tab.page.goto(f"http://127.0.0.1:{interface.port}/settings")
    expect(tab.page.get_by_role("heading", name="Settings", exact=True)).to_be_visible()


def test_another_browser_is_told_how_to_sign_in(room, interface, browser):
    stranger = browser.new_page()
    stranger.goto(interface.link)
    expect(stranger.get_by_text("used already")).to_be_visible()
    expect(stranger.get_by_text("icode ui")).to_be_visible()


def test_deleting_the_key_signs_browsers_out(sandbox, room, interface):
    interface.stop()
    (sandbox.profile.run / "ui.key").unlink()
    interface.start()
    expect(room.page.get_by_role("heading", name="Sign in to iCode")).to_be_visible()


def test_a_server_on_another_port_receives_nothing(room, interface):
    received = []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/":  # a request for its own icon rightly names it as the referrer
                received.append({name.lower() for name in self.headers})
            self.send_response(200)
            self.send_header("content-type", "text/html")
            self.end_headers()
            self.wfile.write(b"<title>A dev server</title>")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        room.page.evaluate("(url) => { location = url }", f"http://localhost:{server.server_port}/")
        expect(room.page).to_have_title("A dev server")
        room.page.wait_for_load_state("networkidle")  # it asks for an icon too
        server.shutdown()

    assert received
    assert not set().union(*received) & {"cookie", "referer", "authorization"}
    assert room.page.evaluate("[document.cookie, localStorage.length, sessionStorage.length]") == ["", 0, 0]
    assert room.page.context.cookies() == []
