"""Which steps answer a prompt. Pure rules."""

import re

from actors.demo.script import Step, work_for

NO_MODEL = "I follow a script and have no model, so"
ANY_PLAN = "A scripted plan, the same for every task of yours.\n\n1. Write the request down in `notes/`.\n2. Stop."


def steps_for(prompt: str, *, read_only: bool) -> list[Step]:
    work = work_for(prompt)
    request = prompt.strip().partition("\n")[0][:200]
    if read_only and "set_plan" in prompt:
        saving = {"tool": "set_plan", "with": {"plan": work["plan"] if work and "plan" in work else ANY_PLAN}}
        return [{"read": "README.md", "seconds": 3}, saving, {"say": "The plan is saved, and waits for your approval."}]
    if read_only:
        proposing = {"tool": "propose_task", "with": {"instruction": request}}
        return [{"read": "README.md"}, proposing, {"say": f"{NO_MODEL} I have proposed your words as a task."}]
    if prompt.startswith("A rebase of this branch"):
        return [{"say": f"{NO_MODEL} I cannot resolve a conflict."}]
    if work and "steps" in work:
        return list(work["steps"])
    note = f"notes/{'-'.join(re.findall('[a-z0-9]+', request.lower())[:5])[:60] or 'request'}.md"
    return [
        {"read": "README.md", "seconds": 2},
        {"write": note, "text": f"# A request to the scripted agent\n\n{prompt.strip()}\n", "seconds": 2},
        {"say": f"{NO_MODEL} I wrote your request down in {note}, which gives you a change to review."},
    ]
