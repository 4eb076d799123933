"""Sleep and wake, and what follows the end of the terminal host."""

import os
import shutil
import signal

from playwright.sync_api import expect

from protocol.settings import GetSetting


def spoken(workbench, prompt="hello"):
    return workbench.wait(workbench.session(prompt), activity="done")


def test_a_sleeping_agent_shows_its_last_screen_and_a_message_or_wake_resumes_it(sandbox, workbench, room):
    session = spoken(workbench)
    room.open_session(session.id)
    room.session_menu("Sleep")
    room.expect_state(session.id, "Asleep")
    room.page.reload()
    room.expect_terminal("Finished: hello")
    room.button("Wake Claude Code").click()
    room.expect_state(session.id, "Idle")

    room.run_command("sleep this session")
    room.expect_state(session.id, "Asleep")
    room.send_message("again")
    room.expect_terminal("Finished: again")
    assert workbench.show(session).conversation == session.conversation

    room.session_menu("Sleep")
    room.expect_state(session.id, "Asleep")
    (sandbox.home / ".claude" / session.conversation).unlink()
    room.button("Wake Claude Code").click()
    expect(room.dialog).to_contain_text("could not resume")
    room.answer("Restart")
    assert workbench.wait(session, state="live", activity="idle").conversation != session.conversation

    room.open_settings("Sessions")
    room.change_setting("Sleep after", "45")
    assert workbench.call(GetSetting("sessions.sleep_after")).value == 45


def test_a_hung_host_is_restarted_knowing_the_cost_and_one_action_resumes_all(sandbox, workbench, room):
    kept, lost = spoken(workbench, "kept"), spoken(workbench, "lost")
    room.open_session(kept.id)
    os.kill(sandbox.pid("host"), signal.SIGSTOP)
    room.press("x")  # nothing polls, so it takes a request that gets no answer
    room.button("Restart the host").click()
    expect(room.dialog).to_contain_text(f"kept ({kept.id})")
    room.answer("Restart the host")
    expect(room.page.get_by_text("2 sessions were interrupted")).to_be_visible()

    shutil.rmtree(lost.worktree)
    room.button("Resume all").click()
    expect(room.page.get_by_text("“lost” was not resumed")).to_contain_text("worktree")
    assert workbench.wait(kept, state="live").conversation == kept.conversation
    room.button("Dismiss interrupted sessions").click()
    expect(room.button("Resume all")).to_be_hidden()
