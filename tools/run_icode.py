"""tools/run."""

from bootstrap import VENV, become, ensure_environment, main


def run_icode(arguments: list[str]) -> int:
    ensure_environment(dev=False)
    become(VENV / "bin" / "icode", *(arguments or ["ui"]))


if __name__ == "__main__":
    main(run_icode)
