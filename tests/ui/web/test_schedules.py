import re

from playwright.sync_api import expect

from protocol.schedules import Cadence, ListSchedules


def test_a_schedule_is_made_run_paused_edited_and_removed(desk, room):
    def fill(name, text):
        room.dialog.get_by_role("textbox", name=name, exact=True).fill(text)

    desk.bench.project()
    room.go("Schedules")
    room.button("New schedule").click()
    fill("Instruction", "Tidy <b>up")
    room.dialog.get_by_role("combobox", name="Repeat").select_option("weekly")
    room.dialog.get_by_role("combobox", name="Day").select_option("friday")
    fill("Time", "6:30")
    fill("Time zone", "Tokyo")
    preview = room.dialog.get_by_role("status", name="Next runs")
    expect(preview).to_contain_text("Did you mean Asia/Tokyo?")
    fill("Time zone", "Asia/Tokyo")
    expect(preview).to_contain_text(re.compile(r"Next: Fri .*, 06:30 · Fri"))
    room.answer("Add schedule")
    expect(room.rows("Schedules")).to_contain_text(["Fridays at 06:30 · Asia/Tokyo"])

    room.button("Pause: Tidy <b>up").click()
    expect(room.rows("Schedules")).to_contain_text(["Paused"])
    room.rows("Schedules").get_by_role("link").click()
    room.button("Run now").click()
    expect(room.rows("Runs")).to_contain_text(["To review"])
    room.button("Resume").click()
    room.button("Edit").click()
    room.dialog.get_by_role("combobox", name="Repeat").select_option("every")
    fill("Hours", "1,5")
    room.answer("Save")
    expect(room.page.get_by_text("Every 1.5 hours")).to_be_visible()

    room.row_menu("this schedule", "Remove")
    expect(room.page.get_by_text("No schedules")).to_be_visible()
    room.undo()
    expect(room.rows("Schedules")).to_have_count(1)
    [schedule] = desk.call(ListSchedules())
    assert (schedule.cadence, schedule.zone, schedule.paused) == (Cadence("every", hours=1.5), "Asia/Tokyo", False)
