"""How soon a freed slot is refilled, beside `git worktree add`, and how fast lists answer with 10,000 tasks."""

from benchmarks.report import print_machine
from benchmarks.tasks import lists, refill

if __name__ == "__main__":
    refill.report()
    lists.report()
    print_machine()
